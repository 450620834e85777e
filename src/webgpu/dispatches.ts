/** Cuts a CUDA grid into WebGPU dispatches. `ShaderWord` says how a shader finds its block in one. */
import type { Dim3 } from "../ptx/types.ts";
import { MAX_WORKGROUPS } from "./flags.ts";

export interface Dispatch {
  readonly firstBlock: Dim3;
  readonly size: Dim3;
  /** The dispatch's y continues a row of the grid. */
  readonly isFolded: boolean;
}

export const ORIGIN: Dim3 = [0, 0, 0];

export const volumeOf = ([x, y, z]: Dim3): number => x * y * z;

/** The most of a row's `length` blocks that one dispatch covers exactly: all, where the length factors. */
function fold(length: number): [width: number, height: number] {
  if (length <= MAX_WORKGROUPS) return [length, 1];
  for (let height = Math.ceil(length / MAX_WORKGROUPS); height * height <= length; height++) {
    if (length % height === 0) return [length / height, height];
  }
  return [MAX_WORKGROUPS, Math.floor(length / MAX_WORKGROUPS)];
}

/** The whole grid, in as few dispatches as it takes. */
export function wholeGrid(grid: Dim3): Dispatch[] {
  const [length, rows, slices] = grid;
  const folds = length > MAX_WORKGROUPS ? blockRange([length, 1, 1], 0, length, Infinity) : [];
  const columns = Math.ceil(length / MAX_WORKGROUPS);
  if (folds.length === 0 || columns <= folds.length * rows) {
    return Array.from({ length: columns }, (_, column) => {
      const x = column * MAX_WORKGROUPS;
      return { firstBlock: [x, 0, 0], size: [Math.min(MAX_WORKGROUPS, length - x), rows, slices], isFolded: false };
    });
  }
  return Array.from({ length: rows }, (_, y) =>
    folds.map(
      ({ firstBlock, size, isFolded }): Dispatch => ({
        firstBlock: [firstBlock[0], y, 0],
        size: [size[0], size[1], slices],
        isFolded,
      }),
    ),
  ).flat();
}

/** Blocks `first` up to `end` in their linear order, with at most `limit` in a dispatch. */
export function blockRange([length, rows]: Dim3, first: number, end: number, limit: number): Dispatch[] {
  const dispatches: Dispatch[] = [];
  for (let block = first; block < end; ) {
    const firstBlock: Dim3 = [block % length, Math.floor(block / length) % rows, Math.floor(block / (length * rows))];
    const [x, y] = firstBlock;
    const count = Math.min(end - block, limit);
    const takesRows = x === 0 && count >= length && length <= MAX_WORKGROUPS;
    let size: Dim3;
    if (!takesRows) size = [...fold(Math.min(count, length - x)), 1];
    else if (y === 0 && count >= length * rows) size = [length, rows, Math.floor(count / (length * rows))];
    else size = [length, Math.min(rows - y, Math.floor(count / length)), 1];
    dispatches.push({ firstBlock, size, isFolded: !takesRows && size[1] > 1 });
    block += volumeOf(size);
  }
  return dispatches;
}

/** The `@workgroup_size` of the runtime's own shaders: the most that compatibility mode promises. */
const ITEMS_PER_WORKGROUP = 128;

/** The dispatch for one of the runtime's own shaders, which take an item an invocation in rows of workgroups. */
export function sizeForItems(items: number): Dim3 {
  const groups = Math.ceil(items / ITEMS_PER_WORKGROUP);
  const rows = Math.ceil(groups / MAX_WORKGROUPS);
  return [Math.ceil(groups / rows), rows, 1];
}
