/** Accesses that the compiler merges, or whose clamps it shares. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { createContext } from "warploom";
import { kernelOf } from "../../src/compiler/test-kernels.ts";

async function run(device, body) {
  using context = await createContext({ device });
  const { k } = (await context.loadModule(kernelOf(body))).kernels;
  const [a, b] = [256, 256].map((length) => context.allocate(Uint32Array, length));
  a.write(Uint32Array.from({ length: 256 }, (_, at) => Math.imul(at + 1, 0x9e3779b1)));
  context.queue.launch(k, { grid: 1, block: 4 }, [a, b, 0]);
  return await b.read();
}

const step = fc.record({
  stores: fc.boolean(),
  bytes: fc.constantFrom(1, 2, 4, 4, 4, 8),
  offset: fc.nat(31),
  aliased: fc.constantFrom(false, false, false, false, true),
});

/** `%r0` and `%r1`, and `%rd0` and `%rd1`, are one address, which the compiler cannot see. */
const spaces = {
  shared: { setUp: "mov.u32 %r0, tile; mad.lo.u32 %r0, %t, 32, %r0; add.u32 %r1, %r0, %n;", bases: ["%r0", "%r1"] },
  global: {
    setUp: `mad.wide.u32 %rd0, %t, 32, %a; mov.u32 %r0, tile; mad.lo.u32 %r0, %t, 8, %r0; st.shared.u64 [%r0], %rd0; bar.sync 0;
      ld.shared.u64 %rd0, [%r0]; mad.wide.u32 %rd1, %n, 1, %rd0;`,
    bases: ["%rd0", "%rd1"],
  },
};

test.each(Object.keys(spaces))("loads and stores of %s memory keep their order", async (space) => {
  const { setUp, bases } = spaces[space];
  const fill = [0, 8, 16, 24].map(
    (at) => `add.u64 %rd2, %rd2, 6364136223846793005; st.${space}.u64 [${bases[0]}+${at}], %rd2;`,
  );
  const access = ({ stores, bytes, offset, aliased }) => {
    const size = stores ? Math.max(bytes, 4) : bytes;
    const address = `[${bases[Number(aliased)]}+${offset - (offset % size)}]`;
    const mix = "add.u64 %rd2, %rd2, %rd3; xor.b64 %rd2, %rd2, 6364136223846793005;";
    return stores
      ? `${mix} st.${space}.u${8 * size} ${address}, %rd2;`
      : `ld.${space}.u${8 * size} %rd3, ${address}; ${mix}`;
  };
  const runs = fc.sample(fc.array(step, { minLength: 6, maxLength: 10 }), { numRuns: 12, seed: 1 });
  const body = `${setUp} cvt.u64.u32 %rd2, %t; mov.u64 %rd3, 1; ${fill.join("\n")}
    ${runs.map((steps) => `${steps.map(access).join("\n")} bar.sync 0;`).join("\n")}
    mad.wide.u32 %rd4, %t, 8, %b; st.global.u64 [%rd4], %rd2;`;
  expect(await run("webgpu", body)).toEqual(await run("emulator", body));
});

test("a read outside shared memory leaves its neighbour inside alone", async () => {
  const readPair = (start, inside, outside, to) => `add.u32 %r0, %n, ${start};
    ld.shared.u32 %r1, [%r0+${inside}]; ld.shared.u32 %r2, [%r0+${outside}];
    setp.eq.u32 %p0, %n, 0; selp.u32 %r3, %r1, %r2, %p0; st.global.u32 [%b+${to}], %r3;`;
  const body = `st.shared.u32 [tile], 7; st.shared.u32 [tile+1020], 9; bar.sync 0;
    ${readPair(0, 0, -40, 0)} ${readPair(1020, 0, 40, 4)}`;
  expect([...(await run("webgpu", body)).subarray(0, 2)]).toEqual([7, 9]);
});
