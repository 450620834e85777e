import { capturing } from "./error-scopes.ts";
import { remember } from "./remember.ts";

const KEPT_PIPELINES = 256;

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

/** A compute pipeline that is built off the main thread. */
export class Pipeline {
  readonly layouts: readonly GPUBindGroupLayout[];
  #pipeline: GPUComputePipeline | undefined;
  #pending: Promise<void> | undefined;
  #error: Error | undefined;

  constructor(
    device: GPUDevice,
    { label, wgsl, entryPoint, groups, constants = {}, immediateSize, explain }: PipelineRequest,
  ) {
    const [{ layouts, created }, refusal] = capturing(device, ["validation", "internal"], () => {
      const layouts = groups.map((entries) => device.createBindGroupLayout({ entries }));
      const layout = device.createPipelineLayout({
        bindGroupLayouts: layouts,
        ...(immediateSize ? { immediateSize } : {}),
      });
      const module = device.createShaderModule({ label, code: wgsl });
      return {
        layouts,
        created: device.createComputePipelineAsync({ label, layout, compute: { module, entryPoint, constants } }),
      };
    });
    this.layouts = layouts;
    this.#pending = created.then(
      (pipeline) => {
        this.#pipeline = pipeline;
        this.#pending = undefined;
      },
      async (error: Error) => {
        this.#error = explain(((await refusal) ?? error).message);
        this.#pending = undefined;
      },
    );
  }

  /** Only once there is no obstacle. */
  get gpu(): GPUComputePipeline {
    return this.#pipeline as GPUComputePipeline;
  }

  /** What to wait for until it is built. Throws if it never will be. */
  obstacle(): Promise<void> | undefined {
    if (this.#error) throw this.#error;
    return this.#pending;
  }
}

/** Variants and reloaded modules that come to the same shader share its pipeline. */
export class PipelineCache {
  readonly #pipelines = new Map<string, Pipeline>();

  constructor(private readonly device: GPUDevice) {}

  get(request: PipelineRequest): Pipeline {
    const { wgsl, entryPoint, groups, constants } = request;
    const key = JSON.stringify([entryPoint, groups, constants]) + wgsl;
    return remember(this.#pipelines, key, KEPT_PIPELINES, () => new Pipeline(this.device, request));
  }
}
