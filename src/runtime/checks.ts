/** Checks of what an application passes, which may be anything: not every caller has a type checker. */
import { UsageError } from "./errors.ts";

/** A value as a message names it. */
export function describe(value: unknown): string {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  const name = value.constructor?.name ?? "Object";
  return `${/^[AEIO]/.test(name) ? "an" : "a"} ${name}`;
}

export function checkInteger(name: string, value: unknown, minimum: number, maximum = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && (value as number) >= minimum && (value as number) <= maximum) return value as number;
  const range = maximum === Number.MAX_SAFE_INTEGER ? `of at least ${minimum}` : `from ${minimum} to ${maximum}`;
  throw new UsageError(`${name} must be an integer ${range}, not ${describe(value)}`);
}

/** Returns the value's index among the choices. */
export function checkChoice<T>(name: string, value: T, choices: readonly T[]): number {
  if (choices.includes(value)) return choices.indexOf(value);
  throw new UsageError(`${name} must be one of ${choices.join(", ")}, not ${describe(value)}`);
}

export function checkFunction<T>(name: string, value: T): T {
  if (typeof value === "function") return value;
  throw new UsageError(`${name} must be a function, not ${describe(value)}`);
}

/** For the platform's objects, whose classes may be missing or another frame's: they are known by a member. */
export function checkHas(value: unknown, member: string, wanted: string): void {
  if (typeof value === "object" && value !== null && member in value) return;
  throw new UsageError(`expected ${wanted}, not ${describe(value)}`);
}

/** An offset, an array or an event in the place of options would otherwise be ignored without a word. */
export function checkOptions<T>(options: T, example: string): T {
  if (typeof options === "object" && options !== null && !(Symbol.iterator in options || "then" in options)) {
    return options;
  }
  throw new UsageError(`expected options such as ${example}, not ${describe(options)}`);
}
