/** All that the workbench edits. Any of it may be wrong. */
export interface Project {
  readonly name: string;
  /** At least one. */
  readonly files: readonly ProjectFile[];
  /** A launch file, for kernels that have no `main`. */
  readonly launch: string;
  /** The program's arguments, as a shell would take them. */
  readonly args: string;
  readonly stdin: string;
  /** The compiler's options. */
  readonly flags: string;
  /** The id of the lesson that it is an attempt at. */
  readonly lesson?: string;
}

export interface ProjectFile {
  readonly name: string;
  /** Text can be edited. Data is kept byte for byte. */
  readonly content: string | Uint8Array;
}

export const LAUNCH_FILE = "launch.json";
export const MANIFEST_FILE = "warploom-project.json";

export const isPtx = (name: string): boolean => /\.ptx$/i.test(name);
export const isCompiled = (name: string): boolean => /\.(cu|cpp|cc|cxx|c)$/.test(name);
export const isCode = (name: string): boolean => isCompiled(name) || /\.(ptx|cuh|h|hpp|hh|hxx|inl|inc)$/i.test(name);

export function newProject(name: string, files: readonly ProjectFile[], rest: Partial<Project> = {}): Project {
  return { name, files, launch: "", args: "", stdin: "", flags: "", ...rest };
}

export const textOf = ({ content }: ProjectFile): string => (typeof content === "string" ? content : "");

/** All of its C++, for finding declarations in. */
export const cudaOf = ({ files }: Project): string =>
  files
    .filter(({ name }) => isCode(name) && !isPtx(name))
    .map(textOf)
    .join("\n");

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;

export const withoutComments = (source: string): string => source.replace(COMMENT_OR_LITERAL, " ");

/** PTX that a project holds is run as it is, and its CUDA is then only shown. */
export function kindOf(project: Project): "program" | "kernels" | "ptx" {
  if (project.files.some(({ name }) => isPtx(name))) return "ptx";
  return /\bmain\s*\(/.test(withoutComments(cudaOf(project))) ? "program" : "kernels";
}

export function compilesAlike(a: Project, b: Project): boolean {
  const isSame = ({ name, content }: ProjectFile, index: number): boolean =>
    name === b.files[index].name && content === b.files[index].content;
  return a.flags === b.flags && a.files.length === b.files.length && a.files.every(isSame);
}

export const runsAlike = (a: Project, b: Project): boolean =>
  compilesAlike(a, b) && a.launch === b.launch && a.args === b.args && a.stdin === b.stdin;

export function isFileName(name: string): boolean {
  const isPart = (part: string): boolean => /^[^\\\p{Cc}]+$/u.test(part) && part !== "." && part !== "..";
  return name.length <= 255 && name.split("/").every(isPart) && name !== LAUNCH_FILE && name !== MANIFEST_FILE;
}

/** `data.bin`, or else `data_2.bin`, and so on. */
export function unusedName(wanted: string, taken: readonly string[]): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = wanted.replace(/(\.[^./]*)?$/, `_${number}$1`);
  return name;
}

/** Splits at spaces, except between quotes. */
export function splitWords(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}
