export type { DeviceValues, HostValues, TaskArguments } from "./arguments.ts";
export type { TaskStream } from "./commands.ts";
export type { CudaKernel } from "./cuda/kernel.ts";
export type { Access, AccessMode, LogicalData, Token } from "./data.ts";
export {
  interpret,
  type KernelNeeds,
  type MappedLevel,
  type Mapping,
  type PlaceLimits,
  type Reach,
  type ThreadLocation,
} from "./mapping.ts";
export type { Partition } from "./partition.ts";
export { type Grid, grid, type Place } from "./places.ts";
export { con, type LevelChanges, mem, type Policy, par, type Scope } from "./policy.ts";
export type { Operator } from "./reductions.ts";
export type { Box, Shape } from "./shape.ts";
export type { Task } from "./task.ts";
export {
  createTaskContext,
  type DeviceBody,
  type LaunchTaskOptions,
  type TaskContext,
  type TaskContextOptions,
  type TaskOptions,
} from "./task-context.ts";
export type { TaskNode } from "./task-graph.ts";
