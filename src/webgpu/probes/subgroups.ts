import wgsl from "../../../shaders/probe-subgroups.wgsl?raw";
import { buildProbe, runProbe } from "./run.ts";

export interface SubgroupRequest {
  readonly width: number;
  /** Asks for that width by attribute, where the device has a choice. */
  readonly sizeControl: boolean;
  /** The largest workgroup that will be used: a device may allow it only so many subgroups. */
  readonly invocations: number;
}

/**
 * Whether subgroups really are that wide, and their lanes meet again after a branch or a loop. WGSL promises neither:
 * Metal says nothing of reconvergence, and lavapipe can report 32 lanes and run 16.
 */
export async function subgroupsActAsWarps(
  device: GPUDevice,
  { width, sizeControl, invocations }: SubgroupRequest,
): Promise<boolean> {
  const [extension, attribute] = sizeControl ? [", subgroup_size_control", ` @subgroup_size(${width})`] : ["", ""];
  const code = `enable subgroups${extension};
diagnostic(off, subgroup_uniformity);
${wgsl.replace("WORKGROUP", `@workgroup_size(${invocations})${attribute}`)}`;
  const pipeline = await buildProbe(device, code).catch(() => undefined);
  if (!pipeline) return false;
  const [, agreeing] = new Uint32Array(await runProbe(device, pipeline, Uint32Array.of(width, 0, 0).buffer));
  return agreeing === invocations;
}
