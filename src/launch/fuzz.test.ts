import fc from "fast-check";
import { expect, test } from "vitest";
import { openArray } from "./arrays.ts";
import { LaunchFileError } from "./format.ts";
import { encodeNpy } from "./npy.ts";
import { parseLaunchFile, parseResults } from "./parse.ts";

const settings = { numRuns: Number(process.env.FUZZ_RUNS ?? 2000), seed: Number(process.env.FUZZ_SEED ?? 1) };

const sample = {
  about: "every form",
  ptx: "kernel.ptx",
  buffers: {
    a: { type: "f32", length: 8, random: { seed: 1, min: -1, max: 1 } },
    b: { type: "u64", length: 8, iota: [1, "0x10"] },
    c: { type: "f16", values: [1.5, "0x7e00", "Infinity"] },
    d: { type: "ptr", values: ["a", "b+16", null] },
    e: { type: "u8", base64: "AQID" },
    f: { type: "i16", file: "f.npy" },
    g: { type: "i32", length: 5, random: { seed: 2, min: -3, max: 3 } },
  },
  symbols: { table: { type: "bf16", length: 3, fill: 2 } },
  launches: [
    {
      kernel: "k",
      grid: [2, 2],
      block: [32],
      shared: 16,
      repeat: 2,
      args: [
        { i32: 7 },
        { buffer: "a", offset: 4 },
        { struct: [{ f64: 0.5 }, { struct: [{ buffer: "b" }] }] },
        { texture: { buffer: "a", width: 4, height: 2, filter: "linear" } },
      ],
    },
  ],
  check: { a: { rtol: 1e-6 }, b: { sorted: true } },
  stdout: "ordered",
};
const npyFile = encodeNpy("i16", new Uint8Array(6));

const words = [...new Set(JSON.stringify(sample).match(/\w+/g)), "__proto__", "constructor", "toString", "", "-0x1"];
const value = fc.oneof(
  fc.constantFrom(...words),
  fc.integer({ min: -2, max: 300 }),
  fc.double(),
  fc.jsonValue({ maxDepth: 2 }),
);

function objectsIn(node) {
  return typeof node === "object" && node ? [node, ...Object.values(node).flatMap(objectsIn)] : [];
}

/** Still JSON, with some keys replaced, added or removed. */
const reshaped = fc
  .array(fc.tuple(fc.nat(), fc.oneof(fc.nat(), fc.constantFrom(...words)), fc.option(value, { nil: undefined })), {
    minLength: 1,
    maxLength: 3,
  })
  .map((edits) => {
    const file = structuredClone(sample);
    for (const [where, which, replacement] of edits) {
      const objects = objectsIn(file);
      const object = objects[where % objects.length];
      const keys = Object.keys(object);
      const key =
        typeof which === "string" && !Array.isArray(object) ? which : keys[(Number(which) || 0) % keys.length];
      Object.defineProperty(object, key, { value: structuredClone(replacement), enumerable: true, configurable: true });
    }
    return JSON.stringify(file, undefined, 1);
  });

const damaged = (original) =>
  fc
    .array(fc.tuple(fc.nat(), fc.nat(6), fc.uint8Array({ maxLength: 3 })), { minLength: 1, maxLength: 3 })
    .map((edits) => {
      const bytes = [...original];
      for (const [at, removed, inserted] of edits) bytes.splice(at % (bytes.length + 1), removed, ...inserted);
      return Uint8Array.from(bytes);
    });

async function readWhole(source, file = npyFile) {
  const { buffers, symbols } = parseLaunchFile(source);
  for (const spec of [...Object.values(buffers ?? {}), ...Object.values(symbols ?? {})]) {
    const array = await openArray(spec, "array", async () => file);
    // A device refuses large arrays before they are generated.
    if (array.byteLength < 1e5) expect(array.content(() => 0n)?.length ?? array.byteLength).toBe(array.byteLength);
  }
}

function raisesOnlyOurErrors(inputs, read) {
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await read(input);
    } catch (error) {
      if (!(error instanceof LaunchFileError)) throw error;
    }
  });
  return fc.assert(property, settings);
}

const timeout = 60_000 + settings.numRuns * 10;
const sampleText = JSON.stringify(sample, undefined, 1);

test("the sample is valid", () => expect(readWhole(sampleText)).resolves.toBeUndefined());

test("launch files with keys changed", { timeout }, () => raisesOnlyOurErrors(reshaped, readWhole));

test("launch files with bytes changed", { timeout }, () =>
  raisesOnlyOurErrors(damaged(Buffer.from(sampleText)), readWhole),
);

test(".npy files with bytes changed", { timeout }, () =>
  raisesOnlyOurErrors(damaged(npyFile), (file) => openArray(sample.buffers.f, "f", async () => file)),
);

test("expected results with bytes changed", { timeout }, () =>
  raisesOnlyOurErrors(damaged(Buffer.from('{"buffers": {"a": "AQID", "b": ""}, "stdout": "x"}')), parseResults),
);
