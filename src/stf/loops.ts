/** The iteration space of a `parallelFor`: how devices share it, and how the host runs it. */
import { type TypedArray, UsageError } from "../index.ts";
import { isPartitioned, type Member, rowsOf, type Signature } from "./arguments.ts";
import { limitsOf, type PlaceLimits } from "./mapping.ts";
import { countBelow } from "./partition.ts";
import type { Grid } from "./places.ts";
import { bytesOf } from "./plain-data.ts";
import { type Domain, product, toThreeAxes } from "./shape.ts";

type LoopFields = Readonly<Record<string, number> & { count: number }>;

export class Loop {
  readonly axes: number;
  readonly devices: number;
  readonly limits: PlaceLimits;
  readonly #fields: LoopFields[] = [];
  readonly #origin: readonly number[];
  readonly #extents: readonly number[];
  /** The rows that devices divide: those of the partitioned data, or else the loop's own. */
  readonly #rows: { readonly origin: number; readonly count: number };

  constructor({ origin, extents }: Domain, signature: Signature, place: Grid) {
    this.axes = extents.length;
    this.devices = place.devices.length;
    this.limits = limitsOf(place, false);
    this.#origin = toThreeAxes(origin, 0);
    this.#extents = toThreeAxes(extents, 1);
    const partitioned = this.devices > 1 ? signature.data.filter(({ access }) => isPartitioned(access)) : [];
    const rows = partitioned[0]?.data.shape[0];
    this.#rows = rows === undefined ? { origin: origin[0], count: extents[0] } : { origin: 0, count: rows };
    for (const { name, data } of partitioned) {
      if (data.shape[0] === rows && origin[0] >= 0 && origin[0] + extents[0] <= rows) continue;
      throw new UsageError(
        `on a grid, index i runs where row i of the partitioned data lies; but i goes from ${origin[0]} to ${origin[0] + extents[0]}, ${partitioned[0].name} has ${rows} rows and ${name} has ${data.shape[0]}`,
      );
    }
  }

  /** The fields of the shader's and the header's `loop`, in order. */
  fieldsFor(member: Member): LoopFields {
    this.#fields[member.index] ??= this.#divide(member);
    return this.#fields[member.index];
  }

  #divide(member: Member): LoopFields {
    const [rowCount, extentJ, extentK] = this.#extents;
    const part = rowsOf(member, this.#rows.count);
    const begin = this.#origin[0] - this.#rows.origin;
    const skipped = countBelow(part, begin);
    return {
      count: (countBelow(part, begin + rowCount) - skipped) * extentJ * extentK,
      originI: this.#rows.origin + part.first,
      originJ: this.#origin[1],
      originK: this.#origin[2],
      extentJ,
      extentK,
      skipped,
      tile: part.tile,
      stride: part.stride,
    };
  }

  /** For a kernel whose threads stride through the loop: enough to fill a device, and the same on each. */
  stridingWorkgroups(invocations: number): number {
    const needed = Math.ceil(product(this.#extents) / this.devices / invocations);
    return Math.max(1, Math.min(needed, this.limits.workgroups));
  }
}

export function runOnHost<Values>(
  { origin, extents }: Domain,
  signature: Signature,
  values: Values,
  body: (values: Values, i: number, j: number, k: number) => unknown,
): void {
  for (const { name, access } of signature.reductions) {
    const result = (values as Record<string, TypedArray>)[name];
    if (access.mode === "reduce" && access.reduction) bytesOf(result).set(bytesOf(access.reduction.identity));
  }
  const [beginI, beginJ, beginK] = toThreeAxes(origin, 0);
  const [rows, columns, depth] = toThreeAxes(extents, 1);
  for (let i = beginI; i < beginI + rows; i++) {
    for (let j = beginJ; j < beginJ + columns; j++) {
      for (let k = beginK; k < beginK + depth; k++) {
        if (!(body(values, i, j, k) instanceof Promise)) continue;
        throw new UsageError("the body of parallelFor must not be async; host() may be");
      }
    }
  }
}
