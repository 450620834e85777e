import { pack, unpack } from "../../cuda/pack.ts";
import type { Library } from "../../cuda/platform.ts";
import type { Files } from "../../cuda/run-tool.ts";
import { SYSTEM_ROOT } from "../../cuda/target.ts";
import type { Task } from "../../cuda/types.ts";
import { InternalError } from "../../ptx/diagnostics.ts";
import { digest } from "./cache.ts";
import { pinnedPackages } from "./packages.ts";
import { type Part, recipe } from "./recipe.ts";
import { LIBRARY_SOURCES, librarySources, OWN_SOURCES, ownFiles, standardHeaders, toolchainCache } from "./sources.ts";
import { ToolThreads } from "./threads.ts";

/** Starting clang takes longer than most of musl's files do. */
const FILES_PER_RUN = 40;

/** A part's files, in the groups that one run of clang compiles. */
function batchesOf(part: Part, sources: Files): string[][] {
  const folder = `${LIBRARY_SOURCES}/${part.folder}/`.replace("//", "/");
  const matches = (path: string) => part.files.test(/^(.*)\.c(pp)?$/.exec(path.slice(folder.length))?.[1] ?? "/");
  const paths = [...sources.keys()].filter((path) => path.startsWith(folder) && matches(path)).sort();
  const count = part.isOneUnit ? 1 : Math.ceil(paths.length / FILES_PER_RUN);
  return Array.from({ length: count }, (_, batch) => paths.filter((_, index) => index % count === batch));
}

/** The objects of several files follow each other on clang's output, and each begins with WebAssembly's signature. */
function splitObjects(output: Uint8Array): Uint8Array[] {
  const pieces = Buffer.from(output)
    .toString("latin1")
    .split(/(?=\0asm\cA\0\0\0)/);
  return pieces.map((piece) => Buffer.from(piece, "latin1"));
}

/** Changes when the part's objects would. */
function keyOf(part: Part, own: Files): string {
  const ownSources = batchesOf(part, own).flatMap((paths) => paths.map((path) => own.get(path) ?? ""));
  return digest(pinnedPackages(), JSON.stringify({ ...part, files: part.files.source }), ...ownSources);
}

async function buildParts(library: Library, own: Files, llvm: WebAssembly.Module, task: Task): Promise<Uint8Array> {
  const headers = unpack(await standardHeaders(task));
  const sources = new Map([...(await librarySources(task)), ...own]);
  const threads = new ToolThreads(llvm, new Map([...headers, ...sources]));
  const parts = recipe.filter((part) => part.library === library);
  const step = `Building the ${library.toUpperCase()} library, which happens only once`;
  const total = parts.flatMap((part) => batchesOf(part, sources)).length;
  let done = 0;
  function advance(batches: number) {
    done += batches;
    task.onProgress?.({ step, done, total });
  }

  async function compile(part: Part, paths: string[]): Promise<[string, Uint8Array][]> {
    const inputs = part.isOneUnit ? paths.slice(-1) : paths;
    const included = paths.filter((path) => !inputs.includes(path)).flatMap((path) => ["-include", path]);
    const command = { args: [...part.args, ...included, ...inputs], files: new Map() };
    const { ok, output, messages } = await threads.run(command, task.signal);
    const objects = splitObjects(output);
    if (!ok || objects.length !== inputs.length)
      throw new InternalError(`the ${library} library did not build:\n${messages}`);
    advance(1);
    return inputs.map((path, index) => [`${path.replace(LIBRARY_SOURCES, `${SYSTEM_ROOT}/lib`)}.o`, objects[index]]);
  }

  // Each part is kept, so that a build that was stopped goes on where it was.
  async function objectsOf(part: Part): Promise<Files> {
    const [key, batches] = [`part-${keyOf(part, own)}`, batchesOf(part, sources)];
    const kept = await toolchainCache().get(key);
    if (kept) {
      advance(batches.length);
      return unpack(kept);
    }
    const objects = new Map((await Promise.all(batches.map((paths) => compile(part, paths)))).flat());
    await toolchainCache().put(key, pack(objects));
    return objects;
  }

  advance(0);
  const outcomes = await Promise.allSettled(parts.map(objectsOf));
  threads.dispose();
  const objects = outcomes.flatMap((outcome) => {
    if (outcome.status === "rejected") throw outcome.reason;
    return [...outcome.value];
  });
  return pack(new Map(objects));
}

/** Names what a library is built from. */
export async function libraryKey(library: Library): Promise<string> {
  const own = await ownFiles("libc", OWN_SOURCES);
  return digest(...recipe.filter((part) => part.library === library).map((part) => keyOf(part, own)));
}

/** A library's objects, as an archive. There is no build of them for 64-bit WebAssembly, so the first use makes one. */
export async function libraryArchive(
  library: Library,
  llvm: () => Promise<WebAssembly.Module>,
  task: Task,
): Promise<Uint8Array> {
  const build = async () => buildParts(library, await ownFiles("libc", OWN_SOURCES), await llvm(), task);
  return toolchainCache().getOrMake(`library-${await libraryKey(library)}`, build, task.signal);
}
