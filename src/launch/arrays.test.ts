import { expect, test } from "vitest";
import { halfBits } from "../ptx/half-bits.ts";
import { openArray } from "./arrays.ts";
import { decodeElements } from "./elements.ts";
import { encodeNpy } from "./npy.ts";

async function hexOf(spec, file?) {
  const source = await openArray(spec, "x", async () => file);
  const bytes = source.content((name) => (name === "a" ? 0x1000n : 0x2000n));
  expect(bytes.length).toBe(source.byteLength);
  return Buffer.from(bytes).toString("hex");
}

// The bytes that NumPy makes for native CUDA, in bench/native/launch_file.py.
test.each([
  [{ type: "f32", length: 3, random: { seed: 1, min: -1, max: 1 } }, "7851163ec807353e6c08d13e"],
  [
    { type: "f64", length: 3, random: { seed: 7, min: 0, max: 10 } },
    "0000003864dd1240000000b885722340000000585bdf1240",
  ],
  [{ type: "f16", length: 3, random: { seed: 2, min: -4, max: 4 } }, "33c0d4c25dc1"],
  [{ type: "bf16", length: 3, random: { seed: 3, min: -4, max: 4 } }, "4ac0393f5bc0"],
  [{ type: "u8", length: 3, random: { seed: 4, min: 0, max: 255 } }, "bfe716"],
  [{ type: "i16", length: 3, random: { seed: 5, min: -300, max: 300 } }, "8a006bffb200"],
  [{ type: "i32", length: 3, random: { seed: 841, min: -5, max: 5 } }, "ffffffff05000000fbffffff"],
  [{ type: "u32", length: 3, random: { seed: 501, min: 0, max: 4294967295 } }, "86c9130d79079b6ff28de559"],
  [
    { type: "i64", length: 3, random: { seed: 6, min: -1000000000000, max: 1000000000000 } },
    "9d7c9b0618ffffffc977c0f817ffffff2a0ba6e217ffffff",
  ],
  [{ type: "u8", length: 3, iota: [254, 1] }, "feff00"],
  [{ type: "f32", length: 3, iota: [0.1, 0.1] }, "cdcccc3dcdcc4c3e9a99993e"],
  [{ type: "i64", length: 2, iota: [-1, 1099511627776] }, "ffffffffffffffffffffffffff000000"],
  [{ type: "u16", length: 3, fill: -2 }, "fefffefffeff"],
  [
    { type: "f16", values: [65519, 65520, 6e-8, 2.9802322387695312e-8, 1.00048828125, "0x7e01"] },
    "ff7b007c01000000003c017e",
  ],
  [{ type: "u64", values: ["18446744073709551615", "0xff"] }, "ffffffffffffffffff00000000000000"],
  [{ type: "f32", values: ["0x7fc00001", 0.1] }, "0100c07fcdcccc3d"],
])("%j", async (spec, hex) => {
  expect(await hexOf(spec)).toBe(hex);
});

test("pointers", async () => {
  const hex = await hexOf({ type: "ptr", values: ["a", "b+16", null] });
  expect([...decodeElements("ptr", Buffer.from(hex, "hex"))]).toEqual([0x1000n, 0x2010n, 0n]);
});

test.each(["f16", "bf16"])("every %s survives decoding and encoding", (type) => {
  const patterns = new Uint16Array(65536).map((_, bits) => bits);
  const values = decodeElements(type, new Uint8Array(patterns.buffer));
  expect(patterns.filter((bits) => !Number.isNaN(values[bits]) && halfBits(type, values[bits]) !== bits)).toHaveLength(
    0,
  );
});

test("stored bytes must fit the type and the length", async () => {
  expect(await hexOf({ type: "u16", file: "x.bin" }, Uint8Array.of(1, 2))).toBe("0102");
  await expect(hexOf({ type: "u16", base64: "AQID" })).rejects.toThrow("3 bytes are not a whole number of u16");
  await expect(hexOf({ type: "u8", base64: "AQID", length: 4 })).rejects.toThrow('"length" is 4, but there are 3');
});

function npy(fields, data = "01000200") {
  const header = `{${fields}}\n`;
  const start = Buffer.from(`\x93NUMPY\x01\x00${String.fromCharCode(header.length)}\x00${header}`, "latin1");
  return Buffer.concat([start, Buffer.from(data, "hex")]);
}

test(".npy files are read and written", async () => {
  const spec = { type: "i16", file: "x.npy" };
  expect(await hexOf(spec, npy("'descr': '<i2', 'fortran_order': False, 'shape': (2, 1)"))).toBe("01000200");
  const written = encodeNpy("i16", Uint8Array.of(1, 0, 2, 0));
  expect(written.length).toBe(128 + 4);
  expect(await hexOf(spec, written)).toBe("01000200");
});

test.each([
  [
    npy("'descr': '<f8', 'fortran_order': False, 'shape': (1,)"),
    'holds <f8, not i16; change "type", or save array.astype("i2")',
  ],
  [npy("'descr': '>i2', 'fortran_order': False, 'shape': (2,)"), "is big-endian"],
  [npy("'descr': '<i2', 'fortran_order': True, 'shape': (2, 2)", "00".repeat(8)), "is in Fortran order"],
  [npy("'descr': '<i2', 'fortran_order': False, 'shape': (3,)"), "has 4 bytes of data, but its shape needs 6"],
  [npy("'descr': [('a', '<i2')], 'fortran_order': False, 'shape': (2,)"), "does not hold plain numbers"],
  [Buffer.from("1,2,3"), "is not a .npy file"],
])("a .npy file that would be misread is refused: %#", async (file, message) => {
  await expect(hexOf({ type: "i16", file: "x.npy" }, file)).rejects.toThrow(message);
});
