/** Moves pictures between WebGPU's textures and device memory. */
import importWgsl from "../../shaders/import-texture.wgsl?raw";
import presentWgsl from "../../shaders/present.wgsl?raw";
import type { ImageShape, Native } from "../runtime/backend.ts";
import { UsageError } from "../runtime/errors.ts";
import type { ByteRange } from "../runtime/ranges.ts";
import { sizeForItems } from "./dispatches.ts";
import { COMPUTE_STAGE, Usage } from "./flags.ts";
import { bindingAround, boxOf } from "./transfers.ts";

const TextureUsage = { copyTarget: 2, binding: 4, attachment: 16 } as const;
const ELEMENTS_IN_WORD = { u8: 4, f16: 2, f32: 1 } as const;

/** Each of its operations is submitted by itself, so one small uniform buffer serves them all. */
export class Pictures {
  readonly #presenters = new Map<GPUTextureFormat, GPURenderPipeline>();
  readonly #formats = new WeakMap<GPUCanvasContext, GPUTextureFormat>();
  #importer: GPUComputePipeline | undefined;
  #uniform: GPUBuffer | undefined;

  constructor(private readonly device: GPUDevice) {}

  present(
    source: ByteRange,
    { width, height, channels, type }: ImageShape,
    canvas: HTMLCanvasElement | OffscreenCanvas,
  ): Native {
    const context = (canvas as OffscreenCanvas).getContext("webgpu");
    if (!context) throw new UsageError("the canvas already has a context that is not WebGPU's; use a new canvas");
    const pipeline = this.#presenter(this.#configure(context));
    const encode = (encoder: GPUCommandEncoder): void => {
      const box = boxOf(source);
      const pixels = bindingAround(box);
      const words = [width, height, channels, Number(type === "f32"), box.offset - pixels.offset];
      const view = context.getCurrentTexture().createView();
      const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, this.#group(pipeline, words, pixels));
      pass.draw(3);
      pass.end();
    };
    return { kind: "native", allocations: [source.allocation], encode };
  }

  importTexture(target: ByteRange, shape: ImageShape, source: GPUTexture | GPUCopyExternalImageSource): Native {
    const isTexture = "createView" in source;
    if (
      isTexture &&
      (!(source.usage & TextureUsage.binding) || source.dimension !== "2d" || /int$/.test(source.format))
    ) {
      throw new UsageError(
        "a GPUTexture to import must be 2D, of a float or normalised format, and have TEXTURE_BINDING usage",
      );
    }
    const texture = isTexture ? source : this.#capture(source, shape);
    const encode = (encoder: GPUCommandEncoder): void => {
      this.#importer ??= this.#createImporter();
      const texels = bindingAround(boxOf(target));
      const words = [shape.width, shape.channels, ELEMENTS_IN_WORD[shape.type]];
      const pass = encoder.beginComputePass();
      pass.setPipeline(this.#importer);
      pass.setBindGroup(
        0,
        this.#group(this.#importer, words, texels, texture.createView({ dimension: "2d", arrayLayerCount: 1 })),
      );
      pass.dispatchWorkgroups(...sizeForItems(texels.size / 4));
      pass.end();
    };
    return {
      kind: "native",
      allocations: [target.allocation],
      encode,
      release: isTexture ? undefined : () => texture.destroy(),
    };
  }

  dispose(): void {
    this.#uniform?.destroy();
  }

  /** A video frame may be closed, and a canvas redrawn, before the command's turn comes. */
  #capture(source: GPUCopyExternalImageSource, { width, height, type }: ImageShape): GPUTexture {
    const usage = TextureUsage.copyTarget | TextureUsage.binding | TextureUsage.attachment;
    const format = type === "u8" ? "rgba8unorm" : "rgba32float";
    const texture = this.device.createTexture({ size: [width, height], format, usage });
    try {
      this.device.queue.copyExternalImageToTexture({ source }, { texture }, [width, height]);
      return texture;
    } catch (cause) {
      texture.destroy();
      throw new UsageError(`the picture cannot be imported: ${(cause as Error).message}`, { cause });
    }
  }

  /** A canvas that the application has configured for this device stays as it is. */
  #configure(context: GPUCanvasContext): GPUTextureFormat {
    const configuration = context.getConfiguration?.();
    if (configuration?.device === this.device) return configuration.format;
    // Older browsers do not tell a canvas's configuration.
    const known = configuration ? undefined : this.#formats.get(context);
    if (known) return known;
    const format = navigator.gpu.getPreferredCanvasFormat();
    context.configure({ device: this.device, format });
    this.#formats.set(context, format);
    return format;
  }

  #presenter(format: GPUTextureFormat): GPURenderPipeline {
    const known = this.#presenters.get(format);
    if (known) return known;
    const module = this.device.createShaderModule({ code: presentWgsl });
    const pipeline = this.device.createRenderPipeline({
      layout: "auto",
      vertex: { module },
      fragment: { module, targets: [{ format }] },
    });
    this.#presenters.set(format, pipeline);
    return pipeline;
  }

  #createImporter(): GPUComputePipeline {
    const { device } = this;
    const kinds = [
      { buffer: { type: "uniform" } },
      { buffer: { type: "storage" } },
      { texture: { sampleType: "unfilterable-float" } },
    ] as const;
    const layout = device.createBindGroupLayout({
      entries: kinds.map((kind, binding) => ({ binding, visibility: COMPUTE_STAGE, ...kind })),
    });
    return device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module: device.createShaderModule({ code: importWgsl }) },
    });
  }

  #group(pipeline: GPUPipelineBase, words: number[], ...resources: GPUBindingResource[]): GPUBindGroup {
    const { device } = this;
    this.#uniform ??= device.createBuffer({ size: 32, usage: Usage.uniform | Usage.copyTarget });
    device.queue.writeBuffer(this.#uniform, 0, Uint32Array.from(words));
    const entries = [{ buffer: this.#uniform }, ...resources].map((resource, binding) => ({ binding, resource }));
    return device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  }
}
