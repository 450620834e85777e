import type { Target } from "../compiler/target.ts";
import type { BackendHost, DeviceLimits, Job, Launch, LaunchPlan, Translation } from "../runtime/backend.ts";
import type { GpuAllocation } from "./allocation.ts";
import type { Background } from "./background/background.ts";
import type { GpuMemory } from "./memory.ts";
import type { PipelineCache } from "./pipelines.ts";
import type { Pools } from "./pools.ts";
import type { StatusReader } from "./status-reader.ts";
import type { Submission } from "./submission.ts";
import type { Transfers } from "./transfers.ts";
import type { WatchdogGuard } from "./watchdog-guard.ts";

/** What the kernels of one context share. */
export interface Services {
  readonly device: GPUDevice;
  readonly host: BackendHost;
  readonly target: Target;
  readonly limits: DeviceLimits;
  readonly memory: GpuMemory;
  readonly pools: Pools;
  readonly pipelines: PipelineCache;
  readonly transfers: Transfers;
  readonly status: StatusReader;
  readonly background: Background;
  readonly watchdog: WatchdogGuard;
  /** Made when first needed. */
  shared(role: "heap" | "gridBarrier"): GpuAllocation;
}

/** How to run a kernel on certain memory. Launches that differ only in scalars and grid share one. */
export interface GpuPlan extends LaunchPlan {
  readonly translation: Translation;
  encode(submission: Submission, launch: Launch, job: Job): void;
  /** The job has failed, and will not be encoded. */
  abandon?(job: Job): void;
}

export interface LaunchPlanner {
  plan(launch: Launch): GpuPlan;
}
