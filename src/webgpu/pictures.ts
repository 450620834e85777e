/** Moves pictures between WebGPU's textures and device memory: what must be done as the command is enqueued. */
import type { ImageShape, Native } from "../runtime/backend.ts";
import { UsageError } from "../runtime/errors.ts";
import type { ByteRange } from "../runtime/ranges.ts";
import type { PicturePasses } from "./picture-passes.ts";

const TextureUsage = { copyTarget: 2, binding: 4, attachment: 16 } as const;

export class Pictures {
  readonly #configured = new WeakSet<GPUCanvasContext>();
  #passes: PicturePasses | undefined;

  constructor(private readonly device: GPUDevice) {}

  present(source: ByteRange, shape: ImageShape, canvas: HTMLCanvasElement | OffscreenCanvas): Native {
    const context = (canvas as OffscreenCanvas).getContext("webgpu");
    if (!context) throw new UsageError("the canvas already has a context that is not WebGPU's; use a new canvas");
    this.#configure(context);
    return this.#operation(source, (passes, encoder) =>
      passes.present(encoder, source, shape, context.getCurrentTexture()),
    );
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
    const operation = this.#operation(target, (passes, encoder) =>
      passes.importTexture(encoder, target, shape, texture),
    );
    return isTexture ? operation : { ...operation, release: () => texture.destroy() };
  }

  dispose(): void {
    this.#passes?.dispose();
  }

  #operation({ allocation }: ByteRange, encode: (passes: PicturePasses, encoder: GPUCommandEncoder) => void): Native {
    let failure: unknown;
    return {
      kind: "native",
      allocations: [allocation],
      encode: (encoder) => encode(this.#passes as PicturePasses, encoder),
      obstacle: () => {
        if (failure) throw failure;
        if (this.#passes) return undefined;
        return this.#loadPasses().catch((error) => {
          failure = error;
        });
      },
    };
  }

  async #loadPasses(): Promise<void> {
    const { PicturePasses } = await import("./picture-passes.ts");
    this.#passes ??= new PicturePasses(this.device);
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
  #configure(context: GPUCanvasContext): void {
    const { device } = this;
    // Older browsers do not tell a canvas's configuration.
    if (context.getConfiguration ? context.getConfiguration()?.device === device : this.#configured.has(context))
      return;
    context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
    this.#configured.add(context);
  }
}
