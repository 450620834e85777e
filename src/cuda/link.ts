import { runtimeCalls } from "../program/imports.ts";
import { CudaCompileError, type CudaDiagnostic } from "./errors.ts";
import type { Library, Platform } from "./platform.ts";
import { SYSTEM_ROOT } from "./target.ts";

export interface HostObject {
  readonly file: string;
  readonly bytes: Uint8Array;
}

const OBJECTS = `${SYSTEM_ROOT}/objects`;
const IMPORTS = `${SYSTEM_ROOT}/imports`;
/** As on Linux. */
const STACK_BYTES = 8 * 2 ** 20;

const linker = [
  ...["wasm-ld", "-mwasm64", "-o", "-", "--threads=1", "--error-limit=0", `--allow-undefined-file=${IMPORTS}`],
  // With the stack first, one that overflows leaves the memory and traps, and does not run into the data.
  ...["--stack-first", "-z", `stack-size=${STACK_BYTES}`, `--max-memory=${2 ** 32}`, "--export-table"],
  ...["malloc", "free", "fflush", "__stack_pointer"].map((name) => `--export=${name}`),
];

/** Why a symbol may be missing, and what to do. The first pattern that matches applies. */
const remedies: readonly (readonly [RegExp, string])[] = [
  [/^(pthread|thrd|sem)_/, "programs have one thread here, so call the thread's function directly"],
  [/^(gl[A-Zeu]|cudaGL|cudaGraphics)/, "there is no OpenGL here"],
  [/^(cublas|cufft)/, "Warploom does not serve this call of the library"],
  [/^(curand|cusparse|cusolver|cudnn|npp|nccl|nvrtc)/, "this library of NVIDIA's is not available here"],
  [/^cu[A-Z]/, "CUDA's driver API is not available here; use the runtime API"],
  [/^cuda[A-Z]/, "Warploom does not serve this call of the CUDA runtime"],
  [/^MPI_/, "there is no MPI here"],
  [/^(exec[lv]p?e?|wait(pid)?|pipe|kill|alarm|setitimer|dl(open|sym|close|error))$/, "programs have one process here"],
  [/^(socket|connect|bind|listen|accept|getaddrinfo|gethostbyname)$/, "programs have no network here"],
  [/^[\w$]+$/, "add the source file that defines it; if it is Linux's own, the C library here lacks it"],
  [/^/, "add the source file that defines it"],
];

/** Begins the name of the host function that launches a kernel. */
const LAUNCHER = "__device_stub__";

function describe(message: string, hasC: boolean): string {
  const missing = /^undefined symbol: (.*)/.exec(message)?.[1];
  if (!missing) return message;
  if (missing === "main")
    return "the program has no main function; to run kernels alone, name their file in a launch file";
  const name = missing.includes(LAUNCHER) ? `kernel ${missing.replace(LAUNCHER, "")}` : `symbol ${missing}`;
  const linkage = hasC && /^\w+\(/.test(missing) ? ', or if that is a .c file, declare it extern "C"' : "";
  return `undefined ${name}: ${remedies.find(([pattern]) => pattern.test(missing))?.[1]}${linkage}`;
}

export function cannotLink(diagnostics: readonly CudaDiagnostic[], otherwise = ""): CudaCompileError {
  const lines = diagnostics.map(({ file, line, message }) => `${file}${line > 1 ? `:${line}` : ""}: error: ${message}`);
  return new CudaCompileError(`the program cannot be linked:\n${lines.join("\n") || otherwise}`, diagnostics);
}

/** The linker's errors, each once, and in terms of the user's files. An object knows no lines, so each has line 1. */
function hostLinkError(messages: string, objects: readonly HostObject[]): CudaCompileError {
  const hasC = objects.some(({ file }) => file.endsWith(".c"));
  const errors = messages.split(/^wasm-ld: /m).filter((entry) => entry.startsWith("error: "));
  const byMessage = new Map<string, CudaDiagnostic>();
  for (const error of errors) {
    const [, object = "", cause] = /^error: (?:(.*?): (?=undefined symbol))?(.*)/s.exec(error) ?? [];
    const message = describe(cause.trim().replaceAll("\n>>>", ","), hasC);
    const file = object === "" || object.startsWith(SYSTEM_ROOT) ? objects[0].file : object;
    if (!byMessage.has(message)) byMessage.set(message, { file, line: 1, column: 1, severity: "error", message });
  }
  return cannotLink([...byMessage.values()], messages.trim());
}

/** The C++ library takes long to build, so it is left alone unless a symbol's name has its namespace. */
function librariesFor(objects: readonly HostObject[]): Library[] {
  const usesCxx = ({ bytes }: HostObject) =>
    /St3__2|St\d+bad_(optional|variant|any)_|__cxa_demangle/.test(new TextDecoder().decode(bytes));
  return objects.some(usesCxx) ? ["c", "c++"] : ["c"];
}

export async function link(
  platform: Platform,
  objects: readonly HostObject[],
): Promise<{ wasm: Uint8Array; warnings: string }> {
  const members = new Map<string, Uint8Array>();
  for (const name of librariesFor(objects)) {
    for (const [path, bytes] of await platform.library(name)) members.set(path, bytes);
  }
  const own = new Map(objects.map(({ bytes }, index) => [`${OBJECTS}/${index}.o`, bytes]));
  const result = await platform.runOnSystemFiles({
    args: [...linker, ...own.keys(), "--start-lib", ...members.keys(), "--end-lib"],
    files: new Map([...own, ...members, [IMPORTS, new TextEncoder().encode(runtimeCalls.join("\n"))]]),
  });
  const messages = result.messages.replace(new RegExp(`${OBJECTS}/(\\d+)\\.o`, "g"), (_, index) => objects[index].file);
  if (!result.ok) throw hostLinkError(messages, objects);
  return { wasm: result.output, warnings: messages.replaceAll("wasm-ld: ", "") };
}
