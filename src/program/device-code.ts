/** Links the device code of a program's source files, and finds each file's kernels and variables in the result. */
import type { PtxFunction, Variable } from "../ptx/ast.ts";
import { parsePtx } from "../ptx/parse.ts";
import type { DeviceCode } from "./format.ts";

const IDENTIFIER = /"[^"\n]*"|[\w$%.]+/g;
const MANAGED = /\.attribute\s*\(\s*\.managed\s*\)[^;=[]*?([\w$]+)\s*[;=[]/g;

const isDefined = (named: Variable | PtxFunction): boolean =>
  named.kind === "function" ? named.body !== undefined : named.linkage !== "extern";

/**
 * For each file, the names that it must not share. Several files may define a static name; and any name that no file
 * takes from another, as they may when nvcc compiles each by itself.
 */
function clashingNames(files: readonly DeviceCode[]): Set<string>[] {
  if (files.length < 2) return files.map(() => new Set());
  const contents = files.map(({ ptx, file }) => {
    const { variables, functions } = parsePtx(ptx, `${file}.ptx`);
    return [...variables, ...functions.values()];
  });
  const imported = new Set(contents.flat().flatMap((named) => (isDefined(named) ? [] : [named.name])));
  const seen = new Set<string>();
  const repeated = new Set<string>();
  for (const { name } of contents.flat()) (seen.has(name) ? repeated : seen).add(name);
  // An inline function may use static variables, so even its copies stay apart.
  const isOwn = (named: Variable | PtxFunction): boolean =>
    named.linkage === "internal" ||
    (!imported.has(named.name) && (named.kind === "function" || named.linkage !== "weak"));
  return contents.map(
    (all) => new Set(all.filter((named) => repeated.has(named.name) && isOwn(named)).map(({ name }) => name)),
  );
}

const MAIN_WITH_PARAMETERS = /Z4maini[PKS]/;

/** A mangled name without `main`'s parameters, and without the back references and `char` pointers that those affect. */
const outlineOf = (name: string): string =>
  name.replace(/[PK]*S[0-9A-Z]*_|[PK]+c/g, "").replaceAll("Z4mainiE", "Z4mainE");

/**
 * Host code names a lambda or a type of `main(int, char**)` with those parameters, as clang does only for WebAssembly,
 * and device code without them. So a kernel that is instantiated for one has to be recognised by the rest of its name.
 */
function deviceNameOf(hostName: string, { ptx }: DeviceCode): string {
  if (!MAIN_WITH_PARAMETERS.test(hostName)) return hostName;
  const entries = Array.from(ptx.matchAll(/\.entry\s+([\w$]+)/g), ([, name]) => name);
  const alike = entries.filter((name) => outlineOf(name) === outlineOf(hostName));
  return alike.length === 1 ? alike[0] : hostName;
}

export class LinkedCode {
  /** To load as one module. */
  readonly sources: readonly DeviceCode[];
  readonly #renamed: readonly Set<string>[];

  constructor(private readonly files: readonly DeviceCode[]) {
    this.#renamed = clashingNames(files);
    this.sources = files.map(({ file, ptx }, index) => ({
      // Messages give lines of the PTX under this name, beside those of the source.
      file: `${file}.ptx`,
      ptx: this.#renamed[index].size > 0 ? ptx.replace(IDENTIFIER, (name) => this.nameOf(index, name)) : ptx,
    }));
  }

  /** What the kernel that a file's host code registers is called in the module. */
  kernelNameOf(file: number, hostName: string): string {
    return this.nameOf(file, deviceNameOf(hostName, this.files[file]));
  }

  /** What a file's kernel or variable is called in the module. */
  nameOf(file: number, name: string): string {
    return this.#renamed[file]?.has(name) ? `${name}$${file}` : name;
  }
}

export const managedVariablesOf = ({ ptx }: DeviceCode): Set<string> =>
  new Set([...ptx.matchAll(MANAGED)].map((match) => match[1]));
