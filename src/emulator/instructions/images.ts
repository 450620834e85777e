import type { Operand } from "../../ptx/ast.ts";
import { type ChannelType, channelTypes, IMAGE_HEADER_BYTES, imageHeader, samplingFlags } from "../../ptx/images.ts";
import { READ, WRITE } from "../machine/access-flags.ts";
import { noteAccess } from "../machine/addressing.ts";
import { fault } from "../machine/faults.ts";
import { forEachLane, hex } from "../machine/lanes.ts";
import type { Region } from "../machine/memory.ts";
import type { Warp } from "../machine/state.ts";
import { clamp } from "./bigints.ts";
import type { Decode, Decoder } from "./decoder.ts";
import { HIGH } from "./layout.ts";
import { payloadOf, readPayload, writePayload } from "./memory.ts";

export interface Image {
  readonly region: Region;
  /** Width, height, and depth or layers. */
  readonly sizes: readonly number[];
  readonly channels: number;
  readonly type: ChannelType;
  readonly channelBytes: number;
  /** The low word of the handle. */
  readonly sampling: number;
}

export function imageAt(warp: Warp, lane: number, handle: number): Image {
  const id = warp.words[handle + HIGH + lane];
  if (id === 0)
    fault(warp, lane, "bad-operand", "the texture or surface is null; pass one, or set it with module.bind");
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
export function imageOperand(
  x: Decoder,
  index: number,
): { handle: number; coordinates: number[]; layer: number | undefined } {
  const { handle, coordinates } = x.operand(index) as Extract<Operand, { kind: "image" }>;
  const axes = x.choose({ "1d": 1, a1d: 1, "2d": 2, a2d: 2 }) ?? 3;
  const columns = coordinates.map((coordinate) => x.source(coordinate, "b32"));
  const layer = x.has("a1d") || x.has("a2d") || x.has("acube") ? columns.shift() : undefined;
  return { handle: x.source(handle, "b64"), coordinates: columns.slice(0, axes), layer };
}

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
