/** The corpus's CUDA sources, through the built-in compiler. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compileCuda } from "../../src/toolchain/compile.ts";
import { type CaseFolder, type CorpusFile, findCases, matches } from "./corpus.ts";

const SOURCE = "kernel.cu";

export const hasSource = ({ folder }: CaseFolder): boolean => existsSync(join(folder, SOURCE));

/** For the architecture that the case's `nvcc.ptx` has. */
export async function compileCase({ folder }: CaseFolder, flags: readonly string[] = []): Promise<string> {
  const reference = join(folder, "nvcc.ptx");
  const arch = existsSync(reference) ? /^\.target (\w+)/m.exec(readFileSync(reference, "utf8"))?.[1] : undefined;
  return (await compileCuda(join(folder, SOURCE), { compiler: "builtin", arch, flags })).ptx;
}

/** The sources that have an expected result. */
export function findCorpusSources(filters: readonly string[], root: string, flags: readonly string[]): CorpusFile[] {
  return findCases(root)
    .filter((each) => hasSource(each) && existsSync(join(each.folder, "expected.json")))
    .map((each) => ({
      ...each,
      name: `${each.name}/${SOURCE}`,
      ptx: "builtin.ptx",
      compile: () => compileCase(each, flags),
    }))
    .filter(({ name }) => matches(name, filters));
}
