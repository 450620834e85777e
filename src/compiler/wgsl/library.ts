import atomics from "../../../shaders/atomics.wgsl?raw";
import core from "../../../shaders/core.wgsl?raw";
import float32 from "../../../shaders/float32.wgsl?raw";
import integers from "../../../shaders/integers.wgsl?raw";
import phases from "../../../shaders/phases.wgsl?raw";
import rounding from "../../../shaders/rounding.wgsl?raw";
import softFloat32 from "../../../shaders/soft-float32.wgsl?raw";
import status from "../../../shaders/status.wgsl?raw";
import waits from "../../../shaders/waits.wgsl?raw";
import warp from "../../../shaders/warp.wgsl?raw";
import { libraryOf } from "./linker.ts";

const files = [core, atomics, phases, status, waits, warp, integers, rounding, float32, softFloat32];

/** A declaration from `shaders/`. All the files share one name space, with those of `extras.ts`. */
export const libraryDeclaration = libraryOf(files);
