import { openArray } from "../../src/launch/arrays.ts";
import { encodeNpy } from "../../src/launch/npy.ts";
import { parseLaunchFile, parseResults } from "../../src/launch/parse.ts";
import type { Reader } from "./fuzzer.ts";

export const sample = {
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

/** Reads a launch file, and makes each of its arrays. */
async function readWhole(input: Uint8Array): Promise<void> {
  const { buffers = {}, symbols = {} } = parseLaunchFile(input);
  for (const spec of [...Object.values(buffers), ...Object.values(symbols)]) {
    const { byteLength, content } = await openArray(spec, "array", async () => npyFile);
    // A device refuses large arrays before they are generated.
    const made = byteLength < 1e5 ? content(() => 0n) : undefined;
    if (made && made.length !== byteLength) throw new Error(`${made.length} bytes were made of ${byteLength}`);
  }
}

const sampleText = JSON.stringify(sample, undefined, 1);

export const launchFile: Reader = {
  seeds: () => [Buffer.from(sampleText)],
  words: [...new Set(sampleText.match(/\w+/g)), ...`[] {} [[1]] true "" 0.5 NaN -0x1 ${"9".repeat(400)}`.split(" ")],
  read: readWhole,
};

export const npy: Reader = {
  seeds: () => [npyFile],
  words: "<f8 >i2 |b1 O True descr shape".split(" "),
  read: (input) => openArray({ type: "i16", file: "f.npy" }, "f", async () => input),
};

export const results: Reader = {
  seeds: () => [Buffer.from('{"buffers": {"a": "AQID", "b": ""}, "stdout": "x"}')],
  words: "buffers stdout = [] {} true".split(" "),
  read: (input) => parseResults(input),
};
