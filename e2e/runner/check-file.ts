import { createContext } from "warploom";
import { compareResults, parseLaunchFile, parseResults, runLaunchFile } from "warploom/launch";
import { findGpu } from "../../src/webgpu/gpu.ts";
import type { Handler } from "../support/handler.ts";
import { type Imitated, imitateOnAll, quirks } from "../support/quirks.ts";

export interface Check {
  readonly folder: string;
  readonly ptx: string;
  /** By default that of the file `ptx`. */
  readonly text?: string;
  readonly device: "webgpu" | "emulator";
  readonly baseline?: boolean;
  readonly generalForms?: boolean;
  readonly subgroupMatrices?: boolean;
  readonly sanitize?: boolean;
  /** The same in every check that a process gets. */
  readonly imitate?: readonly Imitated[];
  readonly exact: boolean;
  /** How many times to run it, each time on fresh memory. */
  readonly repeat: number;
}

export interface Verdict {
  readonly device: string;
  readonly differences: readonly string[];
}

let isImitating = false;

/** Runs one `.ptx` file of a case, and compares with what NVIDIA hardware computed. */
export const checkFile: Handler<Check, Verdict> = async (check, readHostFile) => {
  const { device, baseline, generalForms, subgroupMatrices, exact } = check;
  if (check.imitate && !isImitating) {
    imitateOnAll(
      (await findGpu()) as GPU,
      check.imitate.flatMap((name) => quirks[name]),
    );
    isImitating = true;
  }
  const readFile = (name: string): Promise<Uint8Array> => readHostFile(`${check.folder}/${name}`);
  const file = parseLaunchFile(await readFile("case.json"), "case.json");
  const expected = parseResults(await readFile("expected.json"));
  const source = { ptx: check.text ?? new TextDecoder().decode(await readFile(check.ptx)), file: check.ptx };
  let stdout = "";
  const onPrint = (text: string): void => {
    stdout += text;
  };
  const emulator = { checkers: check.sanitize };
  const context = await createContext({ device, baseline, generalForms, subgroupMatrices, exact, emulator, onPrint });
  try {
    let differences: string[] = [];
    for (let run = 0; run < check.repeat && differences.length === 0; run++) {
      stdout = "";
      const { buffers } = await runLaunchFile(context, file, { module: await context.loadModule(source), readFile });
      differences = compareResults(file, { buffers, stdout }, expected);
    }
    return { device: context.device.name, differences };
  } finally {
    context.dispose();
  }
};
