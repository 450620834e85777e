/** Which lines of CUDA, PTX and WGSL belong together. Lines count from 1, and 0 is none. */

export type Pane = "CUDA" | "PTX" | "WGSL";

export interface Cursor {
  readonly pane: Pane;
  readonly line: number;
}

export interface LineMaps {
  /** For each line of PTX, its line of CUDA. */
  readonly cudaLines: readonly number[];
  /** For each line of WGSL, its line of PTX. */
  readonly ptxLines: readonly number[];
  /** For each line of PTX, the lines that read its result. With it, a line that was folded into another finds its WGSL. */
  readonly readers?: readonly (readonly number[])[];
}

/** Whether a compiler's path for a file ends with this name. */
export const isPathOf = (path: string, name: string): boolean => `/${path.replace(/\\+/g, "/")}`.endsWith(`/${name}`);

/**
 * Reads the `.loc` directives for the source called `name`, or else for the first `.cu` file. Code that was inlined from
 * another file belongs to the line that called it.
 */
export function cudaLinesOf(ptx: string, name?: string): number[] {
  const files = [...ptx.matchAll(/^[ \t]*\.file\s+(\d+)\s+"([^"\n]*)"/gm)];
  const named = files.find(([, , path]) => (name ? isPathOf(path, name) : path.endsWith(".cu")))?.[1];
  const sourceFile = named ?? (name ? "none" : "1");
  const owners = new Map<string, number>();
  let owner = 0;
  return ptx.split("\n").map((text) => {
    const location = /^\s*\.loc\s+((\d+)\s+(\d+)\s+\d+)(?:.*inlined_at\s+((\d+)\s+(\d+)\s+\d+))?/.exec(text);
    if (location) {
      const [, place, file, line, caller, callerFile, callerLine] = location;
      if (file === sourceFile) owner = Number(line);
      else owner = callerFile === sourceFile ? Number(callerLine) : (owners.get(caller) ?? 0);
      owners.set(place, owner);
    } else if (text.startsWith("}")) owner = 0;
    return /^\s*[@a-z]/.test(text) ? owner : 0;
  });
}

export function readersOf(ptx: string): number[][] {
  const lines = ptx.split("\n");
  const readers = lines.map((): number[] => []);
  const writers = new Map<string, number>();
  const registersIn = (text: string): string[] => text.match(/%\w+/g) ?? [];
  lines.forEach((text, index) => {
    if (text.startsWith("}")) writers.clear();
    const [, guard = "", results = "", sources = ""] =
      /^\s*(@\S+\s+)?[a-z]\S*\s+(?:(\{[^}]*\}|%[\w|%]+)\s*,)?([^;]*)/.exec(text) ?? [];
    for (const register of registersIn(guard + sources)) readers[writers.get(register) ?? -1]?.push(index + 1);
    for (const register of registersIn(results)) writers.set(register, index);
  });
  return readers;
}

/** The lines, and for each that has no WGSL of its own, those whose expressions it became part of. */
function withHosts(lines: readonly number[], { ptxLines, readers = [] }: LineMaps): Set<number> {
  const [found, written] = [new Set(lines), new Set(ptxLines)];
  for (const line of found) if (!written.has(line)) for (const reader of readers[line - 1] ?? []) found.add(reader);
  return found;
}

const linesWhere = (map: readonly number[], wanted: ReadonlySet<number>): number[] =>
  map.flatMap((target, index) => (target > 0 && wanted.has(target) ? [index + 1] : []));

export function linkedLines(maps: LineMaps, cursor: Cursor | undefined): Record<Pane, number[]> {
  const { cudaLines, ptxLines } = maps;
  if (!cursor) return { CUDA: [], PTX: [], WGSL: [] };
  const { pane, line } = cursor;
  const ptx = pane === "CUDA" ? linesWhere(cudaLines, new Set([line])) : [pane === "PTX" ? line : ptxLines[line - 1]];
  return {
    CUDA: [...new Set(ptx.map((each) => cudaLines[each - 1]))].filter(Boolean),
    PTX: ptx.filter(Boolean),
    WGSL: linesWhere(ptxLines, withHosts(ptx, maps)),
  };
}
