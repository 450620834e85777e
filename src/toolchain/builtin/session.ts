import * as crypto from "node:crypto";
import * as fs from "node:fs";
import { readFile } from "node:fs/promises";
import { parse, resolve, sep } from "node:path";
import { pack, unpack } from "../../cuda/pack.ts";
import type { Library, Platform } from "../../cuda/platform.ts";
import type { Files, ToolCommand } from "../../cuda/run-tool.ts";
import { systemFolders } from "../../cuda/target.ts";
import type { Task } from "../../cuda/types.ts";
import { GIVEN_FOLDER, resolvePath } from "../../cuda/user-files.ts";
import { WarploomError } from "../../ptx/diagnostics.ts";
import { DiskCache, digest } from "./cache.ts";
import { libraryArchive } from "./libraries.ts";
import { lookAt } from "./look-at.ts";
import { pinnedPackages } from "./packages.ts";
import { loadLlvm, ownFiles, standardHeaders } from "./sources.ts";
import { type ThreadResult, ToolThreads } from "./threads.ts";

/** Keeps a value once it has been made. A failure is not kept, as it may be one caller's abort. */
class Lazy<T> {
  value: T | undefined;

  async get(make: () => Promise<T>): Promise<T> {
    if (this.value !== undefined) return this.value;
    const made = await make();
    this.value ??= made;
    return this.value;
  }
}

/** Every header that is not the user's. */
export async function systemHeaders(task: Task): Promise<Files> {
  return new Map([...unpack(await standardHeaders(task)), ...(await ownFiles("include", systemFolders.warploom))]);
}

/** A path as the compiler writes it: `C:\src` is `/C:/src`. */
export const toolPath = (path: string): string =>
  sep === "/" ? path : `${parse(path).root ? "/" : ""}${path.replaceAll(sep, "/")}`;

const isCurrent = ({ consulted }: Pick<ThreadResult, "consulted">): boolean =>
  Object.entries(consulted).every(([path, fingerprint]) => lookAt({ fs, crypto }, path).fingerprint === fingerprint);

/**
 * The built-in compiler in Node. Every run of a tool is cached with the files that it looked at, so a program that has
 * not changed is put together without loading clang.
 */
export class Session {
  readonly #system = new Lazy<{ headers: Files; key: string }>();
  readonly #libraries = { c: new Lazy<Files>(), "c++": new Lazy<Files>() };
  readonly #threads = new Lazy<ToolThreads>();
  readonly #disposal = new AbortController();
  /** What large files were made from, which is quicker to hash than they are. */
  readonly #keys = new WeakMap<Uint8Array, string>();
  #llvm: Promise<WebAssembly.Module> | undefined;

  /** Gets clang ready, which otherwise waits until it is needed. */
  async load(task: Task): Promise<void> {
    await this.#startThreads(task);
  }

  /** For one call. The user's files are `given`, or else on disk, where `onRead` hears of each that is used. */
  async platform(call: Task, given?: Files, onRead?: (path: string) => void): Promise<Platform> {
    const signal = AbortSignal.any([this.#disposal.signal, ...(call.signal ? [call.signal] : [])]);
    const task = { signal, onProgress: call.onProgress };
    signal.throwIfAborted();
    const system = await this.#loadSystem(task);
    return {
      workingFolder: given ? GIVEN_FOLDER : toolPath(process.cwd()),
      onProgress: task.onProgress,
      hasSystemHeader: (path) => system.headers.has(path),
      read: async (path) =>
        given
          ? given.get(resolvePath(GIVEN_FOLDER, path))
          : readFile(resolve(path.replace(/^\/(?=\w:)/, ""))).catch(() => undefined),
      run: async ({ args, files }) => {
        const result = await this.#runCached({ args, files: new Map([...(given ?? []), ...files]) }, !given, task);
        for (const [path, found] of Object.entries(result.consulted))
          if (found.startsWith("file")) onRead?.(resolve(path));
        return result;
      },
      runOnSystemFiles: async (command) =>
        command.args[0] === "wasm-ld"
          ? this.#runCached(command, false, task)
          : (await this.#startThreads(task)).run(command, signal),
      cached: async (description, make) => {
        const key = digest(system.key, description);
        const bytes = await new DiskCache("precompiled", 2 ** 30).getOrMake(key, make, signal);
        this.#keys.set(bytes, key);
        return bytes;
      },
      library: (name) => this.#library(name, task),
    };
  }

  dispose(): void {
    this.#disposal.abort(new WarploomError("the compiler was disposed"));
    this.#threads.value?.dispose();
  }

  #loadSystem(task: Task) {
    return this.#system.get(async () => {
      const headers = await systemHeaders(task);
      const own = [...headers].filter(([path]) => path.startsWith(systemFolders.warploom));
      return { headers, key: digest(pinnedPackages(), ...headers.keys(), ...own.map(([, bytes]) => bytes)) };
    });
  }

  #loadLlvm(task: Task): Promise<WebAssembly.Module> {
    this.#llvm ??= loadLlvm({ onProgress: task.onProgress });
    return this.#llvm.catch((error) => {
      this.#llvm = undefined;
      throw error;
    });
  }

  #startThreads(task: Task): Promise<ToolThreads> {
    return this.#threads.get(
      async () => new ToolThreads(await this.#loadLlvm(task), (await this.#loadSystem(task)).headers),
    );
  }

  #library(name: Library, task: Task): Promise<Files> {
    return this.#libraries[name].get(async () => unpack(await libraryArchive(name, () => this.#loadLlvm(task), task)));
  }

  async #runCached(command: ToolCommand, readsDisk: boolean, task: Task): Promise<ThreadResult> {
    const contents = [...command.files].flatMap(([path, bytes]) => [path, this.#keys.get(bytes) ?? bytes]);
    const key = digest((await this.#loadSystem(task)).key, ...command.args, ...contents);
    const cache = new DiskCache("builds", 2 ** 28);
    const entry = await cache.get(key).then((archive) => archive && unpack(archive));
    if (entry) {
      const { messages, consulted }: ThreadResult = JSON.parse(new TextDecoder().decode(entry.get("/record")));
      if (isCurrent({ consulted }))
        return { ok: true, output: entry.get("/output") ?? new Uint8Array(), messages, consulted };
    }
    const result = await (await this.#startThreads(task)).run({ ...command, readsDisk }, task.signal);
    const record = new TextEncoder().encode(JSON.stringify({ messages: result.messages, consulted: result.consulted }));
    const made = new Map<string, Uint8Array>([["/record", record]]).set("/output", result.output);
    // A full disk, or a cache that is shared read-only, costs only the time to compile again.
    if (result.ok) await cache.put(key, pack(made)).catch(() => {});
    return result;
  }
}
