/**
 * Where a warp keeps the elements of a matrix.
 *
 * Every fragment is made of tiles of eight lines. Lanes 4g to 4g + 3 share line g of a tile, in order. A line is a row
 * of A or a column of B, and each of its lanes holds one register of it; in an accumulator each holds two elements.
 */

/** A tile's place, in tiles: across the lines, and along them. */
export type Tile = readonly [across: number, along: number];

export interface Shape {
  readonly m: number;
  readonly n: number;
  readonly k: number;
}

export const elementBits = {
  b1: 1,
  s4: 4,
  u4: 4,
  s8: 8,
  u8: 8,
  e4m3: 8,
  e5m2: 8,
  f16: 16,
  bf16: 16,
  tf32: 32,
  f32: 32,
  s32: 32,
  f64: 64,
} as const;

export type ElementType = keyof typeof elementBits;
export type FactorType = Exclude<ElementType, "f32" | "s32">;

/** D = A B + C, over the registers of a warp. */
export interface MatrixProduct {
  readonly shape: Shape;
  readonly a: FactorType;
  readonly b: FactorType;
  readonly c: ElementType;
  readonly d: ElementType;
  /** How many words of A, and of B, each lane gives. Those of C follow. */
  readonly factorWords: readonly [a: number, b: number];
  /** Single bits are multiplied by exclusive or, rather than by `and`. */
  readonly xor: boolean;
  readonly saturates: boolean;
  readonly rounding: number;
  /** Set for `m8n8k4` of halves, in which each pair of quads has a product of its own. */
  readonly quads?: { readonly aInRows: boolean; readonly bInColumns: boolean };
}

/** Products that are computed together keep their sums in registers. Tuned kernels have up to this many a lane. */
export const MAX_RUN_SUMS = 128;

export const elementsPerRegister = (type: ElementType): number => Math.ceil(32 / elementBits[type]);

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** The hardware's own products are at most 16 by 8, so it turns a wide one on its side: B's lines are the result's. */
export const isTurned = ({ m, n }: Shape): boolean => n > m;

/** Tiles in register order: bands of `band` tiles across, each walked across first and then along. */
function tiles(across: number, along: number, band: number): Tile[] {
  const width = Math.min(band, across);
  return range(across * along).map((at) => [
    Math.floor(at / (width * along)) * width + (at % width),
    Math.floor(at / width) % along,
  ]);
}

export function factorTiles(shape: Shape, matrix: "a" | "b", type: ElementType): Tile[] {
  const leads = (matrix === "a") !== isTurned(shape);
  return tiles((matrix === "a" ? shape.m : shape.n) / 8, shape.k / 4 / elementsPerRegister(type), leads ? 2 : 1);
}

export const accumulatorTiles = ({ m, n }: Shape): Tile[] => tiles(Math.max(m, n) / 8, Math.min(m, n) / 8, 2);
