import { checkOptions, describe } from "../runtime/checks.ts";
import { UsageError } from "../runtime/errors.ts";
import type { Checker } from "./checkers/names.ts";
import type { Debugger } from "./debugger/debugger.ts";
import type { ExternalFunction } from "./externals.ts";
import type { Report } from "./reports.ts";
import type { Tracer } from "./tracing/tracing.ts";

/** Settings of a context on the emulator. Other devices ignore them. */
export interface EmulatorOptions {
  /**
   * How many threads share a launch's blocks, the calling thread included. The default is one a core, at most 8.
   * Checkers, tracers and the debugger run on one thread, as does everything where shared memory is unavailable.
   */
  readonly workers?: number;
  /** `true` turns on every checker but `unwritten`. A launch that raises one fails once it has ended. */
  readonly checkers?: boolean | readonly Checker[];
  /** Receives each checker's report, and each fault, when it is found. */
  readonly onReport?: (report: Report) => void;
  /** The thread-instructions that one launch may execute before it fails. */
  readonly instructionBudget?: number;
  /** JavaScript bodies for the functions that a module only declares, by their PTX names. */
  readonly externals?: Readonly<Record<string, ExternalFunction>>;
  /** Trace hooks, such as a `Profiler`. */
  readonly tracers?: readonly Tracer[];
  /** Stops launches and looks into them. */
  readonly debugger?: Debugger;
}

/** The settings that can change between launches. */
export type EmulatorChanges = Pick<EmulatorOptions, "externals" | "workers" | "instructionBudget">;

const isFunction = (value: unknown): boolean => typeof value === "function";
const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

const rules: { readonly [Name in keyof EmulatorOptions]-?: [wanted: string, test: (value: unknown) => boolean] } = {
  workers: ["a whole number from 1", (value) => Number.isInteger(value) && Number(value) >= 1],
  checkers: ["true, false or a list of checkers", (value) => typeof value === "boolean" || Array.isArray(value)],
  onReport: ["a function", isFunction],
  instructionBudget: ["a positive number", (value) => typeof value === "number" && value > 0],
  externals: ["an object of functions", (value) => isObject(value) && Object.values(value).every(isFunction)],
  tracers: ["a list such as [new Profiler()]", (value) => Array.isArray(value) && value.every(isObject)],
  debugger: ["a Debugger", (value) => isObject(value) && "attach" in value],
};

/** A setting that went unnoticed would make a kernel look as if it had been checked. */
export function checkEmulatorOptions(options: EmulatorOptions): void {
  for (const [name, value] of Object.entries(checkOptions(options, "emulator: { checkers: true }"))) {
    if (!Object.hasOwn(rules, name))
      throw new UsageError(`there is no setting emulator.${name}; there are ${Object.keys(rules).join(", ")}`);
    const [wanted, test] = rules[name as keyof EmulatorOptions];
    if (value !== undefined && !test(value))
      throw new UsageError(`emulator.${name} must be ${wanted}, not ${describe(value)}`);
  }
}
