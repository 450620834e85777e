import { samplingFlags } from "../../../ptx/images.ts";
import { Image } from "../../idioms/image.ts";
import type { Builder } from "../../ir/builder.ts";
import { definePass } from "../../ir/contract.ts";
import { range } from "../../ir/fragments.ts";
import type { Graph } from "../../ir/graph.ts";
import type { Value, ValueOf } from "../../ir/ir.ts";
import { expandWithBlocks } from "../../ir/rewrite.ts";
import { promoteVariables } from "../promote-variables.ts";
import { simplify } from "../simplify.ts";

/** Stands for an index, or an offset, that lies outside the image. As in `images.wgsl`. */
const OUTSIDE = 0xffffffff;

class Sampler {
  readonly #b: Builder;
  readonly #image: Image;
  readonly #coordinates: readonly Value[];
  readonly #layer: Value | undefined;

  constructor(b: Builder, { args: [handle, ...coordinates], data }: ValueOf<"texture">) {
    this.#b = b;
    this.#image = new Image(b, handle);
    this.#layer = data.layered ? coordinates.pop() : undefined;
    this.#coordinates = coordinates;
  }

  fetch(): Value {
    const b = this.#b;
    return this.#texel(this.#coordinates.map((at, axis) => b.select(b.ult(at, this.#image.size(axis)), at, OUTSIDE)));
  }

  sample(): Value {
    const b = this.#b;
    const footprint = this.#footprint(this.#image.sampling);
    const linear = b.ne(b.and(this.#image.sampling, samplingFlags.linearFilter), 0);
    const fractions = range(3).map((axis) => (footprint[axis] ? b.extract(footprint[axis], 2) : b.u32(0)));
    return this.#foldCorners(b.select(linear, 1 << footprint.length, 1), (sum, corner) => {
      const weight = b.call("texture_weight", corner, ...fractions);
      return b.call("texture_blend", sum, this.#corner(footprint, corner), weight);
    });
  }

  gather(channel: number): Value {
    const b = this.#b;
    const footprint = this.#footprint(b.or(this.#image.sampling, samplingFlags.linearFilter));
    return this.#foldCorners(b.u32(4), (others, corner) =>
      b.call("texture_gather", others, b.extract(this.#corner(footprint, corner), channel), corner),
    );
  }

  /** A texel's four channels, or zeros where an index is `OUTSIDE`. */
  #texel([x, y = this.#b.u32(0), z = this.#b.u32(0)]: Value[]): Value {
    const b = this.#b;
    const { shape, channelType, sampling } = this.#image;
    const slice = this.#layer ? b.binary("umin", this.#layer, b.sub(this.#image.size(2), 1)) : z;
    const offset = b.call("texture_offset", shape, channelType, x, y, slice);
    const aligned = b.and(b.select(b.eq(offset, OUTSIDE), 0, offset), -16);
    const chunk = b.load({ space: "global", bytes: 16 }, this.#image.addressAt(aligned));
    return b.call("texture_decode", chunk, offset, shape, channelType, sampling);
  }

  /** For each axis: the indices of the two nearest texels, and the second one's weight in 256ths. */
  #footprint(sampling: Value): Value[] {
    const b = this.#b;
    // The hardware samples a lone line as a plane at y = 0, so a border along y takes half the weight.
    const point = this.#coordinates.length === 1 && !this.#layer ? [...this.#coordinates, b.u32(0)] : this.#coordinates;
    return point.map((at, axis) => b.call("texture_axis", at, this.#image.size(axis), sampling, axis));
  }

  /** Bit `axis` of `corner` chooses the second texel along that axis. */
  #corner(footprint: Value[], corner: Value): Value {
    const b = this.#b;
    const isSecond = (axis: number): Value => b.ne(b.and(corner, 1 << axis), 0);
    return this.#texel(footprint.map((each, axis) => b.select(isSecond(axis), b.extract(each, 1), b.extract(each, 0))));
  }

  /** Folds `step` over the first `count` corners, in a loop so that the shader has one fetch. */
  #foldCorners(count: Value, step: (sum: Value, corner: Value) => Value): Value {
    const b = this.#b;
    const sum = b.variable("texel", b.join(range(4).map(() => b.u32(0))));
    const corner = b.variable("corner", b.u32(0));
    b.loop((breakIf) => {
      b.set(sum, step(b.get(sum), b.get(corner)));
      b.set(corner, b.add(b.get(corner), 1));
      breakIf(b.ule(count, b.get(corner)));
    });
    return b.get(sum);
  }
}

/** Addresses and filters textures in code. Their loads are then traced like any others. */
export const expandTextures = definePass(
  { name: "expand-textures", needs: ["ssa"], leaves: ["expandedTextures"], breaks: ["normalLoops"] },
  (graph: Graph): void => {
    const expanded = expandWithBlocks(graph, "texture", (b, read) =>
      new Sampler(b, read)[read.data.kind](read.data.channel),
    );
    if (!expanded) return;
    promoteVariables(graph);
    simplify(graph);
  },
);
