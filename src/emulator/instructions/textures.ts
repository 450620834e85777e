import { type AddressMode, addressModes, IMAGE_HEADER_BYTES, samplingFlags } from "../../ptx/images.ts";
import { forEachLane, mergeBits } from "../machine/lanes.ts";
import { decodeFloat, F16, F32, flushed } from "../numbers/formats.ts";
import { clamp } from "./bigints.ts";
import type { Decode } from "./decoder.ts";
import { type Image, imageAt, imageOperand } from "./images.ts";
import { readPart } from "./memory.ts";

/** A channel of the texel at `index`, or of the border for a negative one. */
function channelAt({ region, channels, type, channelBytes, sampling }: Image, index: number, channel: number): number {
  if (index < 0 || channel >= channels) return 0;
  const signed = type[0] === "i";
  const bits = readPart(region, IMAGE_HEADER_BYTES + (index * channels + channel) * channelBytes, channelBytes, signed);
  if (type[0] === "f") return decodeFloat(type === "f16" ? F16 : F32, bits);
  if (!(sampling & samplingFlags.normalizedValues)) return bits;
  return Math.max(bits / (2 ** (8 * channelBytes - (signed ? 1 : 0)) - 1), -1);
}

/** Brings a texel's index into the image, or gives -1 for the border. */
function addressed(index: number, size: number, mode: AddressMode): number {
  if (mode === "clamp") return clamp(index, 0, size - 1);
  if (mode === "border") return index >= 0 && index < size ? index : -1;
  const period = mode === "wrap" ? size : 2 * size;
  const folded = ((index % period) + period) % period;
  return folded < size ? folded : period - 1 - folded;
}

/** The texture unit places samples, and weighs texels, in steps of 1/256. */
const STEPS = 256;

/** It cuts a normalised coordinate to 21 bits of fraction. */
const NORMALISED_STEPS = 2 ** 21;

/** NaN counts as zero. */
function inTexels(coordinate: number, size: number, isNormalised: boolean): number {
  const finite = clamp(coordinate || 0, -(2 ** 30), 2 ** 30);
  return isNormalised ? (Math.floor(finite * NORMALISED_STEPS) / NORMALISED_STEPS) * size : finite;
}

/** Along one axis: the texels on either side of a sample, -1 for the border, and the second one's share. */
type Straddle = readonly [first: number, second: number, share: number];

function straddle(coordinate: number, size: number, mode: AddressMode, filters: boolean): Straddle {
  const steps = filters ? Math.round((coordinate - 0.5) * STEPS) : Math.floor(coordinate) * STEPS;
  const first = Math.floor(steps / STEPS);
  const isPastEdge = mode === "clamp" && (first < 0 || first >= size - 1);
  return [addressed(first, size, mode), addressed(first + 1, size, mode), isPastEdge ? 0 : steps - first * STEPS];
}

/** The texels that a sample draws on, with whole weights that are rounded as the hardware's are: by z, x and then y. */
function tapsOf({ sizes: [width, height] }: Image, axes: readonly Straddle[]): { index: number; weight: number }[] {
  const part = (weight: number, axis: number, side: number, bias: number): number => {
    const second = (weight * axes[axis][2] + bias) >> 8;
    return side ? second : weight - second;
  };
  return Array.from({ length: 8 }, (_, corner) => {
    const [right, lower, far] = [corner & 1, (corner >> 1) & 1, corner >> 2];
    const [x, y, z] = [axes[0][right], axes[1][lower], axes[2][far]];
    const weight = part(part(part(STEPS, 2, far, 0), 0, right, 128), 1, lower, 127 + right);
    return { index: (x | y | z) < 0 ? -1 : x + width * (y + height * z), weight };
  });
}

/** The face that a direction points to, and the normalised place on it. */
function cubeFace([x, y, z]: readonly number[]): [face: number, s: number, t: number] {
  const largest = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  const at = (face: number, s: number, t: number): [number, number, number] => [
    face,
    (s / largest + 1) / 2,
    (t / largest + 1) / 2,
  ];
  if (Math.abs(z) === largest) return z >= 0 ? at(4, x, -y) : at(5, -x, -y);
  if (Math.abs(y) === largest) return y >= 0 ? at(2, x, z) : at(3, x, -z);
  return x >= 0 ? at(0, -z, -y) : at(1, z, -y);
}

const HALF = 0x3f00_0000;

/** The corners that `tld4` returns, counter-clockwise from the lower left. */
const GATHERED_CORNERS = [2, 3, 1, 0];

/** `tex`, or `tld4` when it `gathers`. Images have one level, so levels and gradients change nothing. */
export const sampleTexture =
  (gathers: boolean): Decode =>
  (x) => {
    const [results, isResident] = x.pair();
    const targets = x.elements(results).map((element) => x.target(element));
    const flag = isResident ? x.target(isResident) : x.temporary();
    const { handle, coordinates, layer } = imageOperand(x, 1);
    // The hardware samples a line as a plane at y = 0, but a layered one along its middle.
    if (coordinates.length === 1) coordinates.push(x.constant(x.has("a1d") && x.types[1] === "f32" ? HALF : 0));
    const [isWhole, isCube] = [x.types[1] === "s32", x.has("cube") || x.has("acube")];
    const gathered = x.choose({ g: 1, b: 2, a: 3 }) ?? 0;
    return (warp, mask) => {
      const { words, floats } = warp;
      forEachLane(mask, (l) => {
        const image = imageAt(warp, l, handle);
        const { sampling, sizes, type } = image;
        const isNormalised = isCube || (!isWhole && (sampling & samplingFlags.normalizedCoordinates) !== 0);
        const givesFloats = type[0] === "f" || (sampling & samplingFlags.normalizedValues) !== 0;
        const filters = gathers || (!isWhole && givesFloats && (sampling & samplingFlags.linearFilter) !== 0);
        let position = coordinates.map((column) => (isWhole ? words[column + l] : flushed(F32, floats[column + l])));
        let plane = layer === undefined ? 0 : words[layer + l] >>> 0;
        if (isCube) {
          const [face, ...place] = cubeFace(position);
          [plane, position] = [6 * plane + face, place];
        }
        const axes = position.map((given, axis) => {
          const asked = isWhole ? "border" : addressModes[(sampling >> (2 * axis)) & 3];
          // Only normalised coordinates wrap or mirror.
          const mode = isCube || (!isNormalised && asked !== "border") ? "clamp" : asked;
          return straddle(inTexels(given, sizes[axis], isNormalised), sizes[axis], mode, filters);
        });
        axes[2] ??= straddle(plane, sizes[2], "clamp", false);
        const taps = tapsOf(image, axes);
        const drawnOn = taps.filter(({ weight }) => weight > 0);
        targets.forEach((column, channel) => {
          (givesFloats ? floats : words)[column + l] = gathers
            ? channelAt(image, taps[GATHERED_CORNERS[channel]].index, gathered)
            : drawnOn.reduce((sum, { index, weight }) => sum + (channelAt(image, index, channel) * weight) / STEPS, -0);
        });
      });
      mergeBits(words, flag, mask, -1);
    };
  };
