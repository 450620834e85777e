import type { Operand, PtxFunction, PtxModule, Statement, Variable } from "./ast.ts";
import { CompileError } from "./diagnostics.ts";
import { sameSignature } from "./layout.ts";

type Named = Variable | PtxFunction;

const isDefined = (named: Named): boolean =>
  named.kind === "function" ? named.body !== undefined : named.linkage !== "extern";

const contentsOf = (module: PtxModule): Named[] => [...module.variables, ...module.functions.values()];

/** Of the declarations of one name, the first of the highest rank stands for all. */
const rankOf = (named: Named): number => (!isDefined(named) ? 0 : named.linkage === "visible" ? 2 : 1);

function agree(use: Named, definition: Named): boolean {
  if (use.kind === "function") {
    return definition.kind === "function" && use.isKernel === definition.isKernel && sameSignature(use, definition);
  }
  return definition.kind === "variable" && use.space === definition.space && use.size <= definition.size;
}

/** Copies what it is asked for, and all that this names, with each use bound to its definition. */
class Linker {
  private readonly main: PtxModule;
  private readonly owners = new Map<Named, PtxModule>();
  private readonly winners = new Map<string, Named>();
  private readonly copies = new Map<Named, Named>();
  private readonly targetLists = new Map<readonly PtxFunction[], readonly PtxFunction[]>();
  private readonly variables: Variable[] = [];
  private readonly functions = new Map<string, PtxFunction>();

  constructor(modules: readonly PtxModule[], rejectsDuplicates: boolean) {
    this.main = modules[0];
    for (const module of modules) {
      for (const named of contentsOf(module)) {
        this.owners.set(named, module);
        if (named.linkage === "internal") continue;
        const rival = this.winners.get(named.name);
        if (rival && rejectsDuplicates && rankOf(rival) === 2 && rankOf(named) === 2) {
          this.fail("duplicate-name", named, `is also defined at ${this.placeOf(rival)}`);
        }
        const isLarger = rival?.linkage === "common" && named.linkage === "common" && !agree(named, rival);
        if (!rival || isLarger || rankOf(named) > rankOf(rival)) this.winners.set(named.name, named);
      }
    }
  }

  link(roots: readonly Named[]): PtxModule {
    for (const root of roots) this.copyOf(root);
    // Filling in a copy adds those that it names to the map, and the loop reaches them too.
    for (const [original, copy] of this.copies) Object.assign(copy, this.rebind(original));
    return { ...this.main, variables: this.variables, functions: this.functions };
  }

  private copyOf<T extends Named>(use: T): T {
    if (!this.owners.has(use)) return use;
    const original = use.linkage === "internal" ? use : (this.winners.get(use.name) ?? use);
    if (!agree(use, original)) this.fail("link-mismatch", use, `does not match the one at ${this.placeOf(original)}`);
    return (this.copies.get(original) ?? this.add(original)) as T;
  }

  private add(original: Named): Named {
    let copy: Named;
    if (original.kind === "variable") {
      copy = { ...original };
      this.variables.push(copy);
    } else {
      const { file, text } = this.owners.get(original) ?? this.main;
      const origin = original.origin ?? (text === this.main.text ? undefined : { file, text });
      let { name } = original;
      if (original.linkage === "internal") {
        while (this.functions.has(name) || this.winners.has(name)) name += `$${this.functions.size}`;
      }
      copy = { ...original, name, origin };
      this.functions.set(name, copy);
    }
    this.copies.set(original, copy);
    return copy;
  }

  private rebind(original: Named): Partial<Named> {
    if (original.kind === "function") {
      const { body } = original;
      return body ? { body: { ...body, statements: body.statements.map((each) => this.statement(each)) } } : {};
    }
    if (!original.initialiser) return {};
    const { bytes, relocations } = original.initialiser;
    return {
      initialiser: { bytes, relocations: relocations.map((each) => ({ ...each, target: this.copyOf(each.target) })) },
    };
  }

  private statement(statement: Statement): Statement {
    if (statement.kind === "unsupported") return statement;
    if (statement.kind === "instruction") return { ...statement, operands: statement.operands.map(this.operand) };
    return {
      ...statement,
      callee: statement.callee.kind === "function" ? this.copyOf(statement.callee) : statement.callee,
      targets: statement.targets && this.targets(statement.targets),
      arguments: statement.arguments.map(this.operand),
    };
  }

  private targets(list: readonly PtxFunction[]): readonly PtxFunction[] {
    const copy = this.targetLists.get(list) ?? list.map((target) => this.copyOf(target));
    this.targetLists.set(list, copy);
    return copy;
  }

  private readonly operand = (operand: Operand): Operand => {
    switch (operand.kind) {
      case "symbol":
        return { ...operand, variable: this.copyOf(operand.variable) };
      case "function":
        return { ...operand, function: this.copyOf(operand.function) };
      case "address":
        return operand.base?.kind === "variable" ? { ...operand, base: this.copyOf(operand.base) } : operand;
      case "vector":
        return { ...operand, elements: operand.elements.map(this.operand) };
      case "image":
        return { ...operand, handle: this.operand(operand.handle), coordinates: operand.coordinates.map(this.operand) };
      default:
        return operand;
    }
  };

  private placeOf(named: Named): string {
    return `${this.owners.get(named)?.file}:${named.span.line}`;
  }

  private fail(code: string, named: Named, problem: string): never {
    const { file } = this.owners.get(named) ?? this.main;
    throw new CompileError([{ code, message: `${named.name} ${problem}`, file, span: named.span, notes: [] }]);
  }
}

/**
 * Resolves a module's external functions and variables from libraries, taking only what is reached. What no library
 * defines stays external. The module itself comes back when it has nothing to take.
 */
export function linkModules(module: PtxModule, libraries: readonly PtxModule[]): PtxModule {
  const contents = contentsOf(module);
  const wanted = new Set(contents.filter((named) => !isDefined(named)).map(({ name }) => name));
  const isWanted = (named: Named): boolean =>
    isDefined(named) && named.linkage !== "internal" && wanted.has(named.name);
  if (!libraries.some((library) => contentsOf(library).some(isWanted))) return module;
  return new Linker([module, ...libraries], false).link(contents);
}

/** Links modules into one that has all their kernels and variables, as nvlink does with separately compiled files. */
export function mergeModules(modules: readonly PtxModule[], duplicates: "reject" | "keep-first" = "reject"): PtxModule {
  if (modules.length === 1) return modules[0];
  return new Linker(modules, duplicates === "reject").link(modules.flatMap(contentsOf));
}
