import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  add,
  divide,
  fusedDouble,
  fusedExactly,
  fusedMultiplyAdd,
  multiply,
  roundExact,
  squareRoot,
} from "./arithmetic.ts";
import { BF16, decodeFloat, E4M3, E5M2, encodeFloat, F16, F32, F64, nextDouble, roundTo } from "./formats.ts";

const doubles = fc.oneof(
  fc.double(),
  fc.double({ min: -4, max: 4, noNaN: true }),
  fc.integer().map((n) => n / 977),
);
const runs = { numRuns: 3000, seed: 1 };

describe("formats", () => {
  it("encodes every number of the narrow formats as the pattern it came from", () => {
    for (const format of [F16, BF16, E4M3, E5M2]) {
      const patterns = Array.from({ length: 1 << format.bits }, (_, pattern) => pattern);
      const changed = patterns.filter((pattern) => {
        const value = decodeFloat(format, pattern);
        return !Number.isNaN(value) && encodeFloat(format, value) !== pattern;
      });
      expect(changed).toEqual([]);
    }
  });

  it("rounds past the largest number according to the mode", () => {
    expect([roundTo(F16, 65519, "rn"), roundTo(F16, 65520, "rn")]).toEqual([65504, Infinity]);
    expect([roundTo(F16, -1e9, "rp"), roundTo(F16, -1e9, "rm")]).toEqual([-65504, -Infinity]);
  });
});

describe("arithmetic", () => {
  it("fuses doubles as exact integer arithmetic does, also where the terms cancel", () => {
    const property = fc.property(doubles, doubles, doubles, fc.boolean(), (a, b, other, cancels) => {
      const c = cancels ? -(a * b) : other;
      return Object.is(fusedDouble(a, b, c), fusedExactly(a, b, c, "rn"));
    });
    fc.assert(property, runs);
  });

  it("brackets the nearest result between those rounded down and up", () => {
    for (const operation of [add, multiply, divide, (f, a, _b, mode) => squareRoot(f, a, mode)]) {
      const property = fc.property(doubles, doubles, (a, b) => {
        const [down, nearest, up] = ["rm", "rn", "rp"].map((mode) => operation(F64, a, b, mode));
        if (Number.isNaN(nearest)) return Number.isNaN(down) && Number.isNaN(up);
        return (nearest === down || nearest === up) && (down === up || nextDouble(down, 1) === up);
      });
      fc.assert(property, runs);
    }
  });

  it("does not round a single-precision sum twice", () => {
    const [a, b] = [1 + 2 ** -12, 1 + 2 ** -12];
    expect(fusedMultiplyAdd(F32, a, b, 2 ** -80, "rn")).toBe(1 + 2 ** -11 + 2 ** -23);
    expect(fusedMultiplyAdd(F32, a, b, 0, "rn")).toBe(1 + 2 ** -11);
  });

  it("rounds 64-bit integers once", () => {
    expect(roundExact(F32, [2n ** 60n + 2n ** 36n + 1n, 0], "rn")).toBe(2 ** 60 + 2 ** 37);
    expect(roundExact(F32, [2n ** 60n + 2n ** 36n, 0], "rn")).toBe(2 ** 60);
  });
});
