import type { SourceVariable } from "../../ptx/debug-info/debug-info.ts";
import type { SourceLocation } from "../../ptx/diagnostics.ts";
import type { Place } from "../reports.ts";
import type { Unavailable } from "./datum.ts";
import { type Activation, BUILT_INS, ScopeEnvironment } from "./environment.ts";
import { evaluate, test } from "./evaluate.ts";
import { type ParsedExpression, parseExpression } from "./expression.ts";
import type { Scope } from "./scope.ts";
import { SourceValue } from "./source-value.ts";

/** A call as the source has it, inlined or not. What it says holds until the launch resumes. */
export class SourceFrame {
  /** The function's name in the source. */
  readonly function: string;
  /** Where the thread is; in a caller, the call. */
  readonly source: SourceLocation | undefined;
  readonly place: Place;
  readonly isInlined: boolean;
  /** Without it there are no variables, and expressions can name only built-in ones and registers. */
  readonly hasDebugInfo: boolean;
  readonly #scope: Scope;
  readonly #environment: ScopeEnvironment;

  /** @internal */
  constructor(scope: Scope, place: Place, activation: Activation) {
    this.function = scope.name;
    this.source = scope.source;
    this.place = place;
    this.isInlined = scope.isInlined;
    this.hasDebugInfo = scope.symbols.scope !== undefined;
    this.#scope = scope;
    this.#environment = new ScopeEnvironment(scope, activation);
  }

  parameters(): SourceValue[] {
    return this.#read(this.#scope.variables.filter(({ isParameter }) => isParameter));
  }

  /** Those in scope, `__shared__` ones included, in the order of their declarations. */
  locals(): SourceValue[] {
    return this.#read(this.#scope.variables.filter(({ isParameter }) => !isParameter));
  }

  /** The variables of the function's module. */
  globals(): SourceValue[] {
    return this.#read(this.#scope.symbols.info?.globals.filter(({ name }) => !BUILT_INS.includes(name)) ?? []);
  }

  /** `threadIdx`, `blockIdx`, `blockDim`, `gridDim` and `warpSize`. */
  builtIns(): SourceValue[] {
    return BUILT_INS.flatMap((name) => {
      const datum = this.#environment.builtIn(name);
      return datum ? [new SourceValue(name, datum, this.#environment.memory)] : [];
    });
  }

  /** Throws a `UsageError` for an expression that is not C, or that names what is not in scope. */
  evaluate(expression: string): SourceValue {
    const { text, root, names } = parseExpression(expression);
    const environment = this.#environment;
    const isLastKnown = this.#scope.variables.some((each) => names.includes(each.name) && environment.mayBeStale(each));
    return new SourceValue(text, evaluate(root, environment), environment.memory, isLastKnown);
  }

  /** @internal */
  test({ root }: ParsedExpression): boolean | Unavailable {
    return test(root, this.#environment);
  }

  /** @internal Whether the names stand for the same declarations in both frames. */
  agreesWith(other: SourceFrame, names: readonly string[]): boolean {
    const declared = (frame: SourceFrame, name: string): SourceVariable | undefined =>
      frame.#scope.variables.find((variable) => variable.name === name);
    return (
      this.place.function === other.place.function &&
      this.function === other.function &&
      names.every((name) => declared(this, name) === declared(other, name))
    );
  }

  #read(variables: readonly SourceVariable[]): SourceValue[] {
    const environment = this.#environment;
    return variables.map(
      (each) => new SourceValue(each.name, environment.read(each), environment.memory, environment.mayBeStale(each)),
    );
  }
}
