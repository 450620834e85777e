/** Binary floating-point formats on bit patterns, and operands that reach their corners. */
export interface Format {
  readonly exponentBits: number;
  readonly fractionBits: number;
  readonly bias: number;
  readonly sign: bigint;
  readonly leastNormal: bigint;
  readonly one: bigint;
  readonly infinity: bigint;
}

function format(exponentBits: number, fractionBits: number): Format {
  const leastNormal = 1n << BigInt(fractionBits);
  const sign = leastNormal << BigInt(exponentBits);
  const bias = 2 ** (exponentBits - 1) - 1;
  return {
    exponentBits,
    fractionBits,
    bias,
    sign,
    leastNormal,
    one: BigInt(bias) * leastNormal,
    infinity: sign - leastNormal,
  };
}

export const [F16, BF16, F32, F64] = [format(5, 10), format(8, 7), format(8, 23), format(11, 52)];

export const isNan = (f: Format, x: bigint): boolean => x % f.sign > f.infinity;

/** Seeded, so that a recording made on one machine fits the operands made on another. */
export class Random {
  #state: bigint;

  constructor(seed: number) {
    this.#state = BigInt(seed);
  }

  bits(count: number): bigint {
    this.#state = BigInt.asUintN(128, this.#state * 0xda942042e4dd58b5_2360ed051fc65da5n + 0x14057b7ef767814fn);
    return this.#state >> BigInt(128 - count);
  }

  between(low: number, high: number): number {
    return low + (Number(this.bits(32)) % (high - low + 1));
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)];
  }

  /** Any bits, or a few and then a run of zeros or ones, which is where ties and carries are. */
  pattern(count: number): bigint {
    if (this.between(0, 2) === 0) return this.bits(count);
    const run = this.between(0, count);
    return BigInt.asUintN(count, (this.bits(count - run) << BigInt(run)) + BigInt(this.between(-1, 1)));
  }

  integer(width: number): bigint {
    const size = this.pattern(this.pick([width, this.between(1, width)]));
    return BigInt.asUintN(width, this.pick([size, size, -size]));
  }

  /** Mostly near one, or near a limit of this or another type. */
  float(f: Format): bigint {
    const centre = this.pick([0, 0, 0, 0, 0, 8, 15, 23, 31, 52, 63, 127, f.bias, -8, -15, -24, -126, -149, -f.bias]);
    const power = this.between(0, 7) === 0 ? this.between(-f.bias, f.bias) : centre + this.between(-3, 2);
    const field = BigInt(Math.min(Math.max(power + f.bias, 0), 2 * f.bias));
    const fraction = this.pattern(f.fractionBits) >> BigInt(field === 0n ? this.between(0, f.fractionBits) : 0);
    return (this.bits(1) * f.sign) | (field * f.leastNormal) | fraction;
  }
}

/** Zero, the limits of denormal and normal numbers, the neighbours of one, infinity, and two NaNs, of either sign. */
export function floatEdges({ sign, leastNormal, one, infinity }: Format): bigint[] {
  const sizes = [0n, 1n, leastNormal - 1n, leastNormal, one - 1n, one, one + 1n, infinity - 1n, infinity];
  return [...sizes, infinity + 1n, infinity + leastNormal / 2n + 2n].flatMap((size) => [size, size | sign]);
}

export function integerEdges(width: number): bigint[] {
  const [top, half] = [1n << BigInt(width - 1), 1n << BigInt(width / 2)];
  const numbers = [0, 1, 2, 7, 31, 32, 33, 63, 64, 255, 256, 257, -1, -2, -32].map(BigInt);
  return [...numbers, top - 1n, top, top + 1n, half - 1n, half, half / 2n, -half].map((n) => BigInt.asUintN(width, n));
}
