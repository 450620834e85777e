import { WarploomError } from "./diagnostics.ts";

/** A file's text: UTF-8, or UTF-16 where a byte-order mark says so. */
export function textOf(source: string | Uint8Array): string {
  const encoding = source[0] === 0xff ? "utf-16le" : source[0] === 0xfe ? "utf-16be" : "utf-8";
  const text = typeof source === "string" ? source : new TextDecoder(encoding).decode(source);
  let end = text.length;
  // NVRTC counts the terminator in the size that it reports.
  while (text[end - 1] === "\0") end--;
  return text.slice(0, end);
}

/** For callers that have no type checker, and pass a promise, an `ArrayBuffer` or parsed JSON. */
export function checkIsFile(source: unknown, name: string): void {
  // Unlike `instanceof`, the tag also tells a Uint8Array of another realm.
  const kind = Object.prototype.toString.call(source).slice("[object ".length, -1);
  if (kind === "String" || kind === "Uint8Array") return;
  throw new WarploomError(`${name} must be given as a string or a Uint8Array, not as ${kind}`);
}
