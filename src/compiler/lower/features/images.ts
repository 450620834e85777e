/** Textures and surfaces: addressing and filtering in code, over the layout in `src/ptx/images.ts`. */
import type { Instruction, Operand } from "../../../ptx/ast.ts";
import { IMAGE_HEADER_BYTES, imageHeader, samplingFlags } from "../../../ptx/images.ts";
import { bytesOf } from "../../../ptx/types.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/ir.ts";
import { elementsOf, type Lower, type Lowering, resultsOf } from "../lowering.ts";
import { chosen, has } from "../numbers/operands.ts";
import { range } from "./fragments.ts";

/** Stands for an index, or an offset, that lies outside the image. As in `images.wgsl`. */
const OUTSIDE = 0xffffffff;

const axisCounts = { "1d": 1, "2d": 2, "3d": 3, a1d: 1, a2d: 2 };

class Image {
  readonly b: Builder;
  readonly sampling: Value;
  /** Width, height, depth and channels. */
  readonly shape: Value;
  readonly channelType: Value;
  /** One for each axis. */
  readonly coordinates: readonly Operand[];
  readonly layer: Value | undefined;
  readonly #base: Value;

  constructor(context: Lowering, instruction: Instruction) {
    const { b } = context;
    const [{ handle, coordinates }] = instruction.operands.filter((operand) => operand.kind === "image");
    if (handle.kind === "symbol") context.unsupported("texture and surface references", "pass a cudaTextureObject_t");
    if (has(instruction, "cube") || has(instruction, "acube")) {
      context.unsupported("cubemap textures", "choose the face in the kernel, and sample a layered texture");
    }
    const address = context.read(handle, "u64");
    const layered = has(instruction, "a1d") || has(instruction, "a2d");
    this.b = b;
    this.sampling = b.lo(address);
    this.#base = b.sub(address, b.zext(this.sampling));
    this.shape = b.load({ space: "global", bytes: 16 }, this.#base);
    this.channelType = b.load({ space: "global", bytes: 4 }, b.add(this.#base, 4 * imageHeader.channelType));
    this.layer = layered ? context.read(coordinates[0], "u32") : undefined;
    this.coordinates = coordinates.slice(Number(layered)).slice(0, chosen(instruction, axisCounts));
  }

  size(axis: number): Value {
    return this.b.extract(this.shape, axis);
  }

  texelBytes(): Value {
    return this.b.call("image_texel_bytes", "u32", this.shape, this.channelType);
  }

  addressAt(offset: Value): Value {
    return this.b.add(this.#base, this.b.zext(this.b.add(offset, IMAGE_HEADER_BYTES)));
  }

  /** A texel's four channels, or zeros where an index is `OUTSIDE`. */
  fetch([x, y = this.b.u32(0), z = this.b.u32(0)]: Value[]): Value {
    const { b } = this;
    const slice = this.layer ? b.binary("umin", this.layer, b.sub(this.size(2), 1)) : z;
    const offset = b.call("texture_offset", "u32", this.shape, this.channelType, x, y, slice);
    const aligned = b.and(b.select(b.eq(offset, OUTSIDE), 0, offset), -16);
    const chunk = b.load({ space: "global", bytes: 16 }, this.addressAt(aligned));
    return b.call("texture_decode", "u32x4", chunk, offset, this.shape, this.channelType, this.sampling);
  }

  /** For each axis: the indices of the two nearest texels, and the second one's weight in 256ths. */
  footprint(context: Lowering, sampling: Value): Value[] {
    const { b } = this;
    const point = this.coordinates.map((operand) => context.read(operand, "b32"));
    // The hardware samples a lone line as a plane at y = 0, so a border along y takes half the weight.
    if (point.length === 1 && !this.layer) point.push(b.u32(0));
    return point.map((at, axis) => b.call("texture_axis", "u32x4", at, this.size(axis), sampling, axis));
  }

  /** Bit `axis` of `corner` chooses the second texel along that axis. */
  fetchCorner(footprint: Value[], corner: Value): Value {
    const { b } = this;
    const isSecond = (axis: number): Value => b.ne(b.and(corner, 1 << axis), 0);
    return this.fetch(footprint.map((each, axis) => b.select(isSecond(axis), b.extract(each, 1), b.extract(each, 0))));
  }

  /** Folds `step` over the first `count` corners, in a loop so that the shader has one fetch. */
  foldCorners(count: Value, step: (sum: Value, corner: Value) => Value): Value {
    const { b } = this;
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

function writeTexel(context: Lowering, result: Operand, texel: Value): void {
  const { b } = context;
  context.note("software-texture", "textures are addressed and filtered in code");
  const [channels, isResident] = resultsOf(result);
  for (const [at, channel] of elementsOf(channels).entries()) context.write(channel, b.extract(texel, at), "b32");
  context.write(isResident, b.bool(true), "pred");
}

function filtered(context: Lowering, image: Image): Value {
  const { b } = context;
  const footprint = image.footprint(context, image.sampling);
  const linear = b.ne(b.and(image.sampling, samplingFlags.linearFilter), 0);
  const fractions = range(3).map((axis) => (footprint[axis] ? b.extract(footprint[axis], 2) : b.u32(0)));
  return image.foldCorners(b.select(linear, 1 << footprint.length, 1), (sum, corner) => {
    const weight = b.call("texture_weight", "u32", corner, ...fractions);
    return b.call("texture_blend", "u32x4", sum, image.fetchCorner(footprint, corner), weight);
  });
}

/** An image has one level of detail, so `.level` and `.grad` choose nothing. */
export const lowerTex: Lower = (context, instruction) => {
  const { b } = context;
  const image = new Image(context, instruction);
  const index = (operand: Operand, axis: number): Value =>
    b.select(b.ult(context.read(operand, "u32"), image.size(axis)), context.read(operand, "u32"), OUTSIDE);
  const texel = instruction.types[1] === "f32" ? filtered(context, image) : image.fetch(image.coordinates.map(index));
  writeTexel(context, instruction.operands[0], texel);
};

export const lowerTld4: Lower = (context, instruction) => {
  const { b } = context;
  const image = new Image(context, instruction);
  const channel = chosen(instruction, { r: 0, g: 1, b: 2, a: 3 }) ?? 0;
  const footprint = image.footprint(context, b.or(image.sampling, samplingFlags.linearFilter));
  const gathered = image.foldCorners(b.u32(4), (others, corner) =>
    b.call("texture_gather", "u32x4", others, b.extract(image.fetchCorner(footprint, corner), channel), corner),
  );
  writeTexel(context, instruction.operands[0], gathered);
};

export const lowerImageQuery: Lower = (context, instruction) => {
  const { b } = context;
  const image = new Image(context, instruction);
  const axis = chosen(instruction, { width: 0, height: 1, depth: 2, array_size: 2 });
  const normalized = b.binary("umin", b.and(image.sampling, samplingFlags.normalizedCoordinates), 1);
  context.write(instruction.operands[0], axis === undefined ? normalized : image.size(axis), "b32");
};

/** Calls `access` with the address of each of the `elements`, unless `.zero` drops them. */
function onSurface(context: Lowering, instruction: Instruction, elements: number, access: (at: Value[]) => void): void {
  const { b } = context;
  const image = new Image(context, instruction);
  const elementBytes = bytesOf(instruction.types[0]);
  const bytes = elementBytes * elements;
  const rowBytes = b.mul(image.size(0), image.texelBytes());
  const [x, y = b.u32(0), z = b.u32(0)] = image.coordinates.map((operand) => context.read(operand, "s32"));
  b.when(b.ne(b.and(x, bytes - 1), 0), () =>
    context.fault("illegal-address", `a surface's x is in bytes, and here must be a multiple of ${bytes}`),
  );
  const limits = [b.binary("udiv", rowBytes, bytes), image.size(1), image.size(2)];
  const indices = [b.sar(x, Math.log2(bytes)), y, image.layer ?? z].map((index, axis) =>
    has(instruction, "clamp") ? b.binary("smax", b.binary("smin", index, b.sub(limits[axis], 1)), 0) : index,
  );
  const inside = indices.map((index, axis) => b.ult(index, limits[axis])).reduce((all, each) => b.and(all, each));
  const row = b.add(b.mul(indices[2], image.size(1)), indices[1]);
  const offset = b.add(b.mul(row, rowBytes), b.mul(indices[0], bytes));
  const trap = (): void =>
    context.fault("illegal-address", "a surface access is out of range; cudaBoundaryModeClamp or Zero would allow it");
  b.when(
    inside,
    () => access(range(elements).map((at) => image.addressAt(b.add(offset, at * elementBytes)))),
    has(instruction, "trap") ? trap : undefined,
  );
}

export const lowerSuld: Lower = (context, instruction) => {
  const { b } = context;
  const [type] = instruction.types;
  const registers = elementsOf(instruction.operands[0]);
  const values = registers.map(() => b.variable("element", b.zero(type === "b64" ? "u64" : "u32")));
  onSurface(context, instruction, registers.length, (addresses) => {
    for (const [at, address] of addresses.entries()) {
      b.set(values[at], b.load({ space: "global", bytes: bytesOf(type) }, address));
    }
  });
  for (const [at, register] of registers.entries()) context.write(register, b.get(values[at]), type);
};

export const lowerSust: Lower = (context, instruction) => {
  const [type] = instruction.types;
  const values = elementsOf(instruction.operands[1]).map((register) => context.read(register, type));
  onSurface(context, instruction, values.length, (addresses) => {
    for (const [at, address] of addresses.entries()) {
      context.b.store({ space: "global", bytes: bytesOf(type) }, address, values[at]);
    }
  });
};
