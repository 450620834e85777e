/** The launches of include/warploom/algorithms/scan.cuh, in which each block has a tile of the items. */
import type { KernelArgument, Struct } from "../runtime/arguments.ts";
import type { Kernel } from "../runtime/kernel.ts";
import type { DeviceArray } from "../runtime/memory.ts";
import type { Call } from "./call.ts";

/** `Tile<T>::kSize`, by the bytes of `T`. */
const TILE_ITEMS: Readonly<Record<number, number>> = { 4: 3328, 8: 1280, 16: 832 };
const QUAD_TILE_ITEMS = 5120;

/** Items of one size, as tiles. */
export class Tiles {
  readonly count: number;
  /** How many of the first tiles are those of quads.cuh. */
  readonly ofQuads: number;

  constructor(
    private readonly call: Call,
    readonly items: number,
    private readonly itemBytes: number,
    allowsQuads = false,
  ) {
    // Short arrays do without, which spares them a second set of kernels.
    this.ofQuads = allowsQuads && items >= 4 * QUAD_TILE_ITEMS ? Math.floor(items / QUAD_TILE_ITEMS) : 0;
    this.count = this.ofQuads + Math.ceil((items - this.ofQuads * QUAD_TILE_ITEMS) / TILE_ITEMS[itemBytes]);
  }

  /** The `Start` of the other tiles. */
  get start(): Struct {
    return { struct: [{ u32: this.ofQuads * QUAD_TILE_ITEMS }, { u32: this.ofQuads }] };
  }

  /** Launches a block for each tile that is not of quads, or for each of `blocks`. */
  launch(kernel: Kernel, args: readonly KernelArgument[], blocks = this.count - this.ofQuads): void {
    if (blocks > 0) this.call.launch(kernel, { grid: blocks, block: kernel.maxBlockThreads }, args);
  }

  /** Memory for the total of each tile, and those totals as the items of the next level. */
  totals(): [DeviceArray, Tiles] {
    const { call, count, itemBytes } = this;
    return [call.scratch(Uint8Array, count * itemBytes), new Tiles(call, count, itemBytes)];
  }
}

/** The two kernels of a scan, each given its tiles and their totals. */
export interface ScanSteps {
  /** Writes each tile's total. */
  reduce(tiles: Tiles, totals: DeviceArray): void;
  /** Scans each tile, given the total through each. */
  scan(tiles: Tiles, carries: DeviceArray): void;
}

/** `stepsFor` gives the steps that scan a level of totals in place. */
export function planScan(tiles: Tiles, steps: ScanSteps, stepsFor: (level: DeviceArray) => ScanSteps): void {
  if (tiles.count === 0) return;
  const [totals, above] = tiles.totals();
  if (tiles.count > 1) {
    steps.reduce(tiles, totals);
    planScan(above, stepsFor(totals), stepsFor);
  }
  steps.scan(tiles, totals);
}
