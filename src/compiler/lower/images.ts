/** Textures and surfaces. A read of a texture stays whole until `expandTextures`. */
import type { Instruction, Operand } from "../../ptx/ast.ts";
import { samplingFlags } from "../../ptx/images.ts";
import { bytesOf } from "../../ptx/types.ts";
import { Image } from "../idioms/image.ts";
import { range } from "../ir/fragments.ts";
import type { TextureRead, Value } from "../ir/ir.ts";
import { elementsOf, type Lower, type Lowering, resultsOf } from "./lowering.ts";
import { chosen, has } from "./numbers/operands.ts";

const axisCounts = { "1d": 1, "2d": 2, "3d": 3, a1d: 1, a2d: 2 };

interface ImageOperands {
  readonly handle: Value;
  /** The bits of one for each axis. */
  readonly coordinates: readonly Value[];
  readonly layer: Value | undefined;
}

function readOperands(context: Lowering, instruction: Instruction): ImageOperands {
  const [{ handle, coordinates }] = instruction.operands.filter((operand) => operand.kind === "image");
  if (handle.kind === "symbol") context.unsupported("texture and surface references", "pass a cudaTextureObject_t");
  if (has(instruction, "cube") || has(instruction, "acube")) {
    context.unsupported("cubemap textures", "choose the face in the kernel, and sample a layered texture");
  }
  const layered = has(instruction, "a1d") || has(instruction, "a2d");
  const word = (operand: Operand): Value => context.read(operand, "b32");
  return {
    handle: context.read(handle, "u64"),
    coordinates: coordinates.slice(Number(layered)).slice(0, chosen(instruction, axisCounts)).map(word),
    layer: layered ? word(coordinates[0]) : undefined,
  };
}

function readTexture(context: Lowering, instruction: Instruction, kind: TextureRead["kind"], channel = 0): void {
  const { b } = context;
  const { handle, coordinates, layer } = readOperands(context, instruction);
  const args = [handle, ...coordinates, ...(layer ? [layer] : [])];
  const texel = b.emit("texture", "u32x4", args, { kind, layered: layer !== undefined, channel });
  context.note("software-texture", "textures are addressed and filtered in code");
  const [channels, isResident] = resultsOf(instruction.operands[0]);
  for (const [at, register] of elementsOf(channels).entries()) context.write(register, b.extract(texel, at), "b32");
  context.write(isResident, b.bool(true), "pred");
}

/** An image has one level of detail, so `.level` and `.grad` choose nothing. */
export const lowerTex: Lower = (context, instruction) =>
  readTexture(context, instruction, instruction.types[1] === "f32" ? "sample" : "fetch");

export const lowerTld4: Lower = (context, instruction) =>
  readTexture(context, instruction, "gather", chosen(instruction, { r: 0, g: 1, b: 2, a: 3 }));

export const lowerImageQuery: Lower = (context, instruction) => {
  const { b } = context;
  const image = new Image(b, readOperands(context, instruction).handle);
  const axis = chosen(instruction, { width: 0, height: 1, depth: 2, array_size: 2 });
  const normalized = b.binary("umin", b.and(image.sampling, samplingFlags.normalizedCoordinates), 1);
  context.write(instruction.operands[0], axis === undefined ? normalized : image.size(axis), "b32");
};

/** Calls `access` with the address of each of the `elements`, unless `.zero` drops them. */
function onSurface(context: Lowering, instruction: Instruction, elements: number, access: (at: Value[]) => void): void {
  const { b } = context;
  const { handle, coordinates, layer } = readOperands(context, instruction);
  const image = new Image(b, handle);
  const elementBytes = bytesOf(instruction.types[0]);
  const bytes = elementBytes * elements;
  const rowBytes = b.mul(image.size(0), b.call("image_texel_bytes", image.shape, image.channelType));
  const [x, y = b.u32(0), z = b.u32(0)] = coordinates;
  b.when(b.ne(b.and(x, bytes - 1), 0), () =>
    context.fault("illegal-address", `a surface's x is in bytes, and here must be a multiple of ${bytes}`),
  );
  const limits = [b.binary("udiv", rowBytes, bytes), image.size(1), image.size(2)];
  const indices = [b.sar(x, Math.log2(bytes)), y, layer ?? z].map((index, axis) =>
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
