import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CompileError, formatDiagnostic } from "./diagnostics.ts";
import { initialBytes, layOutModule, layOutParameters } from "./layout.ts";
import { parsePtx } from "./parse.ts";
import { reachFrom } from "./reach.ts";

const HEADER = ".version 8.3\n.target sm_80\n.address_size 64\n";
const REGISTERS = ".reg .pred %p<2>; .reg .b16 %h<2>; .reg .b32 %r<4>; .reg .b64 %rd<2>;";

/** The body starts on line 5. */
const kernel = (body, before = "") => `${HEADER}${before} .entry k() { ${REGISTERS}\n${body}\n}`;
const statements = (body, before = "") => parsePtx(kernel(body, before)).functions.get("k").body.statements;

function errorOf(source) {
  try {
    parsePtx(source, "a.ptx");
  } catch (error) {
    expect(error).toBeInstanceOf(CompileError);
    return error.message;
  }
  throw new Error("the source was accepted");
}

test("every module of the corpus parses, with nothing unsupported", () => {
  const paths = readdirSync("e2e/corpus", { recursive: true, encoding: "utf8" }).filter((path) =>
    path.endsWith(".ptx"),
  );
  expect(paths.length).toBeGreaterThan(200);
  for (const path of paths) {
    const module = parsePtx(readFileSync(`e2e/corpus/${path}`), path);
    for (const fn of module.functions.values()) expect(reachFrom(module, fn).unsupported).toEqual([]);
  }
});

describe("instructions", () => {
  test("come apart into opcode, types, modifiers, guard and operands", () => {
    expect(statements("  @!%p1 ld.shared::cta.volatile.v2.u16 {%r0, _}, [%rd1+-8];")).toMatchObject([
      {
        opcode: "ld",
        types: ["u16"],
        modifiers: ["shared", "volatile", "v2"],
        space: "shared",
        guard: { register: { name: "%p1" }, negated: true },
        operands: [
          { elements: [{ register: { name: "%r0" } }, { kind: "sink" }] },
          { base: { name: "%rd1" }, offset: -8n },
        ],
        span: { line: 5, column: 3 },
      },
    ]);
  });

  test.each([
    ["mov.s16 %h0, -2;", 0xfffen],
    ["mov.pred %p0, -1;", 1n],
    ["mov.f32 %r0, 0.1;", 0x3dcccccdn],
    ["mov.f32 %r0, 0f7F800001;", 0x7f800001n],
    ["mov.f64 %rd0, 0f3F800000;", 0x3f800000n],
    ["mov.f64 %rd0, -0.0;", 1n << 63n],
    ["shl.b64 %rd0, %rd1, -1;", 0xffffffffn],
    ["mad.wide.s32 %rd0, %r0, %r1, -1;", 0xffffffffffffffffn],
    ["mov.b32 %r0, 1 << 2 + 1 | 010;", 8n],
    ["mov.b64 %rd0, (.u64)-64 >> 60;", 15n],
    ["mov.b32 %r0, -1 < 1U ? 5 : WARP_SZ;", 32n],
  ])("give the constant of %s its operand's type", (text, bits) => {
    expect(statements(text)[0].operands.at(-1)).toEqual({ kind: "immediate", bits });
  });

  test("bind names and labels to the nearest block's", () => {
    const [outer, inner, branch] = statements(
      "not.b32 %r0, %r0; { .reg .b32 %r0; not.b32 %r0, %r0; bra L; L: ret; } L:",
    );
    expect(outer.operands[0].register).not.toBe(inner.operands[0].register);
    expect(branch.operands[0].label).toEqual({ name: "L", target: 3 });
  });

  test("bind a register to the nearest range that has it, while its block is open", () => {
    const use = (name) => `mov.b32 ${name}, 0;`;
    const [outer, shadowing, beyond, after] = statements(
      `${use("%r0")} { .reg .f32 %r<1>; ${use("%r0")} ${use("%r1")} } ${use("%r0")}`,
    ).map(({ operands }) => operands[0].register);
    expect([outer, shadowing, beyond].map(({ type }) => type)).toEqual(["b32", "f32", "b32"]);
    expect(after).toBe(outer);
    expect(errorOf(kernel(`{ .reg .b32 %x<2>; } ${use("%x0")}`))).toContain("unknown register %x0");
  });

  test("carry their source line and its callers", () => {
    const body = ".loc 1 9 4\n.loc 2 3 5, function_name $s, inlined_at 1 9 4\nret;";
    const module = parsePtx(`${kernel(body)}\n.file 1 "C:\\\\k.cu"\n.file 2 "caf\\303\\251.h"`);
    expect(module.functions.get("k").body.statements[0].source).toEqual({
      file: "café.h",
      line: 3,
      column: 5,
      inlinedAt: { file: "C:\\k.cu", line: 9, column: 4 },
    });
  });

  test("read cooperative groups' reserved memory as one zeroed shared variable", () => {
    const [first, second] = statements("mov.u32 %r0, %reserved_smem_offset_1;".repeat(2));
    expect(first.operands[1].variable).toMatchObject({ space: "shared", size: 288, initialiser: { relocations: [] } });
    expect(second.operands[1].variable).toBe(first.operands[1].variable);
  });

  const manual = (opcode) => `\n  note: compare the operands with the forms of ${opcode} in NVIDIA's PTX manual`;
  const newer =
    "\n  note: if a compiler wrote this for a newer GPU, compile with -arch=sm_80 (Triton: a target of compute capability 80)";
  test.each([
    ["frob.u32 %r0, {%x};", `unknown instruction frob${newer}`],
    ["add.wrap.s32 %r0, %r1, 1;", `add.wrap.s32 is not supported: add has no modifier .wrap${newer}`],
    ["mul.s32 %r0, %r1, 1;", `mul.s32 is not supported: its suffixes are incomplete or do not go together${newer}`],
    ["add.s32 %r0, %r1;", `add.s32: it takes 3 operands, not 2${manual("add")}`],
    ["add.s32 %r0, %rd1, 1;", `add.s32: operand 2 must be .s32, but %rd1 is .b64${manual("add")}`],
    ["add.f32 %r0, %r1, 1;", `add.f32: operand 3 must be .f32, which this constant is not${manual("add")}`],
    ["add.s32 4, %r1, 1;", `add.s32: operand 1 must be a register${manual("add")}`],
    ["ld.v4.u32 {%r0, %r1}, [%rd0];", `ld.v4.u32: operand 1 must be a vector of 4${manual("ld")}`],
    [
      ".shared .b32 s; ld.global.u32 %r0, [s];",
      `ld.global.u32: operand 2 must be in .global memory, but s is .shared${manual("ld")}`,
    ],
    [
      "tex.2d.v4.f32.f32 {%r0, %r1, %r2, %r3}, [%rd0, {%r0, %r1}], {1, 1};",
      "tex.2d.v4.f32.f32 is not supported with an offset or a depth to compare\n  note: add the offset to the coordinates (divided by the size, if they are normalised); compare after the fetch",
    ],
    [
      "wgmma.fence.sync.aligned;",
      "wgmma.fence.sync.aligned needs Hopper's warpgroups, which WebGPU lacks\n  note: compile with -arch=sm_80 (Triton: a target of compute capability 80), and use mma or wmma",
    ],
    [
      "mov.u32 %r0, %clusterid.x;",
      "%clusterid.x needs thread block clusters, which WebGPU lacks\n  note: remove __cluster_dims__ and this_cluster(), and compile with -arch=sm_80",
    ],
    [
      "call cudaLaunchDeviceV2;",
      "cudaLaunchDeviceV2 needs device-side launches, which WebGPU lacks\n  note: launch the child kernel from the host instead of with <<<...>>> in device code",
    ],
  ])("that cannot run are kept with the reason: %s", (text, message) => {
    const [refused, next] = statements(`${text} ret;`, ".extern .func cudaLaunchDeviceV2();");
    expect(formatDiagnostic(refused.diagnostic).replace(/^module.ptx:5:\d+: /, "")).toBe(message);
    expect(next.opcode).toBe("ret");
  });
});

describe("variables and parameters", () => {
  test("are laid out by alignment, with addresses filled in", () => {
    const module = parsePtx(`${HEADER}.global .u8 a[2][2] = {{1}, {2, 3}};
      .global .u64 p = generic(a)+1; .const .u8 bytes[] = {0xFF00(p), -1};`);
    const [a, p, bytes] = module.variables;
    expect(layOutModule(module).globals).toEqual({
      bytes: 16,
      offsets: new Map([
        [a, 0],
        [p, 8],
      ]),
    });
    const contents = (variable) => [...initialBytes(variable, (_, generic) => (generic ? 0x1122n : 0x3344n))];
    expect([a, p, bytes].map(contents)).toEqual([
      [1, 0, 2, 3],
      [0x23, 0x11, 0, 0, 0, 0, 0, 0],
      [0x33, 0xff],
    ]);
  });

  test("keep their own alignment apart from that of what they point at", () => {
    const { functions } = parsePtx(
      `${HEADER}.entry k(.param .u8 a, .param .u64 .ptr .align 1 b, .param .align 32 .b8 c[3]) {}`,
    );
    expect(layOutParameters(functions.get("k"))).toEqual({ offsets: [0, 8, 32], bytes: 35 });
  });
});

describe("errors", () => {
  test("are all reported, each with its place", () => {
    expect(errorOf(kernel("mov.u32 %r4, 1;\nld.v2.u32 {%r0 %r1}, [%rd0];\nbra nowhere;\n.reg .b33 x;"))).toBe(
      [
        "a.ptx:5:9: unknown register %r4",
        "  note: declare it with .reg; a range such as %r<4> ends at %r3",
        'a.ptx:6:16: expected "}", found "%r1"',
        "a.ptx:8:6: unknown type .b33",
        "a.ptx:7:5: unknown label nowhere",
      ].join("\n"),
    );
  });

  test.each([
    [kernel("ret"), 'a.ptx:6:1: expected ";", found "}"'],
    [kernel("L: L:"), "a.ptx:5:4: L is already declared in this scope"],
    [kernel("@%r0 ret;"), "a.ptx:5:2: a guard must be a .pred register"],
    [kernel("mov.b64 %rd0, 18446744073709551616;"), "a.ptx:5:15: 18446744073709551616 does not fit in 64 bits"],
    [kernel("mov.b32 %r0, 1/0;"), "a.ptx:5:17: division by zero in a constant"],
    [kernel("mov.b32 %r0, −1;"), "a.ptx:5:14: expected a value, found the character U+2212"],
    [kernel("call f, (%r0);", ".func f() {}"), "a.ptx:5:1: f has 0 arguments, not 1"],
    [
      `${HEADER}.entry k(.param .u32 a) {\nst.param.u32 [a], 1; }`,
      "a.ptx:5:1: a is a kernel's parameter, which cannot be written\n  note: copy it with ld.param, and use the copy",
    ],
    [
      `${HEADER}.func f(.param .u32 x) {} .entry k(.param .u32 a) {\ncall f, (a); }`,
      "a.ptx:5:1: a is a kernel's parameter, which cannot be given to a call\n  note: copy it with ld.param, and use the copy",
    ],
    [
      `${HEADER}.global .u8 a;\n.extern .global .u8 a[2] = {1, 2};`,
      "a.ptx:5:26: a variable that is .extern cannot have an initialiser",
    ],
    [`${HEADER}.common .global .u8 a[2] = {1, 2};\n.global .u8 a;`, "a.ptx:5:13: a is already declared in this scope"],
    [kernel("/* ret;"), "a.ptx:5:1: this comment is never closed"],
    [`${HEADER}.entry k() {`, 'a.ptx:4:13: expected "}", found the end of the file\n  note: the file may be cut short'],
    [`${HEADER}.global .u8 a[1] = {1, 2};`, "a.ptx:4:24: too many initial values: there is room for 1"],
    [`${HEADER}.func f();\n.func f(.reg .b32 a) {}`, "a.ptx:5:7: f differs from its declaration on line 4"],
    [
      HEADER.replace("64", "32"),
      "a.ptx:3:1: only 64-bit addresses are supported\n  note: compile with -m64, or for clang's nvptx64 target",
    ],
  ])("say what is wrong (%#)", (source, message) => {
    expect(errorOf(source)).toBe(message);
  });

  test("say what was passed in place of a file", () => {
    expect(() => parsePtx(Promise.resolve(HEADER) as never)).toThrow("as a string or a Uint8Array, not as Promise");
  });

  test("stop after fifty", () => {
    expect(errorOf(kernel("mov.b32 x, 1;".repeat(100)))).toMatch(
      /^(.*unknown name x\n){50}.*too many errors; stopping here$/,
    );
  });

  test.each([
    ["", "empty"],
    ["#include <cstdio>\n__global__ void k() {}", "CUDA source"],
    ["/* a.cu */ __global__ void k() {}", "CUDA source"],
    [Uint8Array.of(0x7f, 69, 76, 70, 2, 1, 1, 0x41, 8), "a cubin, which holds machine code"],
    [Uint8Array.of(0x7f, 69, 76, 70, 2, 1, 1, 0, 0), "a compiled program, object or library"],
    [Uint8Array.of(0x50, 0xed, 0x55, 0xba, 1, 0), "a fatbin"],
    ['; ModuleID\ntarget triple = "nvptx64"', "LLVM IR"],
    ["<!DOCTYPE html>", "an HTML page"],
    ['{ "launches": [] }', "JSON"],
    ["kernels/saxpy.ptx", "a file's name"],
    [Buffer.from(`\ufeff${HEADER}`, "utf16le").toString(), "UTF-16 text read as UTF-8"],
  ])("recognise what is not PTX (%#)", (source, what) => {
    expect(errorOf(source)).toMatch(new RegExp(`^a.ptx:1:\\d+: this is ${what}, not PTX\n  note: .+$`));
  });
});

describe("files as people save them", () => {
  const text = kernel("// größe ✓\n.reg .b32 __proto__, constructor;\nadd.s32 __proto__, constructor, 7;");
  const banner = (kind, arch) =>
    `\nFatbin ${kind} code:\n================\narch = ${arch}\ncode version = [8,3]\nhost = linux\ncompressed\nidentifier = /src/*/"a.cu\nptxasOptions = \n\n`;

  test.each(
    Object.entries({
      "a byte-order mark": `\ufeff${text}`,
      "UTF-8 with a mark": Buffer.from(`\ufeff${text}`),
      CRLF: text.replaceAll("\n", "\r\n"),
      CR: text.replaceAll("\n", "\r"),
      "UTF-16LE": Buffer.from(`\ufeff${text}`, "utf16le"),
      "UTF-16BE": Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
      "Latin-1": Buffer.from(text, "latin1"),
      "a trailing NUL": Buffer.from(`${text}\n\0`),
      "a NUL, printed with a line end": `${text}\n\0\r\n`,
      "no-break spaces": text.replaceAll(" ", "\u00a0"),
      "a newer version": text.replace("8.3", "12.0").replace("sm_80", "sm_200a"),
    }),
  )("%s", (_, source) => {
    expect(parsePtx(source).functions.get("k").body.statements).toMatchObject([
      {
        span: { line: 7, column: 1 },
        operands: [{ register: { name: "__proto__" } }, { register: { name: "constructor" } }, { bits: 7n }],
      },
    ]);
  });

  test("a dump gives the best build of each source file, with the dump's line numbers", () => {
    const build = (arch, name) => `${banner("ptx", arch)}.version 8.3\n.target ${arch}\n.entry ${name}() { ret; }\n`;
    const dump = [
      banner("elf", "sm_80"),
      build("sm_90", "a"),
      build("sm_80", "a"),
      build("sm_52", "a"),
      "member lib.a:b.o:\n",
      build("sm_52", "b"),
    ].join("");
    const { functions, target } = parsePtx(dump);
    expect([target, ...functions.keys()]).toEqual(["sm_80", "a", "b"]);
    expect(dump.split("\n")[functions.get("a").span.line - 2]).toBe(".target sm_80");
  });

  test("a dump of machine code alone says how to embed PTX", () => {
    expect(errorOf(banner("elf", "sm_80"))).toMatch(
      /this output of cuobjdump holds no PTX\n {2}note: embed PTX by compiling with -gencode arch=compute_80,code=compute_80$/,
    );
  });
});

describe("a register plus a constant", () => {
  test("is an addition before its statement", () => {
    const [sum, store] = statements("@%p0 st.global.u16 [%rd0], %h0 + -2;");
    expect(sum).toMatchObject({ opcode: "add", types: ["u16"], operands: [{}, {}, { bits: 0xfffen }] });
    expect(sum.guard).toBeUndefined();
    expect(store.operands[1]).toEqual(sum.operands[0]);
  });

  test("cannot be a result, or a predicate", () => {
    expect(statements("mov.u32 %r0 + 1, 2;").at(-1).diagnostic.message).toContain("must be a register");
    expect(errorOf(kernel("mov.pred %p0, %p1 + 1;"))).toContain("only to an integer");
  });
});

test("a vector register is passed as its elements, and only to a vector of its size", () => {
  const callee = ".func (.reg .v2 .b32 y) f(.reg .b16 n, .reg .v4 .b16 x) {}";
  const call = (operands) => `.reg .v2 .b32 %pair; .reg .v4 .b16 %quad; call (%pair), f, (${operands});`;
  const [{ arguments: passed, results }] = statements(call("%h0, %quad"), callee);
  expect([passed.length, results.length]).toEqual([5, 2]);
  expect(errorOf(kernel(call("%h0, %pair"), callee))).toContain("argument 2 of f must be a vector of 4");
  expect(errorOf(kernel(call("%h0, %h0, %h0, %h0, %h0"), callee))).toContain("f has 2 arguments, not 5");
});

test("a conditional graph node is refused with advice for the host", () => {
  const [{ diagnostic }] = statements("call cudaGraphSetConditional;", ".extern .func cudaGraphSetConditional();");
  expect(diagnostic.notes[0]).toContain("read it on the host");
});
