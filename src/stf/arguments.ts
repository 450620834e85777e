/** Checks a task's arguments and works out which elements it touches where. */
import { type DeviceArray, type TypedArray, type TypedScalar, UsageError } from "../index.ts";
import { Access, LogicalData, type Owner, reads, reduces, Token, writes } from "./data.ts";
import type { Footprint } from "./history.ts";
import { append, type Intervals, interval, NONE, union } from "./intervals.ts";
import { type Part, type Partition, partOf } from "./partition.ts";
import { product } from "./shape.ts";

export type Scalar = number | bigint | boolean | TypedScalar;

/** A WGSL or JavaScript body knows these by name, and a CUDA kernel by position. Tokens reach no body. */
export type TaskArguments = Readonly<Record<string, Access | Scalar>>;

/** The arguments as a function on the host sees them. */
export type HostValues<A> = { readonly [Name in keyof A]: A[Name] extends Access<infer T> ? T : A[Name] };

/** The arguments as the body of `task` sees them. */
export type DeviceValues<A> = {
  readonly [Name in keyof A]: A[Name] extends Access<infer T>
    ? T extends TypedArray
      ? DeviceArray<T>
      : undefined
    : A[Name];
};

export interface DataParameter {
  readonly name: string;
  readonly access: Access;
  readonly data: LogicalData;
}

export interface ScalarParameter {
  readonly name: string;
  readonly value: Scalar;
}

export type Parameter = DataParameter | ScalarParameter;

export const isData = (parameter: Parameter): parameter is DataParameter => "data" in parameter;

export interface Signature {
  /** What the body is given, in order. */
  readonly parameters: readonly Parameter[];
  /** The parameters that are data, reduced or not. */
  readonly data: readonly DataParameter[];
  readonly reductions: readonly DataParameter[];
  readonly tokens: readonly Access<undefined>[];
  /** Of data and tokens. */
  readonly accesses: readonly Access[];
}

const isNumeric = (value: unknown): value is number | bigint => typeof value === "number" || typeof value === "bigint";

/** A typed scalar is copied, since the task may run after the caller has changed it. */
function scalarOf(name: string, value: unknown): Scalar {
  if (isNumeric(value) || typeof value === "boolean") return value;
  if (value instanceof LogicalData || value instanceof Token) {
    throw new UsageError(`argument ${name} must say how it is used, as in ${name}.read() or ${name}.readWrite()`);
  }
  const isRecord = typeof value === "object" && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
  const fields = isRecord ? Object.values(value) : [];
  if (fields.length === 1 && isNumeric(fields[0])) return { ...(value as TypedScalar) };
  throw new UsageError(`argument ${name} is neither a number nor an access to logical data`);
}

export function checkUsable(access: Access, owner: Owner): void {
  const { of } = access;
  if (of.owner !== owner) throw new UsageError(`${of.label} belongs to another task context`);
  if (of instanceof Token) return;
  if (!owner.has(of)) throw new UsageError(`${of.label} was used after it was released`);
  if (reads(access) && !of.hasContents) throw new UsageError(`${of.label} is read before any task has written it`);
}

export function signatureOf(given: TaskArguments, owner: Owner): Signature {
  if (typeof given !== "object" || given === null || Array.isArray(given) || given instanceof Access) {
    throw new UsageError("a task's arguments are an object, such as { a: 2, x: x.read() }");
  }
  const parameters: Parameter[] = [];
  const data: DataParameter[] = [];
  const tokens: Access<undefined>[] = [];
  const accesses: Access[] = [];
  for (const name of Object.keys(given)) {
    const value = given[name];
    if (!(value instanceof Access)) {
      parameters.push({ name, value: scalarOf(name, value) });
      continue;
    }
    checkUsable(value, owner);
    accesses.push(value);
    if (value.of instanceof Token) {
      tokens.push(value as Access<undefined>);
      continue;
    }
    const parameter = { name, access: value, data: value.of };
    parameters.push(parameter);
    data.push(parameter);
  }
  const reductions = data.filter(({ access }) => reduces(access));
  const shared = reductions.find((reduced) => data.some((other) => other !== reduced && other.data === reduced.data));
  if (shared) throw new UsageError(`${shared.data.label} is reduced into, so the task can use it in no other way`);
  return { parameters, data, reductions, tokens, accesses };
}

/** The arguments by name, as a function is given them. */
export function valuesOf<Values>({ parameters }: Signature, arrayOf: (data: LogicalData) => unknown): Values {
  const entries = parameters.map((each) => [each.name, isData(each) ? arrayOf(each.data) : each.value]);
  return Object.fromEntries(entries) as Values;
}

/** One of the devices that share a task. The host, and a device on its own, are member 0 of 1. */
export interface Member {
  readonly index: number;
  readonly count: number;
  readonly partition: Partition;
}

export const ALONE: Member = { index: 0, count: 1, partition: "blocked" };

export const rowsOf = ({ index, count, partition }: Member, rows: number): Part =>
  partOf(count === 1 ? "blocked" : partition, rows, index, count);

/** Whether each device of a grid has only some rows. */
export const isPartitioned = (access: Access): boolean =>
  !reduces(access) && (writes(access) || access.halo !== undefined);

function elementsOf({ shape: [rows, ...others] }: LogicalData, member: Member, halo: number): Intervals {
  const { first, tile, stride } = rowsOf(member, rows);
  const rowLength = product(others);
  const bounds: number[] = [];
  for (let row = first; row < rows; row += stride) {
    append(bounds, Math.max(0, row - halo) * rowLength, Math.min(rows, row + tile + halo) * rowLength);
  }
  return bounds;
}

function footprintOf({ access, data }: DataParameter, member: Member): Footprint {
  // The first device finishes reductions.
  const whole = reduces(access) && member.index > 0 ? NONE : interval(0, data.length);
  const within = (halo = 0): Intervals =>
    member.count > 1 && isPartitioned(access) ? elementsOf(data, member, halo) : whole;
  return { reads: reads(access) ? within(access.halo) : NONE, writes: writes(access) ? within() : NONE };
}

/** A token behaves as one element. */
export const tokenFootprint = (access: Access): Footprint => ({
  reads: interval(0, Number(reads(access))),
  writes: interval(0, Number(writes(access))),
});

/** A datum that is named twice has one footprint. */
export function footprintsOf({ data }: Signature, member: Member): Map<LogicalData, Footprint> {
  const footprints = new Map<LogicalData, Footprint>();
  for (const parameter of data) {
    const own = footprintOf(parameter, member);
    const other = footprints.get(parameter.data);
    footprints.set(
      parameter.data,
      other ? { reads: union(own.reads, other.reads), writes: union(own.writes, other.writes) } : own,
    );
  }
  return footprints;
}
