/**
 * A share link ends in `VERSION.PAYLOAD`. Links outlive releases: to change the payload, add a version to `readers`,
 * and never alter one that is there.
 */
import { WarploomError } from "warploom";
import type { Project } from "./project.ts";

/** A few kilobytes can inflate to gigabytes. */
const MOST_BYTES = 8 * 2 ** 20;

class ShareLinkError extends WarploomError {
  override name = "ShareLinkError";
}

const tooLarge = (): Error => new ShareLinkError(`A link holds at most ${MOST_BYTES / 2 ** 20} MB of source.`);

async function pipe(bytes: Uint8Array<ArrayBuffer>, stream: GenericTransformStream): Promise<ArrayBuffer> {
  const reader = new Blob([bytes]).stream().pipeThrough<Uint8Array<ArrayBuffer>>(stream).getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    chunks.push(chunk.value);
    size += chunk.value.length;
    if (size <= MOST_BYTES) continue;
    await reader.cancel();
    throw tooLarge();
  }
  return new Blob(chunks).arrayBuffer();
}

/** JSON `{cuda, ptx, launch}` in UTF-8, as zlib, in base64url. Zlib's checksum catches a link that was cut or altered. */
async function readVersion1(payload: string): Promise<Project> {
  const packed = Uint8Array.from(atob(payload.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  const json = new TextDecoder().decode(await pipe(packed, new DecompressionStream("deflate")));
  const { cuda, ptx, launch } = JSON.parse(json);
  if (![cuda, ptx, launch].every((text) => typeof text === "string")) throw new TypeError("not a project");
  return { cuda, ptx, launch };
}

const readers = new Map([["1", readVersion1]]);

export async function encodeProject({ cuda, ptx, launch }: Project): Promise<string> {
  const json = new TextEncoder().encode(JSON.stringify({ cuda, ptx, launch }));
  if (json.length > MOST_BYTES) throw tooLarge();
  const packed = new Uint8Array(await pipe(json, new CompressionStream("deflate")));
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  return `1.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Rejects only with a `ShareLinkError`. */
export async function decodeProject(code: string): Promise<Project> {
  const [, version = "", payload = ""] = /^(\d{1,4})\.([\w-]*)/.exec(code) ?? [];
  const read = readers.get(version);
  if (version && !read) {
    throw new ShareLinkError(
      `This link is of version ${version}, which this playground predates. Open it in a newer one.`,
    );
  }
  try {
    if (read) return await read(payload);
  } catch (error) {
    if (error instanceof ShareLinkError) throw error;
  }
  throw new ShareLinkError("This link is damaged or was cut short. Ask for the whole of it again.");
}
