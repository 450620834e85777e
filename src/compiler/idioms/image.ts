import { IMAGE_HEADER_BYTES, imageHeader } from "../../ptx/images.ts";
import type { Builder } from "../ir/builder.ts";
import type { Value } from "../ir/ir.ts";

/** What a texture's or a surface's handle leads to, in the layout of `src/ptx/images.ts`. */
export class Image {
  readonly sampling: Value;
  /** Width, height, depth and channels. */
  readonly shape: Value;
  readonly channelType: Value;
  readonly #b: Builder;
  readonly #base: Value;

  constructor(b: Builder, handle: Value) {
    this.#b = b;
    this.sampling = b.lo(handle);
    this.#base = b.sub(handle, b.zext(this.sampling));
    this.shape = b.load({ space: "global", bytes: 16 }, this.#base);
    this.channelType = b.load({ space: "global", bytes: 4 }, b.add(this.#base, 4 * imageHeader.channelType));
  }

  size(axis: number): Value {
    return this.#b.extract(this.shape, axis);
  }

  addressAt(offset: Value): Value {
    return this.#b.add(this.#base, this.#b.zext(this.#b.add(offset, IMAGE_HEADER_BYTES)));
  }
}
