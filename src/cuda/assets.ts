import type { Library } from "./platform.ts";

/** Where a page looks for the compiler's files unless it is told otherwise. */
export const ASSETS_FOLDER = "warploom-compiler";
export const MANIFEST_NAME = "manifest.json";
export const MANIFEST_VERSION = 1;

/** LLVM's WebAssembly, or an archive of the headers or of a library's objects. Each is served compressed by gzip. */
export type Asset = "llvm" | "headers" | Library;

export interface AssetManifest {
  readonly version: number;
  /** The name of each asset's file. It changes with the contents, so a page may keep the file for ever. */
  readonly files: Readonly<Record<Asset, string>>;
}

/** A dev server answers with this status, and a `CompilerProgress`, while it is still building an asset. */
export const STILL_BUILDING = 202;
