/** Chooses how a matrix product is shared out among blocks. */

/** A kernel of `gemm.cu`. */
export interface Tile {
  readonly kernel: string;
  /** The rows, and the columns, of the result that a block computes. */
  readonly size: number;
  readonly threads: number;
  /** It moves four elements at a time. */
  readonly needsAlignment: boolean;
  /** On a full device, against the fastest. */
  readonly speed: number;
}

/** By the bytes of an input element. */
const tiles: Readonly<Record<number, readonly Tile[]>> = {
  2: [
    { kernel: "gemm_f16_128_aligned", size: 128, threads: 256, needsAlignment: true, speed: 1 },
    { kernel: "gemm_f16_64", size: 64, threads: 128, needsAlignment: false, speed: 0.6 },
  ],
  4: [
    { kernel: "gemm_f32_128_aligned", size: 128, threads: 256, needsAlignment: true, speed: 1 },
    { kernel: "gemm_f32_128", size: 128, threads: 256, needsAlignment: false, speed: 0.68 },
    { kernel: "gemm_f32_64_aligned", size: 64, threads: 128, needsAlignment: true, speed: 0.85 },
    { kernel: "gemm_f32_64", size: 64, threads: 128, needsAlignment: false, speed: 0.6 },
  ],
  8: [{ kernel: "gemm_f64_32", size: 32, threads: 64, needsAlignment: false, speed: 0.05 }],
};

/**
 * The same tile with twice the sums in each thread, which gives the same bits. It is faster where a thread can have 255
 * registers, and would spill them elsewhere.
 */
export function withManyRegisters(tile: Tile): Tile {
  return tile.kernel === "gemm_f32_128_aligned" ? { ...tile, kernel: "gemm_f32_128_aligned_tall", threads: 128 } : tile;
}

/** A large GPU's. The device's own number is not used, so that sums are split alike, and round alike, on all devices. */
const COMPUTE_UNITS = 132;
/** A split starts where a panel of any tile would. */
const TERM_STEP = 16;
const SPLITS = [1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 64, 128, 256];
const MAX_PART_ELEMENTS = 2 ** 23;

// Costs are in the time that one unit takes for a multiply-add.
const STEP_LATENCY = 3000;
const BLOCK_OVERHEAD_TERMS = 32;
/** The host's part of it too. */
const LAUNCH_COST = 1_500_000;
const PART_ELEMENT_COST = 0.6;

export interface Product {
  readonly m: number;
  readonly n: number;
  readonly k: number;
  readonly batches: number;
}

export interface Tiling {
  readonly tile: Tile;
  /** With too few tiles to fill a device, each sum is split among this many blocks. */
  readonly splits: number;
  readonly termsPerSplit: number;
  readonly blocks: number;
}

function tilingOf({ m, n, k, batches }: Product, tile: Tile, wantedSplits: number): Tiling {
  const termsPerSplit = Math.max(1, Math.ceil(k / wantedSplits / TERM_STEP)) * TERM_STEP;
  const splits = Math.max(1, Math.ceil(k / termsPerSplit));
  return {
    tile,
    splits,
    termsPerSplit,
    blocks: Math.ceil(m / tile.size) * Math.ceil(n / tile.size) * batches * splits,
  };
}

function costOf({ m, n, batches }: Product, { tile, splits, termsPerSplit, blocks }: Tiling): number {
  const step = (Math.ceil(blocks / COMPUTE_UNITS) * tile.size ** 2) / tile.speed + STEP_LATENCY;
  const product = step * (termsPerSplit + BLOCK_OVERHEAD_TERMS);
  if (splits === 1) return product;
  const partElements = splits * batches * m * n;
  return partElements > MAX_PART_ELEMENTS ? Infinity : product + LAUNCH_COST + PART_ELEMENT_COST * partElements;
}

export function chooseTiling(product: Product, elementBytes: number, isAligned: boolean): Tiling {
  let best: Tiling | undefined;
  let leastCost = Infinity;
  for (const tile of tiles[elementBytes]) {
    if (tile.needsAlignment && !isAligned) continue;
    for (const splits of SPLITS) {
      const tiling = tilingOf(product, tile, splits);
      const cost = costOf(product, tiling);
      if (cost < leastCost) [best, leastCost] = [tiling, cost];
      if (tiling.termsPerSplit <= BLOCK_OVERHEAD_TERMS) break;
    }
  }
  return best as Tiling;
}
