import { addressModes, samplingFlags } from "../../../ptx/images.ts";
import { Image } from "../../idioms/image.ts";
import type { Builder } from "../../ir/builder.ts";
import { definePass } from "../../ir/contract.ts";
import { range } from "../../ir/fragments.ts";
import type { Graph } from "../../ir/graph.ts";
import { numberOf, type Value, type ValueOf } from "../../ir/ir.ts";
import { expandWithBlocks } from "../../ir/rewrite.ts";
import { promoteVariables } from "../promote-variables.ts";
import { simplify } from "../simplify.ts";
import { Texels } from "./texels.ts";

/** Filter weights are whole 256ths. */
const WHOLE_WEIGHT = 256;

/** `tld4` goes round the corners from the lower left. */
const GATHERED_CORNERS = [2, 3, 1, 0];

class Sampler {
  readonly #b: Builder;
  readonly #image: Image;
  readonly #texels: Texels;
  readonly #coordinates: readonly Value[];
  readonly #layer: Value | undefined;

  constructor(b: Builder, { args: [handle, ...coordinates], data }: ValueOf<"texture">) {
    this.#b = b;
    this.#image = new Image(b, handle);
    this.#texels = new Texels(b, this.#image);
    this.#layer = data.layered ? coordinates.pop() : undefined;
    this.#coordinates = coordinates;
  }

  fetch(): Value {
    const channels = this.#texel(this.#coordinates, () => this.#b.bool(true));
    return this.#b.join(channels.map((channel) => this.#unfiltered(channel)));
  }

  sample(): Value {
    const b = this.#b;
    const footprint = this.#footprint(this.#image.sampling);
    const linear = b.ne(b.and(this.#image.sampling, samplingFlags.linearFilter), 0);
    if (numberOf(linear) === 0) return b.join(this.#corner(footprint, b.u32(0)).map((each) => this.#unfiltered(each)));
    const fractions = range(3).map((axis) => (footprint[axis] ? b.extract(footprint[axis], 2) : b.u32(0)));
    const { normalisedBits } = this.#texels;
    const blends = b.or(linear, b.ne(normalisedBits, 0));
    const sums = this.#foldCorners(b.select(linear, 1 << footprint.length, 1), (before, corner) => {
      const weight = b.call("texture_weight", corner, ...fractions);
      return this.#corner(footprint, corner).map((channel, at) =>
        b.select(blends, b.call("texture_blend", before[at], channel, weight, normalisedBits), channel),
      );
    });
    return b.join(sums.map((sum) => b.call("texture_finish", sum, normalisedBits)));
  }

  gather(channel: number): Value {
    const b = this.#b;
    const footprint = this.#footprint(b.or(this.#image.sampling, samplingFlags.linearFilter));
    return b.join(GATHERED_CORNERS.map((corner) => this.#unfiltered(this.#corner(footprint, b.u32(corner))[channel])));
  }

  #unfiltered(channel: Value): Value {
    const b = this.#b;
    const { normalisedBits } = this.#texels;
    return b.select(
      b.eq(normalisedBits, 0),
      channel,
      b.call("texture_finish", b.mul(channel, WHOLE_WEIGHT), normalisedBits),
    );
  }

  /** A texel's four channels, or zeros where it lies outside the image. */
  #texel(indices: readonly Value[], mayBeOutside: (axis: number) => Value): Value[] {
    const b = this.#b;
    const size = (axis: number): Value => this.#image.size(axis);
    const [x, y = b.u32(0), z = b.u32(0)] = indices;
    const slice = this.#layer ? b.binary("umin", this.#layer, b.sub(size(2), 1)) : z;
    const inside = indices
      .map((index, axis) => b.or(b.not(mayBeOutside(axis)), b.ult(index, size(axis))))
      .reduce((all, each) => b.and(all, each));
    return this.#texels.read(b.add(b.mul(b.add(b.mul(slice, size(1)), y), size(0)), x), inside);
  }

  /** For each axis: the indices of the two nearest texels, and the second one's weight in 256ths. */
  #footprint(sampling: Value): Value[] {
    const b = this.#b;
    // The hardware samples a lone line as a plane at y = 0, so a border along y takes half the weight.
    const point = this.#coordinates.length === 1 && !this.#layer ? [...this.#coordinates, b.u32(0)] : this.#coordinates;
    return point.map((at, axis) => b.call("texture_axis", at, this.#image.size(axis), sampling, axis));
  }

  /** Bit `axis` of `corner` chooses the second texel along that axis. */
  #corner(footprint: Value[], corner: Value): Value[] {
    const b = this.#b;
    const isSecond = (axis: number): Value => b.ne(b.and(corner, 1 << axis), 0);
    return this.#texel(
      footprint.map((each, axis) => b.select(isSecond(axis), b.extract(each, 1), b.extract(each, 0))),
      (axis) => b.eq(b.and(b.shr(this.#image.sampling, 2 * axis), 3), addressModes.indexOf("border")),
    );
  }

  /** Folds `step` over the first `count` corners. Until that is known, it takes a loop, so that the shader stays short. */
  #foldCorners(count: Value, step: (sums: Value[], corner: Value) => Value[]): Value[] {
    const b = this.#b;
    const zeros = range(4).map(() => b.u32(0));
    const known = numberOf(count);
    if (known !== undefined) return range(known).reduce((before, at) => step(before, b.u32(at)), zeros);
    const sums = zeros.map((zero) => b.variable("texel", zero));
    const current = (): Value[] => sums.map((sum) => b.get(sum));
    const corner = b.variable("corner", b.u32(0));
    b.loop((breakIf) => {
      for (const [at, sum] of step(current(), b.get(corner)).entries()) b.set(sums[at], sum);
      b.set(corner, b.add(b.get(corner), 1));
      breakIf(b.ule(count, b.get(corner)));
    });
    return current();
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
