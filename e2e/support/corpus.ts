import { existsSync, readdirSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";

/** Programs run from the root of the checkout, as npm scripts do. */
export const corpusRoot = resolve("e2e/corpus");

export interface CaseFolder {
  /** Its path within the corpus, such as `programs/basic-nbody`. */
  readonly name: string;
  readonly folder: string;
}

export function findCases(root: string): CaseFolder[] {
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((path) =>
    /(^|[\\/])case\.json$/.test(path),
  );
  return paths
    .sort()
    .map((path) => ({ name: dirname(path).replaceAll(sep, "/"), folder: resolve(root, dirname(path)) }));
}

/** Whether a name contains any of the filters, in which `*` stands for anything. No filters match everything. */
export function matches(name: string, filters: readonly string[]): boolean {
  const toPattern = (filter: string): string => filter.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*");
  return filters.length === 0 || filters.some((filter) => new RegExp(toPattern(filter)).test(name));
}

export interface CorpusFile extends CaseFolder {
  readonly ptx: string;
  /** Gives the text, where the folder has no such file. */
  compile?(): Promise<string>;
}

/** The `.ptx` files that have an expected result, in the order of the filters that match them. */
export function findCorpusFiles(filters: readonly string[], root = corpusRoot): CorpusFile[] {
  const rank = ({ name }: CorpusFile): number => filters.findIndex((filter) => matches(name, [filter]));
  return findCases(root)
    .filter(({ folder }) => existsSync(join(folder, "expected.json")))
    .flatMap(({ name, folder }) => readdirSync(folder).map((ptx) => ({ name: `${name}/${ptx}`, folder, ptx })))
    .filter(({ name }) => name.endsWith(".ptx") && matches(name, filters))
    .sort((a, b) => rank(a) - rank(b));
}
