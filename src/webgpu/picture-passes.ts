/** The passes that draw pixels on a canvas and pack a texture into an image. Loaded when a picture is first moved. */
import importWgsl from "../../shaders/import-texture.wgsl?raw";
import presentWgsl from "../../shaders/present.wgsl?raw";
import type { ImageShape } from "../runtime/backend.ts";
import type { ByteRange } from "../runtime/ranges.ts";
import { sizeForItems } from "./dispatches.ts";
import { COMPUTE_STAGE, Usage } from "./flags.ts";
import { bindingAround, boxOf } from "./transfers.ts";

const ELEMENTS_IN_WORD = { u8: 4, f16: 2, f32: 1 } as const;

/** Each pass is submitted by itself, so one small uniform buffer serves them all. */
export class PicturePasses {
  readonly #presenters = new Map<GPUTextureFormat, GPURenderPipeline>();
  #importer: GPUComputePipeline | undefined;
  #uniform: GPUBuffer | undefined;

  constructor(private readonly device: GPUDevice) {}

  present(encoder: GPUCommandEncoder, source: ByteRange, shape: ImageShape, target: GPUTexture): void {
    const pipeline = this.#presenter(target.format);
    const box = boxOf(source);
    const pixels = bindingAround(box);
    const words = [shape.width, shape.height, shape.channels, Number(shape.type === "f32"), box.offset - pixels.offset];
    const view = target.createView();
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.#group(pipeline, words, pixels));
    pass.draw(3);
    pass.end();
  }

  importTexture(encoder: GPUCommandEncoder, target: ByteRange, shape: ImageShape, source: GPUTexture): void {
    this.#importer ??= this.#createImporter();
    const texels = bindingAround(boxOf(target));
    const words = [shape.width, shape.channels, ELEMENTS_IN_WORD[shape.type]];
    const view = source.createView({ dimension: "2d", arrayLayerCount: 1 });
    const pass = encoder.beginComputePass();
    pass.setPipeline(this.#importer);
    pass.setBindGroup(0, this.#group(this.#importer, words, texels, view));
    pass.dispatchWorkgroups(...sizeForItems(texels.size / 4));
    pass.end();
  }

  dispose(): void {
    this.#uniform?.destroy();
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
