import { existsSync } from "node:fs";
import { join } from "node:path";
import { compareResults } from "../launch/compare.ts";
import { decodeElements, formatElement } from "../launch/elements.ts";
import { type ElementType, type LaunchFile, own, type Results } from "../launch/format.ts";
import { encodeNpy } from "../launch/npy.ts";
import { parseResults } from "../launch/parse.ts";
import { runLaunchFile } from "../launch/run.ts";
import { UsageError } from "../runtime/errors.ts";
import { type DeviceFlags, withContext } from "./device.ts";
import { readCase, readInput, writeOutput } from "./files.ts";

export interface RunFlags extends DeviceFlags {
  readonly ptx?: string;
  readonly out?: string;
  readonly npy?: boolean;
  readonly record?: boolean;
}

const PREVIEW_ELEMENTS = 8;

function checkOutputFlags(file: LaunchFile, { out, npy }: RunFlags): void {
  if (npy && out === undefined) throw new UsageError("--npy chooses the format of --out DIR: pass that too");
  const unsafe = Object.keys(file.check ?? {}).find((name) => /[/\\\0]/.test(name));
  if (out !== undefined && unsafe !== undefined) {
    throw new UsageError(`--out cannot write the buffer ${JSON.stringify(unsafe)}: its name is not a file name`);
  }
}

const typeOf = (file: LaunchFile, buffer: string): ElementType => own(file.buffers, buffer)?.type ?? "u8";

async function writeBuffers(file: LaunchFile, buffers: Results["buffers"], folder: string, npy = false): Promise<void> {
  for (const [name, bytes] of buffers) {
    if (npy) await writeOutput(join(folder, `${name}.npy`), encodeNpy(typeOf(file, name), bytes));
    else await writeOutput(join(folder, `${name}.bin`), bytes);
  }
}

function preview(file: LaunchFile, buffers: Results["buffers"]): void {
  for (const [name, bytes] of buffers) {
    const type = typeOf(file, name);
    const elements = decodeElements(type, bytes);
    const shown = [...elements.subarray(0, PREVIEW_ELEMENTS)].map((value) => formatElement(type, value));
    console.error(
      `${name}: ${type}[${elements.length}] ${shown.join(" ")}${elements.length > shown.length ? " …" : ""}`,
    );
  }
}

function formatResults(device: string, { buffers, stdout }: Results): string {
  const encoded = [...buffers].map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]);
  return `${JSON.stringify({ device, buffers: Object.fromEntries(encoded), stdout }, undefined, 1)}\n`;
}

/** Returns whether the results are as expected. */
export async function run(path: string, flags: RunFlags): Promise<boolean> {
  const { file, folder, source, readFile } = await readCase(path, flags);
  checkOutputFlags(file, flags);
  const expectedPath = join(folder, "expected.json");
  const compares = !flags.record && existsSync(expectedPath);
  const expected = compares ? parseResults(await readInput(expectedPath), expectedPath) : undefined;

  let stdout = "";
  const onPrint = (text: string): void => {
    if (file.stdout) stdout += text;
    process.stdout.write(text);
  };
  const { buffers, device } = await withContext(flags, { onPrint }, async (context) => ({
    ...(await runLaunchFile(context, file, { module: await context.loadModule(source), readFile })),
    device: context.device.name,
  }));

  if (flags.out !== undefined) await writeBuffers(file, buffers, flags.out, flags.npy);
  if (flags.record) await writeOutput(expectedPath, formatResults(device, { buffers, stdout }));
  if (!expected) {
    preview(file, buffers);
    const outcome = flags.record
      ? `wrote ${expectedPath}`
      : "there is no expected.json to compare with; --record writes one";
    console.error(`ran on ${device}; ${outcome}`);
    return true;
  }
  const differences = compareResults(file, { buffers, stdout }, expected);
  for (const difference of differences) console.error(difference);
  console.error(`ran on ${device}; the results ${differences.length > 0 ? "differ from" : "match"} ${expectedPath}`);
  return differences.length === 0;
}
