import { expect, it } from "vitest";
import { irKernel } from "../../e2e/support/ir.ts";
import { CompileError } from "../ptx/diagnostics.ts";
import { parsePtx } from "../ptx/parse.ts";
import { lowerToPtx } from "./index.ts";

/** `!7` is line 30 of a header's function, inlined at line 12 of the source. `!8` is line 14. */
const withLines = (body, name = "k") => `define ptx_kernel void @${name}(ptr %data) !dbg !3 {
  ${body}
  ret void, !dbg !8
}
`;

const LINES = `!1 = !DIFile(filename: "main.cu", directory: ".")
!2 = !DIFile(filename: "./helper.h", directory: ".")
!3 = distinct !DISubprogram(name: "k", scope: !1, file: !1, line: 10)
!4 = distinct !DISubprogram(name: "helper", scope: !2, file: !2, line: 29)
!6 = distinct !DILocation(line: 12, column: 5, scope: !3)
!7 = !DILocation(line: 30, column: 3, scope: !4, inlinedAt: !6)
!8 = !DILocation(line: 14, column: 1, scope: !3)
`;

function errorsOf(ir) {
  try {
    lowerToPtx(ir, { file: "main.cu" });
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return error.diagnostics.map(({ file, span, message, notes }) =>
      [`${file}:${span.line}: ${message}`, ...notes].join("; "),
    );
  }
  return [];
}

it("keeps each instruction's line, and the call that it was inlined through", () => {
  const ptx = lowerToPtx(withLines("store i32 1, ptr %data, align 4, !dbg !7") + LINES);
  const sources = parsePtx(ptx)
    .functions.get("k")
    .body.statements.map(({ source }) => source);
  expect(sources).toMatchObject([
    { file: "main.cu", line: 10 },
    { file: "helper.h", line: 30, column: 3, inlinedAt: { file: "main.cu", line: 12, column: 5 } },
    { file: "main.cu", line: 14 },
  ]);
});

it("reports what each function lacks, at the user's own line", () => {
  const first = withLines("call void @llvm.nvvm.tcgen05.commit(ptr %data), !dbg !7", "a");
  const second = withLines("%x = load fp128, ptr %data, align 16, !dbg !8", "b");
  expect(errorsOf(first + second + LINES)).toEqual([
    "main.cu:12: the built-in compiler does not support llvm.nvvm.tcgen05.commit; it is in code that was inlined from helper.h:30; compile this file to PTX with nvcc",
    "main.cu:14: device code cannot hold a value of the type fp128; use float, double or an integer",
  ]);
});

it.each([
  ["indirectbr ptr %data, [label %next], !dbg !8\nnext:", "cannot jump to a computed label; use a switch"],
  ['call void asm "", "q"(i32 1), !dbg !8', 'the asm constraint "q" is not supported'],
  ["%x = atomicrmw add ptr %data, i128 1 monotonic, align 16, !dbg !8", "an atomic operation on 128 bits"],
  ["call void @k(ptr %data), !dbg !8", "a kernel cannot be called from device code"],
])("refuses %s", (body, message) => {
  const [error] = errorsOf(withLines(body) + LINES);
  expect(error).toMatch(/^main.cu:14: /);
  expect(error).toContain(message);
});

it.each([
  ["%x = add i32 %t", /:7: .*expected ","/],
  ["%x = add i64 %t, 1", /:6: .*%t is i32, not i64/],
  ["%x = add i32 %x, 1", /:6: .*%x is used before it is defined/],
  ["%t = add i32 1, 1", /:6: .*%t is defined twice/],
  ["br label %nowhere\nnext:", /has no block nowhere/],
  ["call void @missing()", /:6: .*@missing is not declared/],
  [`%x = alloca ${"[1 x ".repeat(300)}`, /nested too deeply/],
])("points into IR that is malformed: %#", (body, pattern) => {
  expect(errorsOf(irKernel(body))).toEqual([expect.stringMatching(pattern)]);
});

it("refuses IR for another target", () => {
  expect(errorsOf('target triple = "x86_64-linux-gnu"')[0]).toContain("not nvptx64");
});

it("keeps linkage and launch bounds", () => {
  const ptx = lowerToPtx(`@open = external addrspace(3) global [0 x float], align 4
    @own = internal addrspace(1) global i32 0, align 4
    define linkonce_odr ptx_kernel void @k() #0 {
      ret void
    }
    attributes #0 = { "nvvm.maxntid"="128" }`);
  const { functions, variables } = parsePtx(ptx);
  expect(functions.get("k")).toMatchObject({ isKernel: true, linkage: "weak", maxThreads: 128 });
  expect(variables).toMatchObject([
    { name: "open", space: "shared", linkage: "extern", size: 0 },
    { name: "own", space: "global", linkage: "internal", size: 4 },
  ]);
});
