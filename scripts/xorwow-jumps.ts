/**
 * Computes the table with which cuRAND's XORWOW generator skips ahead.
 *
 * A step is a linear map T of 160 bits over GF(2). By Cayley and Hamilton, T^n = r(T), where r is x^n modulo T's
 * characteristic polynomial. So a jump is 160 bits, where its matrix would be 160 times that. A polynomial is a bigint
 * whose bit i is the coefficient of x^i.
 */
const DEGREE = 160;

export const JUMPS_HEADER = "include/no-toolkit/warploom/curand/xorwow_jumps.h";

/** The lowest bit of each word that Marsaglia's five-word xorshift gives. */
function lowBits(count: number): bigint[] {
  const words = [1, 0, 0, 0, 0];
  for (let i = 0; i < count; i++) {
    const [mixed, last] = [words[i] ^ (words[i] >>> 2), words[i + 4]];
    words.push(last ^ (last << 4) ^ mixed ^ (mixed << 1));
  }
  return words.slice(5).map((word) => BigInt(word & 1));
}

/** By Berlekamp and Massey's algorithm. The period is full, so any one bit's shortest recurrence is T's own. */
function characteristicPolynomial(): bigint {
  const bits = lowBits(2 * DEGREE);
  let [connection, previous, length] = [1n, 1n, 0];
  for (let n = 0; n < bits.length; n++) {
    previous <<= 1n;
    let discrepancy = 0n;
    for (let i = 0; i <= length; i++) discrepancy ^= (connection >> BigInt(i)) & bits[n - i];
    if (discrepancy === 0n) continue;
    const corrected = connection ^ previous;
    if (2 * length <= n) [previous, length] = [connection, n + 1 - length];
    connection = corrected;
  }
  const reversed = [...connection.toString(2).padStart(DEGREE + 1, "0")].reverse();
  return BigInt(`0b${reversed.join("")}`);
}

function multiply(a: bigint, b: bigint, modulus: bigint): bigint {
  let product = 0n;
  for (const bit of b.toString(2)) {
    product <<= 1n;
    if (product >> BigInt(DEGREE)) product ^= modulus;
    if (bit === "1") product ^= a;
  }
  return product;
}

/** The jumps by d * 16^place * 2^scale steps, for each of the 16 places of a 64-bit count and each d from 1 to 15. */
function jumpsByDigit(scale: number, modulus: bigint): bigint[] {
  let unit = 2n;
  for (let i = 0; i < scale; i++) unit = multiply(unit, unit, modulus);
  const jumps: bigint[] = [];
  for (let place = 0; place < 16; place++) {
    let jump = unit;
    for (let digit = 1; digit < 16; digit++, jump = multiply(jump, unit, modulus)) jumps.push(jump);
    unit = jump;
  }
  return jumps;
}

function table(name: string, jumps: readonly bigint[]): string {
  const words = jumps.flatMap((jump) => [0n, 32n, 64n, 96n, 128n].map((shift) => BigInt.asUintN(32, jump >> shift)));
  const text = words.map((word, i) => `${i % 10 === 0 ? "\n  " : ""}0x${word.toString(16).padStart(8, "0")},`);
  return `WARPLOOM_TABLE unsigned ${name}[16 * 15 * 5] = {${text.join("")}\n};\n`;
}

export function jumpsHeader(): string {
  const modulus = characteristicPolynomial();
  return [
    "// Written by scripts/xorwow-jumps.ts, whose test says how to write it again.",
    "// Five words, the lowest first, for each hexadecimal place of a count and each digit from 1 to 15.",
    "#pragma once\n",
    table("xorwowStepJumps", jumpsByDigit(0, modulus)),
    table("xorwowSubsequenceJumps", jumpsByDigit(67, modulus)),
  ].join("\n");
}
