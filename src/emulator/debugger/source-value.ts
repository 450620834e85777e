import type { IntegerType, SourceType } from "../../ptx/debug-info/source-types.ts";
import { shortestSingle } from "../../ptx/float-text.ts";
import type { StateSpace } from "../../ptx/types.ts";
import { checkInteger } from "../../runtime/checks.ts";
import { hex } from "../machine/lanes.ts";
import {
  type Datum,
  isScalar,
  type MemoryView,
  memberOf,
  partOf,
  pointee,
  referent,
  scalarOf,
  type Unavailable,
} from "./datum.ts";

/** The text of a struct or an array shows this many parts in all, and this many of any one. */
const MOST_PARTS = 80;
const MOST_SIBLINGS = 32;

function countOf(type: SourceType): number {
  if (type.kind === "pointer") return type.target.kind === "opaque" ? 0 : 1;
  return type.kind === "struct" ? type.members.length : type.kind === "array" ? type.length : 0;
}

function childOf(datum: Datum, index: number, memory: MemoryView): [name: string, datum: Datum] {
  const { type } = datum;
  if (type.kind === "struct") return [type.members[index].name, memberOf(datum, type.members[index])];
  if (type.kind === "array")
    return [`[${index}]`, partOf(datum, type.element, BigInt(index) * BigInt(type.element.size))];
  return ["*", type.kind === "pointer" ? pointee(datum, type.target, memory) : datum];
}

function integerText({ name, size, enumerators }: IntegerType, value: bigint): string {
  const enumerator = [...(enumerators ?? [])].find(([, each]) => BigInt.asUintN(8 * size, each - value) === 0n);
  if (enumerator) return enumerator[0];
  const isPrintable = /^(?:const )?char$/.test(name) && value >= 32n && value < 127n;
  return isPrintable ? `${value} '${String.fromCharCode(Number(value))}'` : `${value}`;
}

function scalarText(datum: Datum, memory: MemoryView): string {
  const { type } = datum;
  const value = scalarOf(datum, memory);
  if (typeof value === "string") return `<${value}>`;
  if (typeof value === "number")
    return Object.is(value, -0) ? "-0" : `${type.size === 8 ? value : shortestSingle(value)}`;
  if (type.kind === "integer") return integerText(type, value);
  if (type.kind === "bool") return `${value !== 0n}`;
  const place = memory.locate(value);
  return value === 0n ? "nullptr" : place ? `${hex(value)} <${place.label}>` : hex(value);
}

function textOf(datum: Datum, memory: MemoryView, budget = { parts: MOST_PARTS }): string {
  const { type, at } = datum;
  if (isScalar(type)) return scalarText(datum, memory);
  if (typeof at === "string") return `<${at}>`;
  if (type.kind === "opaque") return `<${type.name}>`;
  const parts: string[] = [];
  while (parts.length < Math.min(countOf(type), MOST_SIBLINGS) && budget.parts-- > 0) {
    const [name, child] = childOf(datum, parts.length, memory);
    const text = textOf(referent(child, memory), memory, budget);
    parts.push(type.kind === "struct" && name ? `${name} = ${text}` : text);
  }
  return `{${(parts.length < countOf(type) ? [...parts, "..."] : parts).join(", ")}}`;
}

/** A variable, a part of one, or the result of an expression. Ask for its children before the launch resumes. */
export class SourceValue {
  readonly name: string;
  /** As the source spells it, such as `const float *`. */
  readonly type: string;
  /** Such as `1.5`, `{x = 1, y = 2}` or `<optimised out>`. A long array is cut short. */
  readonly text: string;
  /** Of a number, a boolean, an enum or a pointer. Integers of 64 bits or more, and pointers, are bigints. */
  readonly value: number | bigint | boolean | undefined;
  /** Why it has no value to show, if it has none. */
  readonly unavailable: Unavailable | undefined;
  /** The code reads this value no more, so nvcc may have deleted a later assignment without saying so. */
  readonly isLastKnown: boolean;
  /** Where it lies, unless it is in a register or was computed. */
  readonly memory: { readonly space: StateSpace; readonly address: bigint; readonly size: number } | undefined;
  /** The members of a struct, the elements of an array, or the one thing that a pointer points to. */
  readonly childCount: number;
  readonly #datum: Datum;
  readonly #view: MemoryView;

  /** @internal */
  constructor(name: string, named: Datum, view: MemoryView, isLastKnown = false) {
    const datum = referent(named, view);
    const { type, at } = datum;
    const address = typeof at === "object" && "address" in at ? at.address : undefined;
    const place = address === undefined ? undefined : view.locate(address);
    const whole = typeof at === "string" ? at : address !== undefined && !place ? "unreadable" : undefined;
    const scalar = isScalar(type) ? scalarOf(datum, view) : whole;
    this.name = name;
    this.type = named.type.name;
    this.unavailable = typeof scalar === "string" ? scalar : undefined;
    this.isLastKnown = isLastKnown && !this.unavailable;
    this.text = this.unavailable ? `<${this.unavailable}>` : textOf(datum, view);
    if (scalar === undefined || typeof scalar === "string") this.value = undefined;
    else this.value = type.kind === "bool" ? scalar !== 0n : type.size < 8 ? Number(scalar) : scalar;
    this.memory = place && { space: place.space, address: place.address, size: type.size };
    this.childCount = this.unavailable || (type.kind === "pointer" && scalar === 0n) ? 0 : countOf(type);
    this.#datum = datum;
    this.#view = view;
  }

  children(start = 0, count = 100): SourceValue[] {
    const length = Math.min(checkInteger("count", count, 0), this.childCount - checkInteger("start", start, 0));
    return Array.from(
      { length },
      (_, index) => new SourceValue(...childOf(this.#datum, start + index, this.#view), this.#view, this.isLastKnown),
    );
  }
}
