import { channelTypes, samplingFlags, texelFields } from "../../../ptx/images.ts";
import { widenHalf } from "../../idioms/halves.ts";
import type { Image } from "../../idioms/image.ts";
import type { Builder } from "../../ir/builder.ts";
import { F16 } from "../../ir/formats.ts";
import { range } from "../../ir/fragments.ts";
import { numberOf, type Value } from "../../ir/ir.ts";

/** The logarithm of the bytes of each of `channelTypes`, a digit each from the right. */
const CHANNEL_SHIFTS = 0x21221100;

/** Reads a texture's texels. Its handle, unlike a surface's, has their format, so most of this folds away once a kernel is specialised. */
export class Texels {
  readonly #b: Builder;
  readonly #image: Image;
  readonly #type: Value;
  /** The logarithms of the bytes of a channel, and of the channels of a texel. */
  readonly #channelShift: Value;
  readonly #countShift: Value;
  /** How many bits a normalised value has, without its sign. Zero where values are not normalised. */
  readonly normalisedBits: Value;

  constructor(b: Builder, image: Image) {
    this.#b = b;
    this.#image = image;
    const field = (name: keyof typeof texelFields): Value => b.and(b.shr(image.sampling, texelFields[name]), 7);
    const isSurface = b.eq(field("channels"), 0);
    this.#type = b.select(isSurface, image.channelType, field("channelType"));
    this.#countShift = b.shr(b.select(isSurface, b.extract(image.shape, 3), field("channels")), 1);
    this.#channelShift = b.and(b.shr(CHANNEL_SHIFTS, b.shl(this.#type, 2)), 3);
    const normalises = b.ne(b.and(image.sampling, samplingFlags.normalizedValues), 0);
    this.normalisedBits = b.select(normalises, b.sub(b.shl(8, this.#channelShift), b.and(this.#type, 1)), 0);
  }

  /** The four channels of texel `index` as integers or `f32`, or zeros unless it is `inside`. */
  read(index: Value, inside: Value): Value[] {
    const b = this.#b;
    const texelShift = b.add(this.#channelShift, this.#countShift);
    const offset = b.shl(b.select(inside, index, 0), texelShift);
    const load = (at: Value, bytes: number): Value =>
      b.load({ space: "global", bytes }, this.#image.addressAt(b.and(at, -4)));
    const knownShift = numberOf(texelShift);
    const whole = knownShift === undefined ? undefined : load(offset, Math.max(2 ** knownShift, 4));
    const count = b.shl(1, this.#countShift);
    return range(4).map((channel) => {
      const within = b.shl(b.and(channel, b.sub(count, 1)), this.#channelShift);
      const at = b.or(offset, within);
      const word = whole ? b.extract(whole, (numberOf(within) as number) >> 2) : load(at, 4);
      return b.select(b.and(inside, b.ult(channel, count)), this.#decode(word, at), 0);
    });
  }

  #decode(word: Value, at: Value): Value {
    const b = this.#b;
    const spareBits = b.sub(32, b.shl(8, this.#channelShift));
    const top = b.shl(word, b.sub(spareBits, b.shl(b.and(at, 3), 3)));
    const integer = b.select(b.ne(b.and(this.#type, 1), 0), b.sar(top, spareBits), b.shr(top, spareBits));
    // The least signed number is -1 too.
    const least = b.sub(1, b.shl(1, this.normalisedBits));
    const limited = b.select(b.eq(this.normalisedBits, 0), integer, b.binary("smax", integer, least));
    return b.select(b.eq(this.#type, channelTypes.indexOf("f16")), widenHalf(b, F16, integer), limited);
  }
}
