import type { Operand } from "../../ptx/ast.ts";
import {
  type AddressMode,
  addressModes,
  type ChannelType,
  channelTypes,
  IMAGE_HEADER_BYTES,
  imageHeader,
  samplingFlags,
} from "../../ptx/images.ts";
import { noteAccess } from "../machine/addressing.ts";
import { fault } from "../machine/faults.ts";
import { forEachLane, hex, mergeBits } from "../machine/lanes.ts";
import type { Region } from "../machine/memory.ts";
import { READ, WRITE } from "../machine/observer.ts";
import type { Warp } from "../machine/warp.ts";
import { decodeFloat, F16, F32 } from "../numbers/formats.ts";
import { clamp } from "./bigints.ts";
import type { Decode, Decoder } from "./decoder.ts";
import { HIGH } from "./layout.ts";
import { payloadOf, readPart, readPayload, writePayload } from "./memory.ts";

interface Image {
  readonly region: Region;
  /** Width, height, and depth or layers. */
  readonly sizes: readonly number[];
  readonly channels: number;
  readonly type: ChannelType;
  readonly channelBytes: number;
  /** The low word of the handle. */
  readonly sampling: number;
}

function imageAt(warp: Warp, lane: number, handle: number): Image {
  const id = warp.words[handle + HIGH + lane];
  const region = warp.grid.environment.memory.regions.get(id);
  const field = (name: keyof typeof imageHeader): number => region?.words[imageHeader[name]] ?? 0;
  const sizes = [field("width"), field("height"), field("depth")];
  const [channels, type] = [field("channels"), channelTypes[field("channelType")]];
  const channelBytes = Number(type?.slice(1)) / 8;
  const bytes = sizes.reduce((product, size) => product * Math.max(size, 0), channels * channelBytes);
  if (!region || !(bytes > 0 && IMAGE_HEADER_BYTES + bytes <= region.size)) {
    fault(warp, lane, "bad-operand", `the handle of allocation ${hex(id)} is not that of a texture or surface`);
  }
  return { region, sizes, channels, type, channelBytes, sampling: warp.words[handle + lane] };
}

/** The columns of an image operand. A layered image's first coordinate is its layer. */
function imageOperand(x: Decoder, index: number): { handle: number; coordinates: number[]; layer: number | undefined } {
  const { handle, coordinates } = x.operand(index) as Extract<Operand, { kind: "image" }>;
  const axes = x.choose({ "1d": 1, a1d: 1, "2d": 2, a2d: 2 }) ?? 3;
  const columns = coordinates.map((coordinate) => x.source(coordinate, "b32"));
  const layer = x.has("a1d") || x.has("a2d") || x.has("acube") ? columns.shift() : undefined;
  return { handle: x.source(handle, "b64"), coordinates: columns.slice(0, axes), layer };
}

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

interface Tap {
  /** The texel's index in the image, or a negative number for the border. */
  readonly index: number;
  readonly weight: number;
}

/** The texels that a sample at `position`, in texels, draws on: x varies fastest. */
function tapsAt(
  image: Image,
  position: readonly number[],
  layer: number,
  filters: boolean,
  modes: readonly AddressMode[],
): Tap[] {
  const [width, height] = image.sizes;
  let taps: Tap[] = [{ index: layer * width * height, weight: STEPS }];
  position.forEach((coordinate, axis) => {
    const steps = filters ? Math.round((coordinate - 0.5) * STEPS) : Math.floor(coordinate) * STEPS;
    const first = Math.floor(steps / STEPS);
    const moved = (index: number, to: number): number => {
      const along = addressed(to, image.sizes[axis], modes[axis]);
      return index < 0 || along < 0 ? -1 : index + along * [1, width, width * height][axis];
    };
    const share = (weight: number): number => Math.round((weight * (steps - first * STEPS)) / STEPS);
    const near = taps.map(({ index, weight }) => ({ index: moved(index, first), weight: weight - share(weight) }));
    const far = taps.map(({ index, weight }) => ({ index: moved(index, first + 1), weight: share(weight) }));
    taps = filters ? [...near, ...far] : near;
  });
  return taps;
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

/** `tex`, or `tld4` when it `gathers`. Images have one level, so levels and gradients change nothing. */
export const sampleTexture =
  (gathers: boolean): Decode =>
  (x) => {
    const [results, isResident] = x.pair();
    const targets = x.elements(results).map((element) => x.target(element));
    const flag = isResident ? x.target(isResident) : x.temporary();
    const { handle, coordinates, layer } = imageOperand(x, 1);
    const [isWhole, isCube] = [x.types[1] === "s32", x.has("cube") || x.has("acube")];
    const gathered = x.choose({ g: 1, b: 2, a: 3 }) ?? 0;
    return (warp, mask) => {
      const { words, floats } = warp;
      forEachLane(mask, (l) => {
        const image = imageAt(warp, l, handle);
        const { sampling, sizes, type } = image;
        const isNormalised = isCube || (!isWhole && (sampling & samplingFlags.normalizedCoordinates) !== 0);
        let position = coordinates.map((column) => (isWhole ? words[column + l] : floats[column + l] || 0));
        let plane = layer === undefined ? 0 : words[layer + l] >>> 0;
        if (isCube) {
          const [face, ...place] = cubeFace(position);
          [plane, position] = [6 * plane + face, place];
        }
        const modes = position.map((_, axis) => {
          const mode = addressModes[(sampling >> (2 * axis)) & 3];
          return isCube || (!isNormalised && mode !== "border") ? "clamp" : mode;
        });
        position = position.map(
          (coordinate, axis) => clamp(coordinate || 0, -(2 ** 30), 2 ** 30) * (isNormalised ? sizes[axis] : 1),
        );
        const givesFloats = type[0] === "f" || (sampling & samplingFlags.normalizedValues) !== 0;
        const filters = gathers || (!isWhole && givesFloats && (sampling & samplingFlags.linearFilter) !== 0);
        const taps = tapsAt(image, position, Math.min(plane, sizes[2] - 1), filters, modes);
        const weighed = (channel: number): number =>
          taps.reduce(
            (sum, { index, weight }) => (weight ? sum + (channelAt(image, index, channel) * weight) / STEPS : sum),
            -0,
          );
        targets.forEach((column, channel) => {
          const value = gathers ? channelAt(image, taps[[2, 3, 1, 0][channel]].index, gathered) : weighed(channel);
          (givesFloats ? floats : words)[column + l] = value;
        });
      });
      mergeBits(words, flag, mask, -1);
    };
  };

/** `txq` and `suq`. */
export const queryImage: Decode = (x) => {
  const d = x.target();
  const { handle } = imageOperand(x, 1);
  const axis = x.choose({ width: 0, height: 1, depth: 2, array_size: 2 });
  return (warp, mask) =>
    forEachLane(mask, (l) => {
      const { sizes, sampling } = imageAt(warp, l, handle);
      warp.words[d + l] = axis === undefined ? Math.sign(sampling & samplingFlags.normalizedCoordinates) : sizes[axis];
    });
};

/** `suld` and `sust`, whose x counts bytes. */
export const accessSurface =
  (stores: boolean): Decode =>
  (x) => {
    const { handle, coordinates, layer } = imageOperand(x, stores ? 0 : 1);
    const payload = stores ? payloadOf(x, 1, "source") : payloadOf(x, 0, "target");
    const { bytes } = payload;
    const columns = [coordinates[0], coordinates[1] ?? x.constant(0), coordinates[2] ?? layer ?? x.constant(0)];
    const [clamps, traps] = [x.has("clamp"), x.has("trap")];
    return (warp, mask) =>
      forEachLane(mask, (l) => {
        const { region, sizes, channels, channelBytes } = imageAt(warp, l, handle);
        const rowBytes = sizes[0] * channels * channelBytes;
        const wanted = columns.map((column) => warp.words[column + l]);
        const lasts = [rowBytes - (rowBytes % bytes) - bytes, sizes[1] - 1, sizes[2] - 1];
        const [byte, row, plane] = wanted.map((coordinate, axis) => clamp(coordinate, 0, lasts[axis]));
        const describe = (): string => `${bytes}-byte surface access at (${wanted.join(", ")}) of ${region.label}`;
        if (wanted[0] % bytes !== 0) fault(warp, l, "misaligned", `misaligned ${describe()}`);
        if (lasts[0] < 0 || (!clamps && (byte !== wanted[0] || row !== wanted[1] || plane !== wanted[2]))) {
          if (traps) fault(warp, l, "out-of-bounds", `out-of-bounds ${describe()}`);
          if (!stores) for (const column of payload.columns) warp.words[column + l] = 0;
          return;
        }
        const at = IMAGE_HEADER_BYTES + (plane * sizes[1] + row) * rowBytes + byte;
        warp.region = region;
        if (!stores) readPayload(warp, l, at, payload);
        noteAccess(warp, l, at, bytes, stores ? WRITE | writePayload(warp, l, at, payload) : READ);
      });
  };
