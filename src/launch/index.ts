export type { ReadFile } from "./arrays.ts";
export { compareResults } from "./compare.ts";
export { decodeElements } from "./elements.ts";
export {
  type ArgumentSpec,
  type ArraySpec,
  type ElementType,
  type ImageSpec,
  type LaunchFile,
  LaunchFileError,
  type LaunchSpec,
  type Results,
  type TextureSpec,
  type Tolerance,
} from "./format.ts";
export { parseLaunchFile, parseResults } from "./parse.ts";
export { type LaunchFileInputs, type PreparedLaunchFile, prepareLaunchFile, runLaunchFile } from "./run.ts";
