import { expect, test } from "vitest";
import { agreeUntyped } from "./untyped.ts";

const bytesOf = (Kind, ...numbers) => new Uint8Array(Kind.from(numbers).buffer);

test("floats may differ in their last places, and integers may not", () => {
  expect(agreeUntyped(bytesOf(Float32Array, 1.0000001, 2), bytesOf(Float32Array, 1, 2))).toBe(true);
  expect(agreeUntyped(bytesOf(Float32Array, 1, 2.1), bytesOf(Float32Array, 1, 2))).toBe(false);
  expect(agreeUntyped(bytesOf(Uint32Array, 7, 501), bytesOf(Uint32Array, 7, 500))).toBe(false);
});
