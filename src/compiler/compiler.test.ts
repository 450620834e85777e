import { describe, expect, test } from "vitest";
import { HEADER, untranslatable } from "../../e2e/fuzz/past-limits.ts";
import { compilePtx, inspectPtx, type PtxOptions } from "./index.ts";
import { kernelOf, shaderOf } from "./test-kernels.ts";

function compile(body: string, options: PtxOptions = {}, before = "") {
  const [{ wgsl, ptxLines, generalForms }] = compilePtx(kernelOf(body, before), options);
  return { wgsl, ptxLines, forms: [...new Set(generalForms.map(({ form }) => form))] };
}

describe("memory", () => {
  const copy = (type: string, bytes: number, registers: string) => `
    mul.wide.s32 %rd0, %t, ${bytes}; add.s64 %rd1, %a, %rd0; add.s64 %rd2, %b, %rd0;
    ld.global.${type} ${registers}, [%rd1];
    st.global.${type} [%rd2], ${registers};`;

  test("each argument gets a typed binding, and no 64-bit arithmetic is left", () => {
    const { wgsl, forms } = compile(copy("f32", 4, "%r0"));
    expect(wgsl).toContain("var<storage, read> array0: array<f32>;");
    expect(wgsl).toContain("var<storage, read_write> array1: array<f32>;");
    expect(wgsl).not.toMatch(/vec2u|mul_high|_plus4/);
    expect(forms).toEqual([]);
  });

  test("vector accesses get vector elements", () => {
    expect(compile(copy("v4.u32", 16, "{%r0, %r1, %r2, %r3}")).wgsl).toContain("array1: array<vec4u>;");
  });

  test("a scalar store into a vector array needs a device that keeps the other components", () => {
    const body = `shl.b32 %r0, %t, 2; st.shared.u32 [%r0], %t; bar.sync 0;
      ld.shared.v4.u32 {%r0, %r1, %r2, %r3}, [tile]; st.global.v4.u32 [%a], {%r0, %r1, %r2, %r3};`;
    expect(compile(body).wgsl).toContain("shared_memory: array<vec4u, 64>");
    expect(compile(body, { baseline: true }).wgsl).toContain("shared_memory: array<u32, 256>");
  });

  test("a choice between two arguments is made at run time, without the table", () => {
    const body = `ld.global.u32 %r0, [%a]; ld.global.u32 %r1, [%b]; setp.lt.u32 %p0, %t, %n;
      selp.b64 %rd0, %a, %b, %p0; add.u32 %r0, %r0, %r1; st.global.u32 [%rd0+4], %r0;`;
    expect(compile(body).forms).toEqual(["generic-address"]);
  });

  test("a loaded pointer goes through the table, and a loaded index does not", () => {
    expect(compile("ld.global.u64 %rd0, [%a]; st.global.u32 [%rd0], %t;").forms).toEqual(["pointer-table"]);
    const indexed =
      "ld.global.u64 %rd0, [%a]; shl.b64 %rd0, %rd0, 2; add.s64 %rd0, %b, %rd0; st.global.u32 [%rd0], %t;";
    expect(compile(indexed).forms).toEqual([]);
  });

  test("local memory becomes values unless it is indexed at run time", () => {
    const body = (offset: string) => `.local .align 4 .b8 depot[64]; mov.u64 %rd0, depot; cvta.local.u64 %rd0, %rd0;
      st.u32 [%rd0+4], %t; cvt.u64.u32 %rd1, ${offset}; add.s64 %rd1, %rd0, %rd1; ld.u32 %r0, [%rd1]; st.global.u32 [%a], %r0;`;
    expect(compile(body("4")).wgsl).not.toContain("local_memory");
    expect(compile(body("%n")).wgsl).toContain("var<private> local_memory: array<u32, 16>;");
  });

  const portable = { target: { orderedAccesses: false } };

  test("a barrier orders storage only between accesses to a written buffer", () => {
    const after = "bar.sync 0; ld.global.u32 %r0, [%a+4]; st.global.u32 [%b], %r0;";
    expect(shaderOf(`st.global.u32 [%a], %t; ${after}`, portable).wgsl).toContain("storageBarrier");
    expect(shaderOf(`st.shared.u32 [tile], %t; ${after}`, portable).wgsl).not.toContain("storageBarrier");
  });

  test("a warp's lockstep does not take that job from the barrier before it", () => {
    const body = `st.global.u32 [%a], %t; bar.sync 0; ld.volatile.shared.u32 %r1, [tile]; st.volatile.shared.u32 [tile+4], %r1;
      ld.global.u32 %r0, [%a+4]; st.global.u32 [%b], %r0;`;
    expect(shaderOf(body, portable).wgsl).toContain("storageBarrier");
  });

  test("a 64-bit sum takes no lock unless another atomic can see its cell", () => {
    const body = (offset: number) => `and.b32 %r0, %t, 3; mul.wide.u32 %rd0, %r0, 8; add.s64 %rd0, %a, %rd0;
      red.global.add.u64 [%rd0], 5; atom.global.exch.b64 %rd1, [%a+${offset}], 1; st.global.u64 [%b], %rd1;`;
    expect(compile(body(32)).wgsl).toContain("add64_unseen");
    expect(compile(body(24)).wgsl).not.toContain("add64_unseen");
  });

  test("a counted loop's bound reaches its shared accesses", () => {
    const body = `mov.u32 %r0, tile; mov.u32 %r2, 0;
      L: ld.shared.u32 %r1, [%r0+4]; add.u32 %r2, %r2, %r1; add.u32 %r0, %r0, 8; setp.ne.u32 %p0, %r0, 1024; @%p0 bra L;
      st.global.u32 [%a], %r2;`;
    expect(compile(body).wgsl).toMatch(/min\(r0 >> 2u, 254u\) \+ 1u/);
  });
});

describe("waiting", () => {
  const shuffle = "shfl.sync.bfly.b32 %r0, %t, 1, 31, -1; st.global.u32 [%a], %r0;";
  const branches = (condition: string, first: string, second: string) =>
    `${condition} @%p0 bra OTHER; ${first} bra DONE; OTHER: ${second} DONE:`;

  test.each([
    ["a uniform branch around a barrier", branches("setp.lt.u32 %p0, %n, 9;", "bar.sync 0;", "bar.sync 0;"), []],
    ["an early exit", "setp.ge.u32 %p0, %t, %n; @%p0 ret; bar.sync 0;", ["guarded-barrier"]],
    ["barriers on both sides", branches("setp.lt.u32 %p0, %t, 32;", "bar.sync 0;", "bar.sync 0;"), ["phase-loop"]],
    ["shuffles in whole warps", branches("setp.lt.u32 %p0, %t, 32;", shuffle, shuffle), []],
    ["shuffles that meet across a branch", branches("setp.lt.u32 %p0, %t, 7;", shuffle, shuffle), ["phase-loop"]],
    [
      "a shuffle among the lanes of a ballot",
      `L: setp.lt.u32 %p0, %t, %n; vote.sync.ballot.b32 %r1, %p0, -1; setp.ge.u32 %p1, %t, %n; @%p1 bra SKIP;
        shfl.sync.idx.b32 %r0, %t, 0, 31, %r1; st.global.u32 [%a], %r0;
        SKIP: sub.u32 %n, %n, 1; setp.ne.u32 %p2, %n, 0; @%p2 bra L;`,
      [],
    ],
    [
      "a spin lock",
      "L: atom.shared.cas.b32 %r0, [tile], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra L; st.shared.u32 [tile], 0;",
      ["phase-loop"],
    ],
    [
      "a lock-free retry",
      "mov.u32 %r0, 0; L: mov.u32 %r1, %r0; atom.shared.cas.b32 %r0, [tile], %r1, %t; setp.ne.u32 %p0, %r0, %r1; @%p0 bra L;",
      [],
    ],
  ])("%s", (_, body, forms) => {
    expect(compile(body).forms.sort()).toEqual(forms);
  });

  test("a shuffle is a subgroup operation where subgroups are warps", () => {
    expect(compile(shuffle).wgsl).toContain("subgroupShuffle");
    expect(compile(shuffle, { baseline: true }).wgsl).not.toContain("subgroup");
  });

  test("a block larger than a workgroup is folded", () => {
    const { wgsl, forms } = compile("bar.sync 0;", { baseline: true, block: [32, 32, 1] });
    expect(wgsl).toContain("@workgroup_size(256)");
    expect(forms).toEqual(["folded-threads"]);
  });
});

describe("control", () => {
  test("only a loop with two entries gets a dispatcher", () => {
    const body = `setp.lt.u32 %p0, %t, 3; mov.u32 %r0, %t; @%p0 bra B;
      A: mul.lo.u32 %r0, %r0, 3; B: add.u32 %r0, %r0, 1; setp.lt.u32 %p1, %r0, %n; @%p1 bra A; st.global.u32 [%a], %r0;`;
    expect(compile(body).forms).toEqual(["dispatch-loop"]);
    expect(compile(body.replace("@%p0 bra B;", "")).forms).toEqual([]);
  });

  test("a loop of a known length has one test, on a counter that browsers recognise", () => {
    const loop = (bound: number) => `mov.u32 %r0, %t;
      L: st.global.u32 [%a], %r0; add.u32 %r0, %r0, 256; setp.lt.s32 %p0, %r0, ${bound}; @%p0 bra L;`;
    expect(compile(loop(1024)).wgsl).toMatch(/for \(var (\w+) = 0u; \1 < 4u;[\s\S]*if \(\(\1 \+ 1u\) < 4u\)/);
    const escaping = loop(1024).replace("@%p0", "setp.ne.u32 %p1, %r0, %n; and.pred %p0, %p0, %p1; @%p0");
    expect(compile(escaping).wgsl).toMatch(/if \(p1 & \(\(turn\d+ \+ 1u\) < 4u\)\)/);
    // Some threads leave this one sooner.
    expect(compile(loop(1000)).wgsl).toMatch(/< 4u;[\s\S]*if \(1000u <= r0/);
  });

  test("a variable in a loop is initialised, so that it does not live from one iteration to the next", () => {
    const body = `L: ld.global.u32 %r0, [%a]; setp.lt.u32 %p0, %r0, 9; @%p0 ld.global.u32 %r0, [%b];
      st.global.u32 [%a], %r0; sub.u32 %n, %n, 2; setp.ne.u32 %p1, %n, 0; @%p1 bra L;`;
    const declarations = compile(body).wgsl.match(/^ {4,}var .*/gm);
    expect(declarations).toEqual([expect.stringMatching(/var \w+ = u32\(\);/)]);
  });

  test("a branch around an exact root in a loop is kept from being predicated", () => {
    const body = (root: string) => `L: ld.global.u32 %r0, [%a]; setp.lt.u32 %p0, %r0, 9; @%p0 bra MISS;
      sqrt.${root}.f32 %r0, %r0; MISS: st.global.u32 [%a], %r0; sub.u32 %n, %n, 1; setp.ne.u32 %p1, %n, 0; @%p1 bra L;`;
    const runsOnce = /if \(args\.zero != 1u\) \{\s+break;/;
    expect(compile(body("rn")).wgsl).toMatch(runsOnce);
    expect(compile(body("approx")).wgsl).not.toMatch(runsOnce);
  });

  test("the remainder of an unrolled loop over a block's threads is worked out", () => {
    const body = `not.b32 %r0, %t; add.s32 %r0, %r0, 2048; shr.u32 %r0, %r0, 8; add.s32 %r0, %r0, 1; and.b32 %r0, %r0, 3;
      setp.ne.u32 %p0, %r0, 0; @%p0 st.global.u32 [%a], 1001;`;
    expect(compile(body).wgsl).not.toContain("1001");
    expect(compile(body, { block: [288, 1, 1] }).wgsl).toContain("1001");
  });

  test("hundreds of early exits stay within WGSL's nesting limit", () => {
    const exits = Array.from(
      { length: 300 },
      (_, i) => `setp.eq.u32 %p0, %n, ${i}; @%p0 ret; st.global.u32 [%a], ${i};`,
    );
    const indents = compile(exits.join("\n")).wgsl.match(/^ */gm) ?? [];
    expect(Math.max(...indents.map((indent) => indent.length / 2))).toBeLessThan(30);
  });

  test("WGSL lines lead back to PTX lines", () => {
    const body = "add.u32 %r0, %t, 1;\nst.global.u32 [%a], %r0;";
    const { wgsl, ptxLines } = compile(body);
    const line = ptxLines[wgsl.split("\n").findIndex((text) => text.includes("array0["))];
    expect(kernelOf(body).split("\n")[line - 1]).toBe("st.global.u32 [%a], %r0;");
  });

  test("the passes are named, and each is shown its IR", () => {
    const seen = new Map<string, string>();
    compile("st.global.u32 [%a], %t;", { onPass: (name, ir) => seen.set(name, ir) });
    expect(seen.get("resolve-addresses")).toContain("store array0:4");
    expect(seen.get("lower-accesses")).toContain("writeElement array0");
  });
});

describe("numbers", () => {
  const guarded = (source: string) => `cvt.rn.f32.u32 %r0, ${source}; add.f32 %r0, %r0, 0.5; mul.f32 %r0, %r0, 0.25;
    setp.lt.f32 %p0, %r0, 0f00800000; setp.ge.u32 %p1, %r0, 0x7f800000; setp.gtu.f32 %p2, %r0, 105615.0;
    @%p0 st.global.u32 [%a], 1001; @%p1 st.global.u32 [%a], 1002; @%p2 st.global.u32 [%a], 1003;`;

  test("tests that the bounds of a converted integer decide are dropped, and no others", () => {
    const kept = (source: string) => compile(guarded(source)).wgsl.match(/100\d(?=u)/g);
    expect(kept("%t")).toBeNull();
    expect(kept("%n")).toEqual(["1003"]);
  });

  test("a negation is hidden only where a driver could fuse two maxima around it", () => {
    const body = (outer: string) => `abs.s32 %r0, %n; ${outer}.s32 %r0, %r0, %t; st.global.u32 [%a], %r0;`;
    expect(compile(body("max")).wgsl).toContain("(0u - args.param2) ^ args.zero");
    expect(compile(body("min")).wgsl).not.toContain("args.zero");
  });

  test("a 64-bit product takes its addend's carry with it", () => {
    const body = "ld.global.u64 %rd0, [%a]; mad.lo.u64 %rd0, %rd0, %rd0, 0x123456789; st.global.u64 [%a], %rd0;";
    expect(compile(body).wgsl).toContain("mad_high(");
    expect(compile(body).wgsl).not.toContain("select");
  });
});

describe("refusals", () => {
  const text = `${kernelOf("wgmma.fence.sync.aligned;\ncall missing;", ".extern .func missing();")}\n.entry fine() { ret; }`;

  test("every place is reported, and only for the kernel that reaches it", () => {
    const [broken, fine] = inspectPtx(text).kernels;
    expect(broken.unsupported.map(({ span }) => span.line)).toEqual([9, 10]);
    expect(fine.unsupported).toEqual([]);
    expect(() => compilePtx(text)).toThrow(/module.ptx:9:1: .*wgmma[\s\S]*sm_80[\s\S]*module.ptx:10:1: missing/);
  });

  test.each(untranslatable)("%s", (message, text) => {
    expect(() => compilePtx(HEADER + text())).toThrow(message);
  });

  test("functions that recurse with each other are counted once", () => {
    const names = Array.from({ length: 24 }, (_, index) => `f${index}`);
    const calls = (index: number) => `@p call ${names[(index + 1) % 24]};`.repeat(2);
    const functions = `${names.map((name) => `.func ${name}();`).join("")}
      ${names.map((name, at) => `.func ${name}() { .reg .pred p; setp.eq.u32 p, 0, 0; ${calls(at)} }`).join("")}`;
    expect(compile("call f0;", {}, functions).forms).toContain("call-stack");
  });

  test("a shape that no launch could have", () => {
    expect(() => compile("", { shared: -1 })).toThrow("-1 bytes of shared memory");
    expect(() => compile("", { block: [64, 32, 1] })).toThrow("64 x 32 x 1");
  });

  test("inspection tells pointers from numbers", () => {
    const [{ parameters }] = inspectPtx(
      kernelOf("add.s64 %rd0, %a, %b; st.global.u32 [%a], %t; st.global.u32 [%rd0], %t;"),
    ).kernels;
    expect(parameters.map(({ isPointer }) => isPointer)).toEqual([true, false, false]);
  });
});

test("a kernel with no calls is measured by what it becomes, and its refusal says nothing of inlining", () => {
  const products = (count: number) => "fma.rn.f32 %r0, %r0, %r1, %r1;".repeat(count);
  expect(() => compile(products(30_000))).not.toThrow();
  expect(() => compile(products(50_000))).toThrow(/the 50,005 instructions of k become more than 300,000 operations/);
});

test("static shared memory counts the padding between variables, and none that the kernel never names", () => {
  const declared = ".shared .b8 flag; .shared .align 16 .b8 row[32]; .shared .b8 unused[64];";
  const [report] = inspectPtx(kernelOf("st.shared.u32 [row], %t; st.shared.u8 [flag], 1;", declared)).kernels;
  expect(report.staticSharedBytes).toBe(48);
});
