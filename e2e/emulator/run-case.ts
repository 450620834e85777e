import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type ContextOptions, createContext } from "warploom";
import { type LaunchFile, parseLaunchFile, type Results, runLaunchFile } from "warploom/launch";

/** Runs the launch file in a folder on the emulator. */
export async function runCase(
  folder: string,
  options: ContextOptions,
  ptx?: string,
): Promise<Results & { file: LaunchFile }> {
  const read = (name: string): Promise<Uint8Array> => readFile(join(folder, name));
  const file = parseLaunchFile(await read("case.json"), "case.json");
  const name = ptx ?? file.ptx ?? "";
  let stdout = "";
  const onPrint = (text: string): void => {
    stdout += text;
  };
  using context = await createContext({ ...options, device: "emulator", onPrint });
  const module = await context.loadModule({ ptx: await read(name), file: name });
  const { buffers } = await runLaunchFile(context, file, { module, readFile: read });
  return { file, buffers, stdout };
}
