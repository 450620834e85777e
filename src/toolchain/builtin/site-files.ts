/** The files that a site serves so that its pages can run the built-in compiler. */
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { type Asset, type AssetManifest, MANIFEST_NAME, MANIFEST_VERSION } from "../../cuda/assets.ts";
import { pack } from "../../cuda/pack.ts";
import type { Task } from "../../cuda/types.ts";
import { digest } from "./cache.ts";
import { libraryArchive, libraryKey } from "./libraries.ts";
import { pinnedPackages } from "./packages.ts";
import { systemHeaders } from "./session.ts";
import { LIBRARY_SOURCES, librarySources, llvmProgram, loadLlvm, toolchainCache } from "./sources.ts";

/** Makes a file's contents. The first time, that can take minutes. */
export type MakeFile = (task: Task) => Promise<Uint8Array>;

const NOTICE = `The files in this folder, and the programs that they build, contain the work of others.

clang, wasm-ld, their headers, libc++, libc++abi, libunwind and compiler-rt are parts of the LLVM Project.
clang and wasm-ld were built for WebAssembly by YoWASP (https://yowasp.org), with wasi-libc, which derives from musl.
The C library is musl, as adapted by Emscripten, with Doug Lea's malloc, which is in the public domain.
Emscripten is Copyright (c) the Emscripten authors, under the MIT licence, whose terms are given below for musl.
`;

const licences = {
  "The LLVM Project": "libcxx/LICENSE.TXT",
  "libc++abi": "libcxxabi/LICENSE.TXT",
  libunwind: "libunwind/LICENSE.TXT",
  "compiler-rt": "compiler-rt/LICENSE.TXT",
  musl: "libc/musl/COPYRIGHT",
};

async function licenceTexts(task: Task): Promise<Uint8Array> {
  const sources = await librarySources(task);
  const texts = Object.entries(licences).map(
    ([owner, path]) =>
      `\n\n######## ${owner}\n\n${new TextDecoder().decode(sources.get(`${LIBRARY_SOURCES}/${path}`))}`,
  );
  return new TextEncoder().encode(NOTICE + texts.join(""));
}

/** By name. A compressed file does not end in `.gz`, which would make some servers have the browser expand it. */
export async function siteFiles(task: Task): Promise<Map<string, MakeFile>> {
  const headers = pack(await systemHeaders(task));
  const llvm = () => loadLlvm(task);
  const files: AssetManifest["files"] = {
    llvm: `llvm-${digest(pinnedPackages())}.bin`,
    headers: `headers-${digest(headers)}.bin`,
    c: `libc-${await libraryKey("c")}.bin`,
    "c++": `libcxx-${await libraryKey("c++")}.bin`,
  };
  const contents: Record<Asset, MakeFile> = {
    llvm: llvmProgram,
    headers: async () => headers,
    c: (task) => libraryArchive("c", llvm, task),
    "c++": (task) => libraryArchive("c++", llvm, task),
  };
  const compressed = (Object.keys(files) as Asset[]).map((asset): [string, MakeFile] => [
    files[asset],
    (task) => toolchainCache().getOrMake(files[asset], async () => promisify(gzip)(await contents[asset](task))),
  ]);
  const manifest: AssetManifest = { version: MANIFEST_VERSION, files };
  return new Map([
    ...compressed,
    [
      "LICENSES.txt",
      (task) => toolchainCache().getOrMake(`licences-${digest(pinnedPackages(), NOTICE)}`, () => licenceTexts(task)),
    ],
    [MANIFEST_NAME, async () => new TextEncoder().encode(JSON.stringify(manifest))],
  ]);
}
