import { capturing } from "./error-scopes.ts";
import { withGate } from "./gates.ts";
import type { Pools } from "./pools.ts";
import { remember } from "./remember.ts";

const KEPT_PIPELINES = 256;
/** WebGPU's default `maxBindGroups`. */
const MAX_GROUPS = 4;

export interface PipelineRequest {
  readonly label: string;
  readonly wgsl: string;
  readonly entryPoint: string;
  /** The entries of each bind group. */
  readonly groups: readonly GPUBindGroupLayoutEntry[][];
  readonly constants?: Record<string, number>;
  readonly immediateSize?: number;
  /** Makes the error for a shader that the device refuses. */
  readonly explain: (message: string) => Error;
}

export interface BuiltPipeline {
  readonly pipeline: GPUComputePipeline;
  /** Where it takes its gate, if it has one. */
  readonly gateGroup?: number;
}

/** A compute pipeline that is built off the main thread, and built again with a gate if the context comes to need them. */
export class Pipeline {
  layouts: readonly GPUBindGroupLayout[] = [];
  #built: BuiltPipeline | undefined;
  #wasArmed = false;
  #pending: Promise<void> | undefined;
  #error: Error | undefined;

  constructor(
    private readonly pools: Pools,
    private readonly request: PipelineRequest,
  ) {
    this.#build();
  }

  /** Only once there has been no obstacle. */
  get built(): BuiltPipeline {
    return this.#built as BuiltPipeline;
  }

  /** What to wait for until it is built. Throws if it never will be. */
  obstacle(): Promise<void> | undefined {
    if (this.#error) throw this.#error;
    if (!this.#pending && this.#wasArmed !== this.pools.gates.isArmed) this.#build();
    return this.#pending;
  }

  isReady(): boolean {
    return !this.#error && !this.obstacle();
  }

  #build(): void {
    const { device, gates, uniformLayout } = this.pools;
    const { label, wgsl, entryPoint, groups, constants = {}, immediateSize, explain } = this.request;
    const gateGroup = gates.isArmed && groups.length < MAX_GROUPS ? groups.length : undefined;
    this.#wasArmed = gates.isArmed;
    const [created, refusal] = capturing(device, ["validation", "internal"], () => {
      this.layouts = groups.map((entries, index) => this.layouts[index] ?? device.createBindGroupLayout({ entries }));
      const bindGroupLayouts = [...this.layouts, ...(gateGroup === undefined ? [] : [uniformLayout])];
      const layout = device.createPipelineLayout({ bindGroupLayouts, ...(immediateSize ? { immediateSize } : {}) });
      const module = device.createShaderModule({
        label,
        code: gateGroup === undefined ? wgsl : withGate(wgsl, entryPoint, gateGroup),
      });
      return device.createComputePipelineAsync({ label, layout, compute: { module, entryPoint, constants } });
    });
    this.#pending = created.then(
      (pipeline) => {
        this.#built = { pipeline, gateGroup };
        this.#pending = undefined;
      },
      async (error: Error) => {
        this.#error = explain(((await refusal) ?? error).message);
        this.#pending = undefined;
      },
    );
  }
}

/** Variants and reloaded modules that come to the same shader share its pipeline. */
export class PipelineCache {
  readonly #pipelines = new Map<string, Pipeline>();

  constructor(private readonly pools: Pools) {}

  get(request: PipelineRequest): Pipeline {
    const { wgsl, entryPoint, groups, constants } = request;
    const key = JSON.stringify([entryPoint, groups, constants]) + wgsl;
    return remember(this.#pipelines, key, KEPT_PIPELINES, () => new Pipeline(this.pools, request));
  }
}
