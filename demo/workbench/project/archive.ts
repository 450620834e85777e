/** A project as a ZIP archive: its files as they are, its launch file, and a manifest with the rest. */
import { type UnzipFileInfo, type Unzipped, unzipSync, zipSync } from "fflate";
import * as z from "zod";
import { decodeText } from "../../ui/files.ts";
import { messageOf } from "../../ui/format.ts";
import { isCode, isFileName, LAUNCH_FILE, MANIFEST_FILE, newProject, type Project } from "./project.ts";
import { settingsSchema } from "./schema.ts";

export const MOST_PROJECT_BYTES = 2 ** 28;

/** `text` lists the files that are edited as text, in the order of their tabs. */
const manifestSchema = settingsSchema.extend({ version: z.literal(1), text: z.array(z.string()) });

export function packProject({ files, launch, ...settings }: Project): Uint8Array<ArrayBuffer> {
  const text = files.filter(({ content }) => typeof content === "string").map(({ name }) => name);
  const entries = [
    ...files,
    ...(launch ? [{ name: LAUNCH_FILE, content: launch }] : []),
    { name: MANIFEST_FILE, content: JSON.stringify({ version: 1, ...settings, text }, undefined, 2) },
  ].map(({ name, content }) => [name, typeof content === "string" ? new TextEncoder().encode(content) : content]);
  return new Uint8Array(zipSync(Object.fromEntries(entries)));
}

function readManifest(bytes: Uint8Array): z.infer<typeof manifestSchema> {
  let json: { version?: number } | null;
  try {
    json = JSON.parse(decodeText(bytes));
  } catch (error) {
    throw new Error(`its ${MANIFEST_FILE} is damaged: ${messageOf(error)}`);
  }
  if (json?.version && json.version > 1)
    throw new Error(`it is of version ${json.version}, which this playground predates`);
  const { data, error } = manifestSchema.safeParse(json);
  if (error) throw new Error(`its ${MANIFEST_FILE} is damaged: ${z.prettifyError(error)}`);
  return data;
}

/** What macOS and Git leave in a folder. */
const CLUTTER = /(^|\/)(__MACOSX\/|\.git\/|\.DS_Store$)/;

/** PowerShell writes paths with backslashes. */
const pathOf = (name: string): string => name.replaceAll("\\", "/");

function unzip(archive: Uint8Array): Map<string, Uint8Array> {
  let size = 0;
  const filter = ({ name, originalSize }: UnzipFileInfo): boolean => {
    if (pathOf(name).endsWith("/") || CLUTTER.test(pathOf(name))) return false;
    size += originalSize;
    return size <= MOST_PROJECT_BYTES;
  };
  let unpacked: Unzipped;
  try {
    unpacked = unzipSync(archive, { filter });
  } catch (error) {
    throw new Error(`it is damaged, has a password or is no ZIP archive (${messageOf(error)})`);
  }
  if (size > MOST_PROJECT_BYTES) throw new Error(`it holds more than ${MOST_PROJECT_BYTES / 2 ** 20} MB`);
  return new Map(Object.entries(unpacked).map(([name, bytes]) => [pathOf(name), bytes]));
}

/** Takes any archive of sources too. Throws an error whose message says what is wrong with "it". */
export function unpackProject(name: string, archive: Uint8Array): Project {
  const contents = unzip(archive);
  const paths = [...contents.keys()];
  // An archive that was made of a folder has that folder's name before every path.
  const folder = `${paths[0]?.split("/")[0]}/`;
  const start = paths.every((path) => path.startsWith(folder)) ? folder.length : 0;
  const entries = new Map([...contents].map(([path, bytes]) => [path.slice(start), bytes]));

  const [manifest, launch] = [entries.get(MANIFEST_FILE), entries.get(LAUNCH_FILE)];
  const {
    text = [],
    version: _,
    ...settings
  }: Partial<ReturnType<typeof readManifest>> = manifest ? readManifest(manifest) : {};
  const files = [...entries]
    .filter(([name]) => isFileName(name))
    .map(([name, bytes]) => ({ name, content: isCode(name) || text.includes(name) ? decodeText(bytes) : bytes }));
  if (!files.some(({ name }) => isCode(name))) throw new Error("it holds no source file");
  return newProject(name, files, { ...settings, launch: launch ? decodeText(launch) : "" });
}
