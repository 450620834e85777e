// The compiler is the oracle: a kernel built from the same definition must see every field that was packed.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createContext } from "warploom";
import { compileCuda } from "../../src/toolchain/compile.ts";
import { Random } from "../differential/random.ts";
import { devices, one } from "../runtime/devices.ts";
import { canCompile } from "../support/cuda.ts";
import { randomStructs, sourceOf } from "./random-structs.ts";

const seed = Number(process.env.WARPLOOM_SEED ?? 1);
const available = { builtin: true, clang: await canCompile("clang"), nvcc: await canCompile("nvcc") };
const folder = mkdtempSync(join(tmpdir(), "warploom-structs-"));
afterAll(() => rmSync(folder, { recursive: true }));

async function check(context, module, struct, Type, argumentFor) {
  const random = new Random(seed);
  const [value, element, variable] = [0, 1, 2].map(() => struct.sample(random, context));
  const array = context.allocate(Type, 3);
  array.subarray(1, 2).write(Type.of(element.written));
  module.symbol(`of${struct.name}`, Type).write(Type.of(variable.written));
  const out = context.allocate(BigInt64Array, 1 + 3 * struct.leaves.length);
  context.queue.launch(module.kernel(`read${struct.name}`), one, [1, argumentFor(value.written), array, out]);
  const seen = [BigInt(Type.BYTES_PER_ELEMENT), ...value.seen, ...element.seen, ...variable.seen];
  expect([...(await out.read())], struct.source).toEqual(seen);
  expect([...(await array.read())].slice(1), struct.source).toEqual([element.loaded, value.loaded]);
}

describe.each(Object.keys(available).filter((name) => available[name]))("random structs from %s", (compiler) => {
  const structs = randomStructs(3 * seed + Object.keys(available).indexOf(compiler), 50);
  let ptx = "";
  beforeAll(async () => {
    const path = join(folder, `${compiler}.cu`);
    writeFileSync(path, sourceOf(structs));
    ({ ptx } = await compileCuda(path, { compiler, layouts: true }));
  }, 600_000);

  test.each([
    ["emulator", structs],
    ["webgpu", structs.filter(({ source }) => source.includes("*")).slice(0, 2)],
  ])("arrive whole through the compiler's layouts, on %s", async (device, chosen) => {
    using context = await createContext(devices[device]);
    const module = await context.loadModule(ptx);
    expect(chosen.length).toBeGreaterThan(1);
    for (const struct of chosen) await check(context, module, struct, module.structs[struct.name], (value) => value);
  });

  test("arrive whole through declared layouts, in PTX that has none", async () => {
    using context = await createContext(devices.emulator);
    const module = await context.loadModule(ptx.replace(/^\/\/ warploom-layouts.*/m, ""));
    const declared = structs.filter(({ field }) => field);
    expect(declared.length).toBeGreaterThan(25);
    for (const struct of declared)
      await check(context, module, struct, struct.field, (value) => struct.field.of(value));
  });
});
