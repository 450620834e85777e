/**
 * Computes a run of matrix products on the device's matrix units. WGSL hides which lane holds what of a subgroup matrix,
 * so the factors go in, and the results come out, through a stage in workgroup memory.
 */
import type { Compilation } from "../../compilation.ts";
import type { Builder } from "../../ir/builder.ts";
import type { UnitStep } from "../../ir/callee.ts";
import { accumulatorTiles, elementsPerRegister, type MatrixProduct, range } from "../../ir/fragments.ts";
import { unitProducts, unitResults } from "../../ir/generated.ts";
import type { Value } from "../../ir/ir.ts";
import { createRegion, type MemoryArray, plainArray } from "../../ir/regions.ts";
import type { Schedule } from "../../ir/schedule.ts";
import type { MatrixUnit } from "../../target.ts";
import { RESERVED_WORKGROUP_BYTES } from "../memory/plan-exchange.ts";
import { type Chain, type Factor, type Need, type Product, registersAt } from "./runs.ts";

const WARP = 32;
/** In words a lane. The least holds a product of 16 by 16 by 16, and more than the most would keep other blocks out. */
const [LEAST_ROOM, MOST_ROOM] = [8, 32];

/** The stage, if the device has matrix units and the block leaves room for it. */
export function planStage(compilation: Compilation, { kind }: Schedule): MemoryArray | undefined {
  const { target, threads, threadsPerInvocation, regions, overflows } = compilation;
  // Elsewhere a subgroup may hold lanes of several warps.
  const subgroupsFit = (kind === "subgroups" || target.software) && threads % WARP === 0 && threadsPerInvocation === 1;
  if (!target.matrixUnits?.length || !subgroupsFit || overflows.workgroupMemory) return undefined;
  const freeBytes = target.maxWorkgroupBytes - RESERVED_WORKGROUP_BYTES - regions.shared.bytes;
  const room = Math.min(Math.floor((kind === "exchange" ? freeBytes / 2 : freeBytes) / (4 * threads)), MOST_ROOM);
  return room < LEAST_ROOM
    ? undefined
    : plainArray(createRegion("system", "matrix_stage", 4 * room * threads), "workgroup");
}

/** The largest unit whose tiles are made of whole tiles of the fragments, and fit the stage. */
export function chooseUnit(units: readonly MatrixUnit[], { shape, a, b }: MatrixProduct): MatrixUnit | undefined {
  const depth = 4 * elementsPerRegister(a);
  const divides = (part: number, whole: number, grain: number): boolean => whole % part === 0 && part % grain === 0;
  const suits = ({ type, m, n, k }: MatrixUnit): boolean =>
    type === a &&
    type === b &&
    divides(m, Math.max(shape.m, shape.n), 8) &&
    divides(n, Math.min(shape.m, shape.n), 8) &&
    divides(k, shape.k, depth) &&
    Math.max((((m + n) / 8) * k) / depth, (m * n) / WARP) <= LEAST_ROOM;
  return units.filter(suits).sort((x, y) => y.m * y.n * y.k - x.m * x.n * x.k)[0];
}

/** One product of the unit. Each operand lists its registers by tile: across, then along. */
interface Step {
  readonly sum: number;
  readonly starts: boolean;
  readonly operands: readonly (readonly Value[])[];
}

const keyOf = (registers: readonly Value[]): string => registers.map(({ id }) => id).join();

export class UnitProducts {
  readonly #b: Builder;
  readonly #stage: MemoryArray;
  readonly #unit: MatrixUnit;
  readonly #run: readonly Chain[];
  readonly #room: number;
  readonly #lane: Value;
  readonly #warp: Value;
  /** The first word of the warp's part of the stage. */
  readonly #base: Value;
  /** How many of the fragments' tiles lie along a line of the unit's. */
  readonly #depth: number;
  /** Where each of the unit's results lies in a product's, in tiles. */
  readonly #corners: readonly (readonly [line: number, column: number])[];

  constructor(b: Builder, threads: number, stage: MemoryArray, unit: MatrixUnit, run: readonly Chain[]) {
    const thread = b.graph.threadIndex(threads);
    this.#b = b;
    this.#stage = stage;
    this.#unit = unit;
    this.#run = run;
    this.#room = stage.bytes / 4 / threads;
    this.#lane = b.and(thread, 31);
    this.#warp = b.shr(thread, 5);
    this.#base = b.mul(this.#warp, WARP * this.#room);
    this.#depth = unit.k / 4 / elementsPerRegister(unit.type);
    this.#corners = accumulatorTiles(run[0][0].form.shape).filter(
      ([line, column]) => (8 * line) % unit.m === 0 && (8 * column) % unit.n === 0,
    );
  }

  /** Gives the result of each chain. */
  build(need: Need): Value[] {
    const b = this.#b;
    const steps = this.#steps();
    while (steps.length > 0) this.#multiply(steps, need);
    const terms = this.#collect();
    return this.#run.map(([{ addends, form }], chain) => {
      need(addends);
      const add = (x: Value, y: Value): Value =>
        form.d === "s32" ? b.add(x, y) : b.asBits(b.binary("fadd", b.asFloat(x), b.asFloat(y)));
      const own = accumulatorTiles(form.shape).flatMap((tile) => terms.get([chain, ...tile].join()) as Value[]);
      return b.join(own.map((term, at) => add(term, addends[at])));
    });
  }

  /** The first word of one of the warp's cells. Shown its bound, drivers drop the clamps of the accesses near it. */
  #place(cell: Value, words: number): Value {
    const b = this.#b;
    const index = b.add(b.mul(this.#warp, (WARP * this.#room) / words), cell);
    return b.mul(b.call("bound_index", index, index.max), words);
  }

  #steps(): Step[] {
    const { m, n, k } = this.#unit;
    const operand = (factor: Factor, first: number, lines: number, slice: number): Value[] =>
      range(lines / 8).flatMap((across) =>
        range(this.#depth).map((along) => registersAt(factor, slice * this.#depth + along)[first + across]),
      );
    const stepsOf = ({ form, lines, columns }: Product, chain: number, layer: number): Step[] =>
      range(form.shape.k / k).flatMap((slice) =>
        this.#corners.map(([line, column], corner) => ({
          sum: chain * this.#corners.length + corner,
          starts: layer === 0 && slice === 0,
          operands: [operand(lines, line, m, slice), operand(columns, column, n, slice)],
        })),
      );
    return range(Math.max(...this.#run.map((chain) => chain.length))).flatMap((layer) =>
      this.#run.flatMap(({ [layer]: product }, chain) => (product ? stepsOf(product, chain, layer) : [])),
    );
  }

  /** Takes as many of the steps as the stage has room for. Both factors list the terms of a sum in the same new order. */
  #multiply(steps: Step[], need: Need): void {
    const b = this.#b;
    const offsets = new Map<string, number>();
    const taken: UnitStep[] = [];
    let used = 0;
    const first = this.#place(this.#lane, this.#depth);
    const put = (registers: readonly Value[]): number => {
      if (!offsets.has(keyOf(registers))) {
        need(registers);
        offsets.set(keyOf(registers), WARP * used);
        for (const [at, register] of registers.entries()) {
          const along = at % this.#depth;
          const index = b.add(first, WARP * (used + at - along) + along);
          b.emit("writeElement", "void", [index, register], { array: this.#stage, component: false });
        }
        used += registers.length;
      }
      return offsets.get(keyOf(registers)) as number;
    };
    const fits = ({ operands }: Step): boolean =>
      used + operands.filter((each) => !offsets.has(keyOf(each))).flat().length <= this.#room;
    while (steps.length > 0 && fits(steps[0])) {
      const { sum, starts, operands } = steps.shift() as Step;
      const [left, right] = operands.map(put);
      taken.push({ sum, starts, left, right });
    }
    b.perform("exchangeBarrier");
    b.call(unitProducts(b.graph.valueCount, this.#stage, this.#unit, taken), this.#base);
    b.perform("exchangeBarrier");
  }

  /** The lane's two elements of each tile of each chain's sums. */
  #collect(): Map<string, Value[]> {
    const b = this.#b;
    const { m, n } = this.#unit;
    const first = this.#place(b.add(b.mul(b.shr(this.#lane, 2), n / 2), b.and(this.#lane, 3)), 2);
    const read = (offset: number): Value =>
      b.emit("readElement", "u32", [b.add(first, offset)], { array: this.#stage, component: false });
    const terms = new Map<string, Value[]>();
    const waiting = range(this.#run.length * this.#corners.length);
    while (waiting.length > 0) {
      const sums = waiting.splice(0, Math.floor((WARP * this.#room) / (m * n)));
      b.call(unitResults(b.graph.valueCount, this.#stage, this.#unit, sums), this.#base);
      b.perform("exchangeBarrier");
      for (const [at, sum] of sums.entries()) {
        const [chain, [line, column]] = [
          Math.floor(sum / this.#corners.length),
          this.#corners[sum % this.#corners.length],
        ];
        for (const down of range(m / 8)) {
          for (const across of range(n / 8)) {
            const offset = (at * m + 8 * down) * n + 8 * across;
            terms.set([chain, line + down, column + across].join(), [read(offset), read(offset + 1)]);
          }
        }
      }
      b.perform("exchangeBarrier");
    }
    return terms;
  }
}
