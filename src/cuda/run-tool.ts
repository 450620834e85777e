import type * as WasiShim from "@bjorn3/browser_wasi_shim";

/** Files by their absolute paths. */
export type Files = ReadonlyMap<string, Uint8Array>;

/** One run of clang or wasm-ld. It can only read files, and writes what it makes to its standard output. */
export interface ToolCommand {
  readonly args: readonly string[];
  readonly files: Files;
}

export interface ToolResult {
  readonly ok: boolean;
  readonly output: Uint8Array;
  readonly messages: string;
}

/** A file or a folder. All the ways to it, through links too, give the same `realPath`. */
export interface Found {
  readonly contents: Uint8Array | "folder";
  readonly realPath: string;
}

/** What lies at an absolute path that is not among a command's files. The path may have `..` in it. */
export type FindFile = (path: string) => Found | undefined;

/**
 * Runs a tool of LLVM's one WebAssembly program to its end.
 * Node's threads are given this function as text, so it uses nothing but its arguments and the language's globals.
 */
export function runTool(
  shim: typeof WasiShim,
  llvm: WebAssembly.Module,
  command: ToolCommand,
  findElsewhere?: FindFile,
): ToolResult {
  const { ConsoleStdout, Directory, File, OpenFile, PreopenDirectory, WASI, wasi } = shim;
  const parentOf = (path: string) => path.slice(0, path.lastIndexOf("/"));
  // The shim sizes the arguments' buffer by characters, not bytes, so they travel in a response file.
  const quoted = command.args.slice(1).map((arg) => `"${arg.replace(/["\\]/g, "\\$&")}"`);
  const files = new Map(command.files).set("/.arguments", new TextEncoder().encode(quoted.join(" ")));
  const folders = new Set([""]);
  for (const path of files.keys()) {
    for (let folder = parentOf(path); !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  }

  function fileOf(bytes: Uint8Array): WasiShim.File {
    // The constructor would copy the bytes.
    return Object.assign(new File([], { readonly: true }), { data: bytes });
  }

  function find(written: string): Found | undefined {
    let realPath = "";
    for (const part of written.split("/")) {
      if (part === "..") realPath = parentOf(realPath);
      else if (part !== "" && part !== ".") realPath += `/${part}`;
    }
    const contents = folders.has(realPath) ? "folder" : files.get(realPath);
    return contents ? { contents, realPath } : findElsewhere?.(written.replace(/^\/*/, "/"));
  }

  // clang knows a file by its inode, as for `#pragma once`, so each keeps one.
  const inodes = new Map<string, WasiShim.Inode>();
  function inodeAt(written: string): WasiShim.Inode | undefined {
    const found = find(written);
    if (!found) return undefined;
    const { contents, realPath } = found;
    if (!inodes.has(realPath)) inodes.set(realPath, contents === "folder" ? new Directory([]) : fileOf(contents));
    return inodes.get(realPath);
  }

  const root = new PreopenDirectory("/", new Map());
  root.path_filestat_get = (_, path) => {
    const filestat = inodeAt(path)?.stat() ?? null;
    return { ret: filestat ? wasi.ERRNO_SUCCESS : wasi.ERRNO_NOENT, filestat };
  };
  root.path_open = (_, path, flags, rights) =>
    inodeAt(path)?.path_open(flags, rights, 0) ?? { ret: wasi.ERRNO_NOENT, fd_obj: null };

  const decoder = new TextDecoder();
  let messages = "";
  const streams = [
    new OpenFile(fileOf(new Uint8Array())),
    new ConsoleStdout(() => {}),
    new ConsoleStdout((bytes) => {
      messages += decoder.decode(bytes, { stream: true });
    }),
  ];
  const system = new WASI(["llvm", command.args[0], "@/.arguments"], [], [...streams, root], { debug: false });

  // Under WASI, LLVM buffers nothing, and writes its IR a word at a time. The shim would allocate for every word.
  let memory: WebAssembly.Memory;
  let [heap, fields] = [new Uint8Array(), new Uint32Array()];
  let [output, outputLength] = [new Uint8Array(), 0];
  function write(descriptor: number, vectors: number, count: number, result: number): unknown {
    if (descriptor !== 1) return system.wasiImport.fd_write(descriptor, vectors, count, result);
    // A memory that has grown leaves its old views empty.
    if (heap.length === 0) [heap, fields] = [new Uint8Array(memory.buffer), new Uint32Array(memory.buffer)];
    const lengthBefore = outputLength;
    for (let vector = vectors >>> 2; count > 0; count--, vector += 2) {
      const start = fields[vector];
      const length = fields[vector + 1];
      if (outputLength + length > output.length) {
        const written = output;
        output = new Uint8Array(2 * (outputLength + length));
        output.set(written);
      }
      for (let i = 0; i < length; i++) output[outputLength++] = heap[start + i];
    }
    fields[result >>> 2] = outputLength - lengthBefore;
    return wasi.ERRNO_SUCCESS;
  }

  let ok = false;
  try {
    const imports = { wasi_snapshot_preview1: { ...system.wasiImport, fd_write: write } };
    const { exports } = new WebAssembly.Instance(llvm, imports);
    memory = exports.memory as WebAssembly.Memory;
    ok = system.start({ exports } as Parameters<typeof system.start>[0]) === 0;
  } catch (error) {
    messages += `error: ${command.args[0]} crashed (${error}). The source may be too large or too deeply nested for it.\n`;
  }
  return { ok, output: output.slice(0, outputLength), messages };
}
