/** Gathers the WGSL declarations that a shader mentions, and those that they mention in turn. */
export type Provider = (name: string) => string | undefined;

const declarationStart = /^(?:fn|const|struct|alias|var<\w+>) (\w+)/;

/** Splits a WGSL file into its top-level declarations, which start at the margin. Comments are dropped. */
function splitDeclarations(source: string, into: Map<string, string>): Map<string, string> {
  for (const text of source.replace(/\s*\/\/.*/g, "").split(/\n+(?=[a-z])/)) {
    const name = declarationStart.exec(text.trim())?.[1];
    if (name) into.set(name, text.trim());
  }
  return into;
}

/** Provides the declarations of these files, which are split when the first is asked for. */
export function libraryOf(files: readonly string[]): Provider {
  let declarations: Map<string, string> | undefined;
  return (name) => {
    declarations ??= files.reduce((all, file) => splitDeclarations(file, all), new Map<string, string>());
    return declarations.get(name);
  };
}

export class Linker {
  readonly #providers: readonly Provider[];
  readonly #seen = new Map<string, boolean>();
  readonly declarations: string[] = [];

  /** Earlier providers win. A name that none knows is taken for a built-in or a local. */
  constructor(providers: readonly Provider[]) {
    this.#providers = providers;
  }

  /** Links `name`, and tells whether there is such a declaration. */
  require(name: string, source?: string): boolean {
    const seen = this.#seen.get(name);
    if (seen !== undefined) return seen;
    let text = source;
    for (const provider of this.#providers) text ??= provider(name);
    this.#seen.set(name, text !== undefined);
    if (text === undefined) return false;
    this.requireMentioned(text);
    this.declarations.push(text);
    return true;
  }

  requireMentioned(text: string): void {
    for (const name of text.match(/(?<![.\w])[A-Za-z_]\w*/g) ?? []) this.require(name);
  }

  has(name: string): boolean {
    return this.#seen.get(name) === true;
  }
}
