/** What the self-test's worker does. Each request gets a context of its own, so none suffers from the one before. */
import { type Context, type ContextOptions, createContext, platform } from "warploom";
import { compareResults, parseLaunchFile, parseResults, runLaunchFile } from "warploom/launch";
import type { TestCase } from "./cases.ts";

export interface Setting {
  /** The name of one of `platform.devices()`. */
  readonly device: string;
  readonly baseline: boolean;
}

/** With no case, the device is described. */
export interface Request extends Setting {
  readonly testCase?: TestCase;
}

/** Lines of the report: a case's differences from NVIDIA's result, or the description of the device. */
export type Reply = { readonly lines: readonly string[] } | { readonly error: string };

async function open({ device, baseline }: Setting, options: ContextOptions): Promise<Context> {
  const chosen = (await platform.devices()).find(({ name }) => name === device);
  if (!chosen) throw new Error(`the browser does not offer ${device} to a worker, or has withdrawn it`);
  return createContext({ device: chosen, baseline, onUnhandledError() {}, ...options });
}

async function download(url: string): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded (${response.status})`);
  return new Uint8Array(await response.arrayBuffer());
}

export async function checkCase(setting: Setting, { name, urls }: TestCase): Promise<string[]> {
  const [launch, expected, ptx] = await Promise.all([urls.launch, urls.expected, urls.ptx].map(download));
  let stdout = "";
  const onPrint = (text: string): void => {
    stdout += text;
  };
  using context = await open(setting, { exact: name.includes("f32exact-"), onPrint });
  const file = parseLaunchFile(launch, "case.json");
  const { buffers } = await runLaunchFile(context, file, { module: await context.loadModule(ptx) });
  return compareResults(file, { buffers, stdout }, parseResults(expected));
}

/** WebGPU's records keep their fields on the prototype. */
function fieldsOf(record: object): string {
  const fields: string[] = [];
  for (const name in record) fields.push(`${name}=${JSON.stringify(record[name as keyof object])}`);
  return fields.join(" ");
}

export async function describeDevice(setting: Setting): Promise<string[]> {
  using context = await open(setting, {});
  const { device, gpuDevice, traits } = context;
  const name = `Device: ${device.name}${setting.baseline ? ", at baseline" : ""}`;
  if (!gpuDevice) return [name];
  return [
    name,
    `Adapter: ${fieldsOf(gpuDevice.adapterInfo ?? {})}`,
    `Features: ${[...device.features].join(" ")}`,
    `Probes: ${fieldsOf(traits)}`,
    `Limits: ${fieldsOf(gpuDevice.limits)}`,
  ];
}
