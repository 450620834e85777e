import wgsl from "../../../shaders/probe-fences.wgsl?raw";
import { buildProbe, runProbe } from "./run.ts";

const INVOCATIONS = 64;
const HEADER_WORDS = 2;

/** False if a flag was seen ahead of its message. One short run can show that fences fail, but not prove that they hold. */
export async function fencesHold(device: GPUDevice, workgroups: number): Promise<boolean> {
  const zeros = new ArrayBuffer(4 * (HEADER_WORDS + 2 * INVOCATIONS * workgroups));
  const [, overtaken] = new Uint32Array(await runProbe(device, await buildProbe(device, wgsl), zeros, workgroups));
  return overtaken === 0;
}
