/** What docs/untrusted-kernels.md promises, tried with kernels that break every rule. */
import { afterAll, describe, expect, it } from "vitest";
import { type Context, type ContextOptions, createContext, type KernelArgument, KernelFault } from "warploom";
import { compilePtx } from "warploom/compiler";
import runtimeKernels from "./runtime/kernels.ptx?raw";

const devices = {
  webgpu: { device: "webgpu" },
  "webgpu with general forms at baseline": { device: "webgpu", baseline: true, generalForms: true },
  emulator: { device: "emulator", emulator: { workers: 1 } },
} as const satisfies Record<string, ContextOptions>;

const HEAD = ".version 8.0\n.target sm_80\n.address_size 64\n";
const SECRET = 0x5e5e5e5e;
const WORDS = 64;

/** A kernel with the arguments `%base`, `%out` and `%offset`. */
const kernelOf = (body: string, declarations = ""): string => `${HEAD}${declarations}
  .visible .entry hostile(.param .u64 base, .param .u64 out, .param .u64 offset) {
    .reg .b64 %base, %out, %offset, %at, %d<2>;
    .reg .b32 %thread, %block, %r<4>;
    .reg .pred %p;
    ld.param.u64 %base, [base];
    ld.param.u64 %out, [out];
    ld.param.u64 %offset, [offset];
    mov.u32 %thread, %tid.x;
    mov.u32 %block, %ctaid.x;
    ${body}
    ret;
  }`;

/** Each leaves what it saw at `%at` in `%r0`, and writes there. */
const accesses = {
  bytes: "ld.SPACE.u8 %r0, [%at+3]; st.SPACE.u8 [%at+3], 1; st.SPACE.u16 [%at], 1;",
  words: "ld.SPACE.u32 %r0, [%at]; st.SPACE.u32 [%at], 1;",
  vectors: "ld.SPACE.v4.u32 {%r1, %r2, %r3, %r0}, [%at]; st.SPACE.v4.u32 [%at], {1, 1, 1, 1};",
  atomics: `atom.SPACE.exch.b32 %r0, [%at], 1; atom.SPACE.inc.u32 %r1, [%at+4], 9; red.SPACE.add.f32 [%at+4], 1.0;
    atom.SPACE.exch.b64 %d0, [%at+8], 1;`,
};

const distances = [BigInt(4 * WORDS), 272n, 512n, 4096n, 2n ** 31n - 256n, 2n ** 31n, 2n ** 32n - 256n];
const offsets = [...distances, -16n, ...distances.map((distance) => -distance)];

/** A stray access may be reported or dropped. Anything else that goes wrong fails the test. */
async function mayFault(work: PromiseLike<unknown>): Promise<KernelFault | undefined> {
  try {
    await work;
    return undefined;
  } catch (error) {
    if (error instanceof KernelFault) return error;
    throw error;
  }
}

describe.each(Object.entries(devices))("on %s", (_, options) => {
  const printed: string[] = [];
  const opened = createContext({
    ...options,
    loopBudget: 1000,
    specialize: false,
    onPrint: (text) => printed.push(text),
  });
  afterAll(async () => (await opened).dispose());

  async function load(ptx: string, name = "hostile") {
    const context = await opened;
    const kernel = (await context.loadModule(ptx)).kernel(name);
    const launch = async (args: KernelArgument[], grid = 1, block = 1) => {
      context.queue.launch(kernel, { grid, block }, args);
      return mayFault(context.queue.finish());
    };
    return { context, launch };
  }

  /** An array between two others that hold secrets, and whose addresses are known. */
  function surround(context: Context) {
    const [before, own, after, out] = [SECRET, 0, SECRET, 0].map((word) =>
      context.upload(new Uint32Array(WORDS).fill(word)),
    );
    const addresses = [before.address, after.address];
    const expectUntouched = async () => {
      for (const neighbour of [before, after]) expect(new Set(await neighbour.read())).toEqual(new Set([SECRET]));
      expect(await out.as(Uint8Array).read()).not.toContain(SECRET & 0xff);
    };
    return { own, out, addresses, expectUntouched };
  }

  it.each(Object.entries(accesses))("keeps %s that stray from an array out of its neighbours", async (_, access) => {
    const body = `add.s64 %at, %base, %offset; ${access.replaceAll("SPACE", "global")} st.global.u32 [%out], %r0;`;
    const { context, launch } = await load(kernelOf(body));
    const { own, out, expectUntouched } = surround(context);
    for (const offset of offsets) {
      await launch([own, out, offset]);
      await expectUntouched();
    }
    expect(await launch([own, out, 0n])).toBeUndefined();
    expect(await own.as(Uint8Array).read()).toContain(1);
  });

  it("keeps a pointer that came from memory within its array", async () => {
    const body = `ld.global.u64 %at, [%base]; add.s64 %at, %at, %offset; ${accesses.vectors.replaceAll(".SPACE", "")}
      st.global.u32 [%out], %r0;`;
    const { context, launch } = await load(kernelOf(body));
    const { own, out, expectUntouched } = surround(context);
    const holder = context.upload(BigUint64Array.of(own.address));
    const straddling = BigInt(4 * WORDS - 4);
    for (const offset of [...offsets, straddling]) {
      expect((await launch([holder, out, offset]))?.fault.kind).toMatch(/illegal-address|misaligned/);
      await expectUntouched();
    }
  });

  it("keeps a misaligned vector at the end of an array out of the next", async () => {
    const body = `add.s64 %at, %base, %offset; ${accesses.vectors.replaceAll("SPACE", "global")} st.global.u32 [%out], %r0;`;
    const { context, launch } = await load(kernelOf(body));
    const { own, out, expectUntouched } = surround(context);
    for (const back of [1, 4, 8, 12]) {
      await launch([own, out, BigInt(4 * WORDS - back)]);
      await expectUntouched();
    }
  });

  it.each([
    ["global", accesses.words],
    ["const", "ld.SPACE.u32 %r0, [%at];"],
  ])("keeps what strays from a module's .%s variable out of the arrays beside it", async (space, access) => {
    const before = surround(await opened);
    const body = `mov.u64 %at, own; add.s64 %at, %at, %offset; ${access.replaceAll("SPACE", space)} st.global.u32 [%out], %r0;`;
    const { context, launch } = await load(kernelOf(body, `.${space} .align 16 .u32 own[${WORDS}];`));
    const { out, expectUntouched } = surround(context);
    for (const offset of offsets) {
      await launch([0n, out, offset]);
      await before.expectUntouched();
      await expectUntouched();
    }
  });

  it("keeps an array that poses as a huge image out of its neighbours", async () => {
    const body = `cvt.u32.u64 %r1, %offset; mov.u32 %r2, 0;
      suld.b.2d.b32.clamp {%r0}, [%base, {%r1, %r2}]; st.global.u32 [%out], %r0;
      shr.s32 %r3, %r1, 2; tex.1d.v4.u32.s32 {%r0, %r3, %r3, %r3}, [%base, {%r3}]; st.global.u32 [%out+4], %r0;
      sust.b.2d.b32.clamp [%base, {%r1, %r2}], {%r2};`;
    const { context, launch } = await load(kernelOf(body));
    const { own, out, expectUntouched } = surround(context);
    own.write(Uint32Array.of(2 ** 29, 1, 1, 1, 4));
    for (const offset of [0n, ...offsets]) {
      await launch([own, out, offset]);
      await expectUntouched();
    }
  });

  it("prints no more of an unterminated string than its array holds", async () => {
    const declarations = `.extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 values);
      .global .align 1 .b8 format[3] = {37, 115, 0};`;
    const body = `.local .align 8 .b8 values[8]; .param .b64 first; .param .b64 second; .param .b32 count;
      st.local.u64 [values], %base; cvta.global.u64 %d0, format; cvta.local.u64 %d1, values;
      st.param.b64 [first], %d0; st.param.b64 [second], %d1; call (count), vprintf, (first, second);`;
    const { context, launch } = await load(kernelOf(body, declarations));
    const { own, out } = surround(context);
    own.fill(0x61616161);
    await launch([own, out, 0n]);
    own.subarray(1).fill(0);
    await launch([own, out, 0n]);
    expect(printed.join("")).toMatch(/^a+$/);
  });

  it("faults on a forged pointer, and on one to freed memory whose place is taken again", async () => {
    const body = `ld.global.u64 %at, [%base]; ${accesses.words.replaceAll("SPACE", "global")} st.global.u32 [%out], %r0;`;
    const { context, launch } = await load(kernelOf(body));
    const freed = context.allocate(Uint32Array, WORDS);
    const stale = freed.address;
    freed.dispose();
    await context.queue.finish();
    const { out, addresses, expectUntouched } = surround(context);
    for (const pointer of [0n, 256n, 1n << 32n, stale, addresses[1] + (9999n << 32n), 2n ** 64n - 4n]) {
      expect((await launch([context.upload(BigUint64Array.of(pointer)), out, 0n]))?.fault.kind).toBe("illegal-address");
      await expectUntouched();
    }
  });

  it("does not reach another context by its addresses", async () => {
    const body = `ld.global.u64 %at, [%base]; ${accesses.words.replaceAll("SPACE", "global")} st.global.u32 [%out], %r0;`;
    const { addresses, expectUntouched } = surround(await opened);
    const fresh = await createContext(options);
    const kernel = (await fresh.loadModule(kernelOf(body))).kernel("hostile");
    const out = fresh.allocate(Uint32Array, 1);
    fresh.queue.launch(kernel, { grid: 1, block: 1 }, [fresh.upload(BigUint64Array.of(addresses[1])), out, 0n]);
    await mayFault(fresh.queue.finish());
    expect(await out.read()).not.toContain(SECRET);
    await expectUntouched();
    fresh.dispose();
  });

  // The large sizes do not fit a workgroup or WGSL's private memory, and are spilled to a buffer that all blocks share.
  it.each([
    ["shared", 64],
    ["shared", 49152],
    ["local", 64],
    ["local", 9216],
  ])("keeps a stray %s access past %d bytes from other blocks and threads", async (space, bytes) => {
    const index = space === "shared" ? "mov.u32 %r2, %block;" : "mad.lo.u32 %r2, %block, 2, %thread;";
    const body = `
      .${space} .align 16 .b8 memory[${bytes}];
      ${index}
      mov.u64 %base, memory;
      setp.eq.u32 %p, %r2, 1;
      selp.u32 %r1, 0, ${SECRET}, %p;
      st.${space}.u32 [%base], %r1; st.${space}.u32 [%base+${bytes - 4}], %r1;
      bar.sync 0;
      mov.u32 %r0, 0;
      add.s64 %at, %base, %offset;
      @%p ld.${space}.u32 %r0, [%at];
      @%p st.${space}.u32 [%at], 1;
      bar.sync 0;
      ld.${space}.u32 %r1, [%base]; ld.${space}.u32 %r3, [%base+${bytes - 4}];
      and.b32 %r1, %r1, %r3;
      selp.u32 %r0, %r0, %r1, %p;
      mad.wide.u32 %out, %r2, 4, %out;
      st.global.u32 [%out], %r0;`;
    const { context, launch } = await load(kernelOf(body));
    const owners = space === "shared" ? 3 : 6;
    const out = context.allocate(Uint32Array, owners);
    for (const offset of [0, -4, bytes, bytes + 16, -bytes, 2 * bytes - 4, 2 ** 30, 2 ** 31].map(BigInt)) {
      out.fill(0);
      const fault = await launch([0n, out, offset], 3, owners / 3);
      const [first, seen, ...others] = await out.read();
      expect(seen).not.toBe(SECRET);
      if (!fault) expect(new Set([first, ...others])).toEqual(new Set([SECRET]));
    }
  });

  it("hands out freed memory zeroed, padding included", async () => {
    const { context, launch } = await load(kernelOf(`add.s64 %at, %base, %offset; st.global.u32 [%at], ${SECRET};`));
    for (const bytes of [4, 1000, 2 ** 21]) {
      const used = context.upload(new Uint8Array(bytes).fill(7));
      await launch([used, 0n, BigInt(bytes)]);
      used.dispose();
      await context.queue.finish();
      const fresh = context.allocate(Uint8Array, bytes + 12);
      expect((await fresh.read()).findIndex((byte) => byte !== 0)).toBe(-1);
      fresh.dispose();
    }
  });

  const spin = "ld.volatile.global.u32 %r0, [%base]; setp.eq.u32 %p, %r0, 0;";
  it.each(
    Object.entries({
      "an empty loop": "L: bra L;",
      "a loop that stores": "L: st.global.u32 [%out], %thread; bra L;",
      "nested loops":
        "mov.u32 %r0, 0; A: mov.u32 %r1, 0; B: add.u32 %r1, %r1, 1; red.global.add.u32 [%out], 1; setp.lt.u32 %p, %r1, 900; @%p bra B; bra A;",
      "a loop that counts to two billion":
        "mov.u32 %r0, 0; L: red.global.add.u32 [%out], 1; add.u32 %r0, %r0, 1; setp.lt.u32 %p, %r0, 2000000000; @%p bra L;",
      "a loop with two entries":
        "setp.eq.u32 %p, %thread, 0; @%p bra B; A: st.global.u32 [%out], 1; B: st.global.u32 [%out+4], 2; bra A;",
      "a loop with a barrier": "L: st.global.u32 [%out], 1; bar.sync 0; bra L;",
      "a loop with a shuffle":
        "L: shfl.sync.bfly.b32 %thread, %thread, 1, 31, -1; st.global.u32 [%out], %thread; bra L;",
      "one thread that keeps the rest at a barrier":
        "setp.ne.u32 %p, %thread, 5; @%p bra E; L: st.global.u32 [%out], 1; bra L; E: bar.sync 0; st.global.u32 [%out], 2;",
      "a wait that nothing ends": `L: ${spin} @%p bra L;`,
    }),
  )("stops %s at the loop budget, and goes on working", async (_, body) => {
    const { context, launch } = await load(
      kernelOf(`setp.eq.u64 %p, %offset, 1; @%p bra FINE; ${body} FINE: st.global.u32 [%out+8], 42;`),
    );
    const [zero, out] = [context.allocate(Uint32Array, 1), context.allocate(Uint32Array, 3)];
    expect((await launch([zero, out, 0n], 2, 64))?.fault.kind).toMatch(/loop-budget|deadlock|timeout/);
    out.fill(0);
    expect(await launch([zero, out, 1n], 2, 64)).toBeUndefined();
    expect((await out.read())[2]).toBe(42);
  });

  it("stops a grid that synchronises without end", async () => {
    const context = await opened;
    const { rotate } = (await context.loadModule(runtimeKernels)).kernels;
    const arrays = [context.allocate(Uint32Array, 2), context.allocate(Uint32Array, 2)];
    const launched = context.queue.launch(rotate, { grid: 2, block: 1, cooperative: true }, [...arrays, 2 ** 31 - 1]);
    expect((await mayFault(launched))?.fault.kind).toBe("loop-budget");
  });

  it.each([
    ["without end", "call again, (%r0);"],
    [
      "that doubles at each level",
      "setp.eq.u32 %p, %r0, 0; @%p ret; sub.u32 %r0, %r0, 1; call again, (%r0); call again, (%r0);",
    ],
  ])("stops recursion %s", async (_, body) => {
    const again = `.global .u32 calls; .func again(.reg .b32 %r0) { .reg .pred %p; red.global.add.u32 [calls], 1; ${body} ret; }`;
    const { launch } = await load(kernelOf("mov.u32 %r0, 40; call again, (%r0);", again));
    expect(["stack-overflow", "loop-budget"]).toContain((await launch([0n, 0n, 0n]))?.fault.kind);
  });

  it.each(["__proto__", "constructor", "main", "loop", "f32", "$1"])("takes %s as a mere name", async (name) => {
    const ptx = `${HEAD}
      .visible .entry ${name}(.param .u64 fn) {
        .reg .b64 var;
        .reg .pred true;
        ld.param.u64 var, [fn];
        {
          .reg .b32 ${name}, let, toString, v0, thread;
          .shared .u32 workgroup;
          mov.u32 ${name}, 0; mov.u32 let, %tid.x;
          continuing: add.u32 ${name}, ${name}, 3; add.u32 let, let, 1; setp.lt.u32 true, let, 4;
          @true bra continuing;
          st.shared.u32 [workgroup], ${name}; ld.shared.u32 toString, [workgroup];
          add.u32 v0, toString, let; mul.lo.u32 thread, v0, v0;
          st.global.u32 [var], thread;
        }
        ret;
      }`;
    const { context, launch } = await load(ptx, name);
    const out = context.allocate(Uint32Array, 1);
    await launch([out]);
    expect([...(await out.read())]).toEqual([256]);
  });
});

describe("the compiler", () => {
  it("lets no file name or message into the shader", () => {
    const ptx = kernelOf(".loc 1 1 1\n trap;", '.file 1 "*/ fn injected() {} /*"\n');
    expect(compilePtx(ptx, { file: "\nfn injected() {}" })[0].wgsl).not.toContain("injected");
  });

  it("refuses calls that double at each of 60 levels", () => {
    const levels = Array.from(
      { length: 60 },
      (_, level) => `.func f${level + 1}() { call f${level}; call f${level}; ret; }`,
    );
    const ptx = kernelOf("call f60;", `.func f0() { ret; }\n${levels.join("\n")}`);
    expect(() => compilePtx(ptx)).toThrow(/once its calls are inlined/);
  });

  /** Loops within each other, of which every tenth runs twice when `%offset` is 2. */
  function nest(count: number): string {
    const depths = Array.from({ length: count }, (_, depth) => depth);
    const close = (depth: number) =>
      `add.u32 %i${depth}, %i${depth}, ${depth % 10 === 0 ? 1 : 2}; setp.lt.u32 %p, %i${depth}, %r1; @%p bra L${depth};`;
    return kernelOf(`
      .reg .b32 %i<${count}>;
      cvt.u32.u64 %r1, %offset; mov.u32 %r0, 0;
      ${depths.map((depth) => `mov.u32 %i${depth}, 0; L${depth}:`).join("\n")}
      add.u32 %r0, %r0, 1;
      ${depths.toReversed().map(close).join("\n")}
      st.global.u32 [%out], %r0;`);
  }

  it("refuses 100 loops within each other", () => {
    expect(() => compilePtx(nest(100))).toThrow(/loops nest deeper/);
  });

  it("runs 20 loops within each other", async () => {
    const context = await createContext({ device: "webgpu" });
    const out = context.allocate(Uint32Array, 1);
    const kernel = (await context.loadModule(nest(20))).kernel("hostile");
    context.queue.launch(kernel, { grid: 1, block: 1 }, [0n, out, 2n]);
    expect([...(await out.read())]).toEqual([4]);
    context.dispose();
  });
});
