import atomics from "../../../shaders/atomics.wgsl?raw";
import core from "../../../shaders/core.wgsl?raw";
import float32 from "../../../shaders/float32.wgsl?raw";
import float64 from "../../../shaders/float64.wgsl?raw";
import heap from "../../../shaders/heap.wgsl?raw";
import images from "../../../shaders/images.wgsl?raw";
import integers from "../../../shaders/integers.wgsl?raw";
import matrices from "../../../shaders/matrices.wgsl?raw";
import phases from "../../../shaders/phases.wgsl?raw";
import rounding from "../../../shaders/rounding.wgsl?raw";
import softFloat32 from "../../../shaders/soft-float32.wgsl?raw";
import status from "../../../shaders/status.wgsl?raw";
import warp from "../../../shaders/warp.wgsl?raw";
import { splitDeclarations } from "./linker.ts";

const files = [
  core,
  atomics,
  phases,
  status,
  heap,
  images,
  matrices,
  warp,
  integers,
  rounding,
  float32,
  softFloat32,
  float64,
];

let declarations: Map<string, string> | undefined;

/** A declaration from `shaders/`. All the files share one name space. */
export function libraryDeclaration(name: string): string | undefined {
  declarations ??= files.reduce((all, file) => splitDeclarations(file, all), new Map<string, string>());
  return declarations.get(name);
}
