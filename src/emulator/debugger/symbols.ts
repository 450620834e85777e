/** Ties a function's debug information to its instructions. */
import type { PtxFunction, PtxModule } from "../../ptx/ast.ts";
import { type DebugInfo, readDebugInfo, type SourceScope } from "../../ptx/debug-info/debug-info.ts";
import { CompileError } from "../../ptx/diagnostics.ts";

type Text = Pick<PtxModule, "file" | "text">;

export class FunctionSymbols {
  readonly definition: PtxFunction;
  /** The PTX that the function was written in. */
  readonly text: string;
  /** Both are undefined without debug information. */
  readonly info: DebugInfo | undefined;
  readonly scope: SourceScope | undefined;
  /** Why its module's debug information could not be read. */
  readonly problem: string | undefined;
  /** Before this PC the function is still putting its parameters where the debug information says they are. */
  readonly prologueEnd: number;
  readonly #labels: ReadonlyMap<string, number>;
  readonly #chains: (readonly SourceScope[])[] = [];

  constructor(definition: PtxFunction, text: string, modules: readonly DebugInfo[] | string) {
    const { labels = [], statements = [] } = definition.body ?? {};
    this.definition = definition;
    this.text = text;
    this.problem = typeof modules === "string" ? modules : undefined;
    this.info =
      typeof modules === "string" ? undefined : modules.findLast(({ start }) => start <= definition.span.start);
    this.scope = labels.map(({ name }) => this.info?.functions.get(name)).find(Boolean);
    this.prologueEnd = Math.max(
      0,
      statements.findIndex(({ source }) => source?.column),
    );
    this.#labels = new Map(labels.map(({ name, target }) => [name, target]));
  }

  pcOf(label: string): number | undefined {
    return this.#labels.get(label);
  }

  /** The scopes that hold an instruction, from the function's own inwards. */
  scopesAt(pc: number): readonly SourceScope[] {
    this.#chains[pc] ??= this.scope ? [this.scope, ...this.#scopesWithin(this.scope, pc)] : [];
    return this.#chains[pc];
  }

  /** nvcc gives a scope one range, even if that takes in code of another. The shortest range is the likeliest. */
  #scopesWithin({ children }: SourceScope, pc: number): SourceScope[] {
    let best: SourceScope | undefined;
    let shortest = Infinity;
    for (const child of children) {
      for (const { from, to } of child.ranges) {
        const [start, end] = [this.pcOf(from) ?? Infinity, this.pcOf(to) ?? 0];
        if (start <= pc && pc < end && end - start < shortest) [best, shortest] = [child, end - start];
      }
    }
    if (best) return [best, ...this.#scopesWithin(best, pc)];
    const unbounded = children.filter(({ ranges, call }) => ranges.length === 0 && !call);
    return unbounded.length === 1 ? [unbounded[0], ...this.#scopesWithin(unbounded[0], pc)] : [];
  }
}

const modules = new WeakMap<PtxModule, Map<string, readonly DebugInfo[] | string>>();
const functions = new WeakMap<PtxFunction, FunctionSymbols>();

/** Bad debug information costs the names, not the launch. */
function readOrExplain(source: Text): readonly DebugInfo[] | string {
  try {
    return source.text.includes(".debug_info") ? readDebugInfo(source) : [];
  } catch (error) {
    if (error instanceof CompileError) return error.diagnostics[0].message;
    throw error;
  }
}

/** Each text's debug information is read when it is first needed. */
export function symbolsOf(module: PtxModule, definition: PtxFunction): FunctionSymbols {
  const known = functions.get(definition);
  if (known) return known;
  const source = definition.origin ?? module;
  const texts = modules.get(module) ?? new Map();
  modules.set(module, texts);
  if (!texts.has(source.text)) texts.set(source.text, readOrExplain(source));
  const symbols = new FunctionSymbols(definition, source.text, texts.get(source.text));
  functions.set(definition, symbols);
  return symbols;
}
