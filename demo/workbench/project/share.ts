/**
 * A share link ends in `VERSION.PAYLOAD`. Links outlive releases: to change the payload, add a version to `readers`,
 * and never alter one that is there.
 */
import { WarploomError } from "warploom";
import * as z from "zod";
import { newProject, type Project } from "./project.ts";
import { projectSchema } from "./schema.ts";

/** A few kilobytes can inflate to gigabytes. */
const MOST_BYTES = 8 * 2 ** 20;

class ShareLinkError extends WarploomError {
  override name = "ShareLinkError";
}

const tooLarge = (): Error =>
  new ShareLinkError(`A link holds at most ${MOST_BYTES / 2 ** 20} MB. Download a larger project instead.`);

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

const fromBase64 = (text: string): Uint8Array<ArrayBuffer> => Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
const toBase64 = (bytes: Uint8Array): string => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** A payload is JSON in UTF-8, as zlib, in base64url. Zlib's checksum catches a link that was cut or altered. */
async function unpack(payload: string): Promise<unknown> {
  const packed = fromBase64(payload.replaceAll("-", "+").replaceAll("_", "/"));
  return JSON.parse(new TextDecoder().decode(await pipe(packed, new DecompressionStream("deflate"))));
}

const version1 = z.object({ cuda: z.string(), ptx: z.string(), launch: z.string() });

function readVersion1(json: unknown): Project {
  const { cuda, ptx, launch } = version1.parse(json);
  // The CUDA takes the name that the PTX knows it by, so that their lines stay linked.
  const source = /^[ \t]*\.file\s+\d+\s+"(?:[^"\n]*[/\\])?([\w. -]{1,100}\.cu)"/m.exec(ptx)?.[1] ?? "kernel.cu";
  const files = [
    ...(cuda || !ptx ? [{ name: source, content: cuda }] : []),
    ...(ptx ? [{ name: "kernel.ptx", content: ptx }] : []),
  ];
  return newProject("Shared kernel", files, { launch });
}

const version2 = z.looseObject({
  files: z.array(
    z.union([z.object({ name: z.string(), text: z.string() }), z.object({ name: z.string(), base64: z.string() })]),
  ),
});

function readVersion2(json: unknown): Project {
  const { files, ...rest } = version2.parse(json);
  return projectSchema.parse({
    ...rest,
    files: files.map((file) => ({ name: file.name, content: "text" in file ? file.text : fromBase64(file.base64) })),
  });
}

const readers = new Map([
  ["1", readVersion1],
  ["2", readVersion2],
]);

export async function encodeProject(project: Project): Promise<string> {
  if (project.files.some(({ content }) => content.length > MOST_BYTES)) throw tooLarge();
  const files = project.files.map(({ name, content }) =>
    typeof content === "string" ? { name, text: content } : { name, base64: toBase64(content) },
  );
  const json = new TextEncoder().encode(JSON.stringify({ ...project, files }));
  if (json.length > MOST_BYTES) throw tooLarge();
  const base64 = toBase64(new Uint8Array(await pipe(json, new CompressionStream("deflate"))));
  return `2.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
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
    if (read) return read(await unpack(payload));
  } catch (error) {
    if (error instanceof ShareLinkError) throw error;
  }
  throw new ShareLinkError("This link is damaged or was cut short. Ask for the whole of it again.");
}
