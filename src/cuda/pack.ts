import { createTar, parseTar } from "nanotar";
import type { Files } from "./run-tool.ts";

/** Files as one tar archive, which is the same for the same files. */
export function pack(files: Files): Uint8Array {
  const entries = Array.from(files, ([path, data]) => ({ name: path.slice(1), data }));
  return createTar(entries, { attrs: { mtime: 0 } });
}

export function unpack(archive: Uint8Array): Files {
  // The reader takes a view's whole buffer.
  const whole = archive.length === archive.buffer.byteLength ? archive : new Uint8Array(archive);
  const entries = parseTar(whole).filter(({ type }) => type === "file");
  return new Map(entries.map(({ name, data }) => [`/${name}`, data ?? new Uint8Array()]));
}
