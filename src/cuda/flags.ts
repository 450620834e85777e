import { CudaCompileError } from "./errors.ts";

/** What nvcc's arguments mean to the built-in compiler. */
export interface Settings {
  readonly includeFolders: string[];
  /** Searched after Warploom's own headers. */
  readonly lateIncludeFolders: string[];
  /** `-DNAME=VALUE` and `-UNAME`, in order. */
  readonly macros: string[];
  readonly forcedIncludes: string[];
  readonly warningFlags: string[];
  /** Arguments that were not understood. */
  readonly ignored: string[];
  arch: string;
  standard: number;
  debug: boolean;
  fastMath: boolean;
  fusesMultiplyAdd: boolean;
  /** Of `float` denormals. By default they are flushed only with `fastMath`. */
  flushesToZero?: boolean;
  /** `-x cu`: every source is CUDA, whatever its name. */
  isAllCuda: boolean;
}

const ARCHITECTURES = [50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90];
const DEFAULT_ARCH = "sm_80";

/** The newest architecture that is no newer than the one asked for. `native` and `all` name none. */
function nearestArch(name: string): string {
  const wanted = /^(?:sm|compute)_(\d+)/.exec(name)?.[1];
  return wanted ? `sm_${ARCHITECTURES.findLast((known) => known <= Number(wanted)) ?? ARCHITECTURES[0]}` : DEFAULT_ARCH;
}

/** Warploom's headers need C++17, so older programs are compiled as that, with what it removed put back. */
function standardOf(name: string): number | undefined {
  if (/^(c|gnu)(\d[\dx])$/.test(name)) return undefined;
  const year = /^(?:c|gnu)\+\+(\w+)$/.exec(name)?.[1] ?? "";
  if (/^(98|03|0x|1[147yz])$/.test(year)) return 17;
  const standard = { "20": 20, "2a": 20, "23": 23, "2b": 23 }[year];
  if (!standard) throw new CudaCompileError(`the compiler does not know -std=${name}; the newest is c++23`);
  return standard;
}

/** nvcc reads `A=1,B=2` as two macros, unless the comma is escaped or quoted. One in brackets stays here too. */
const macrosIn = (list: string): string[] =>
  (list.match(/(?:\\,|"[^"]*"|\([^)]*\)|[^,])+/g) ?? []).map((macro) => macro.replaceAll("\\,", ","));

type Apply = (settings: Settings, value: string) => unknown;
const ignore: Apply = () => {};

/** Options with a value, which follows after `=` or as the next argument. One letter may be joined to its value. */
const withValue: readonly (readonly [names: string, apply: Apply])[] = [
  [
    "I include-path isystem system-include iquote",
    (settings, folders) => settings.includeFolders.push(...folders.split(",")),
  ],
  ["idirafter", (settings, folder) => settings.lateIncludeFolders.push(folder)],
  ["D define-macro", (settings, list) => settings.macros.push(...macrosIn(list).map((macro) => `-D${macro}`))],
  ["U undefine-macro", (settings, list) => settings.macros.push(...macrosIn(list).map((macro) => `-U${macro}`))],
  ["include pre-include", (settings, file) => settings.forcedIncludes.push(file)],
  ["arch gpu-architecture cuda-gpu-arch", (settings, name) => (settings.arch = nearestArch(name))],
  ["std", (settings, name) => (settings.standard = standardOf(name) ?? settings.standard)],
  ["fmad", (settings, value) => (settings.fusesMultiplyAdd = value !== "false")],
  ["ftz", (settings, value) => (settings.flushesToZero = value !== "false")],
  ["x", (settings, language) => (settings.isAllCuda = language === "cu" || language === "cuda")],
  // Of the host compiler's options only the macros, folders and warnings count, and the rest pass without a word.
  ["Xcompiler compiler-options", (settings, flags) => apply({ ...settings, ignored: [] }, flags.split(/[\s,]+/))],
  // These choose machine code, libraries and tools that do not exist here.
  [
    "l L library library-path code gpu-code gencode generate-code rdc relocatable-device-code ccbin compiler-bindir " +
      "Xptxas ptxas-options Xlinker linker-options Xnvlink Xcudafe Xfatbin maxrregcount threads t default-stream " +
      "cudart prec-div prec-sqrt diag-suppress optimize machine",
    ignore,
  ],
];

const switches: readonly (readonly [pattern: RegExp, apply: Apply])[] = [
  [/^(G|device-debug)$/, (settings) => (settings.debug = true)],
  [/^use_fast_math$/, (settings) => (settings.fastMath = true)],
  [/^fopenmp(=.*)?$/, (settings) => settings.macros.push("-D_OPENMP=201511")],
  [/^(w|disable-warnings)$/, (settings) => settings.warningFlags.push("-w")],
  // Another compiler warns of other things, so a program that is clean with nvcc must not fail here.
  [/^(Werror.*|W[lap],.*|Wno-deprecated-gpu-targets)$/, ignore],
  [/^W[\w=+-]+$/, (settings, flag) => settings.warningFlags.push(`-${flag}`)],
  [
    /^(O\w*|g\w?|ggdb\d?|debug|lineinfo|generate-line-info|m64|m(arch|tune|cmodel)=.*|m(sse|avx|fma).*|pthread|pipe|pedantic|dc|dlto|res-usage|resource-usage|expt-.*|extended-lambda|restrict|extra-device-vectorization|forward-unknown-.*|f(PI[CE]|pi[ce]|fast-math|(no-)?strict-aliasing|unroll-loops|permissive|(no-)?omit-frame-pointer|tree-vectorize|gpu-rdc|lto))$/,
    ignore,
  ],
];

/** Applies the option at the start of `rest`, and removes it and its value. */
function applyNext(settings: Settings, rest: string[]): void {
  const flag = rest.shift() ?? "";
  const option = /^--?(.+)$/s.exec(flag)?.[1] ?? "";
  const asSwitch = switches.find(([pattern]) => pattern.test(option));
  const [name] = option.split("=");
  const named = (wanted: string) => withValue.find(([names]) => names.split(" ").includes(wanted))?.[1];
  // nvcc's -Werror names the warnings in the next argument, and gcc's stands alone.
  if (option === "Werror" && /^[a-z]+(-[a-z]+)+(,|$)/.test(rest[0] ?? "")) rest.shift();
  const valued = named(name);
  const joined = /^-[IDUlL]/.test(flag) ? named(flag[1]) : undefined;
  if (valued) {
    const value = option.includes("=") ? option.slice(name.length + 1) : rest.shift();
    if (value === undefined) throw new CudaCompileError(`the compiler's option ${flag} needs a value`);
    valued(settings, value);
  } else if (asSwitch) asSwitch[1](settings, option);
  else if (joined) joined(settings, flag.slice(2));
  else settings.ignored.push(flag);
}

function apply(settings: Settings, flags: readonly string[]): void {
  for (const rest = [...flags]; rest.length > 0; ) applyNext(settings, rest);
}

export function readFlags(flags: readonly string[] = [], debug = false): Settings {
  const settings: Settings = {
    ...{ includeFolders: [], lateIncludeFolders: [], macros: [], forcedIncludes: [], warningFlags: [], ignored: [] },
    ...{ arch: DEFAULT_ARCH, standard: 17, debug, fastMath: false, fusesMultiplyAdd: true, isAllCuda: false },
  };
  apply(settings, flags);
  return settings;
}

/** Parts a command line into the compiler's options, with their values, and all the rest, which includes the `reserved`. */
export function separateFlags(
  args: readonly string[],
  reserved: readonly string[] = [],
): { flags: string[]; others: string[] } {
  const settings = readFlags([]);
  const flags: string[] = [];
  for (const rest = [...args]; rest.length > 0; ) {
    const [start, ignored] = [args.length - rest.length, settings.ignored.length];
    if (reserved.includes(rest[0].split("=")[0])) settings.ignored.push(...rest.splice(0, 1));
    else applyNext(settings, rest);
    if (settings.ignored.length === ignored) flags.push(...args.slice(start, args.length - rest.length));
  }
  return { flags, others: settings.ignored };
}
