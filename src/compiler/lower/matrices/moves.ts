/** Loads, stores and transposes of a warp's matrix fragments. */
import type { Instruction, Operand } from "../../../ptx/ast.ts";
import { joinHalves } from "../../idioms/integers.ts";
import {
  accumulatorTiles,
  type ElementType,
  elementBits,
  elementsPerRegister,
  factorTiles,
  isTurned,
  range,
} from "../../ir/fragments.ts";
import { laneGather } from "../../ir/generated.ts";
import { intrinsics } from "../../ir/intrinsics.ts";
import { type Access, FULL_MASK, hasEffect, numberOf, type Value } from "../../ir/ir.ts";
import { elementsOf, type Lower, type Lowering } from "../lowering.ts";
import { has } from "../numbers/operands.ts";
import { narrowTypesOf, shapeOf } from "./modifiers.ts";
import { lowerProduct } from "./products.ts";

/** Where one register lies in memory: whole, or in equal pieces from the lowest bits up. */
interface Scattered {
  readonly space: Access["space"];
  readonly bytes: number;
  readonly pieces: readonly Value[];
  readonly float?: boolean;
}

function load({ b }: Lowering, { space, bytes, pieces, float }: Scattered): Value {
  const access = { space, bytes: bytes / pieces.length, float };
  return pieces
    .map((address, at) => b.shl(b.load(access, address), 8 * access.bytes * at))
    .reduce((whole, piece) => b.or(whole, piece));
}

function store({ b }: Lowering, { space, bytes, pieces, float }: Scattered, value: Value): void {
  const access = { space, bytes: bytes / pieces.length, float };
  for (const [at, address] of pieces.entries()) b.store(access, address, b.shr(value, 8 * access.bytes * at));
}

/** For each register of `ldmatrix` or `stmatrix`, the rows that hold its halves. Their addresses are spread over the lanes. */
function rowsOf(context: Lowering, instruction: Instruction, operand: Operand, count: number): Value[][] {
  const { b } = context;
  const own = b.lo(context.address(instruction, operand).address);
  const [line, part] = [b.shr(context.lane(), 2), b.and(context.lane(), 3)];
  const holders = range(count).flatMap((matrix) =>
    has(instruction, "trans")
      ? range(2).map((half) => b.add(b.mul(part, 2), 8 * matrix + half))
      : [b.add(line, 8 * matrix)],
  );
  const gathered = b.collective({ callee: laneGather(holders.length), published: 1 }, FULL_MASK, own, ...holders);
  const rows = holders.map((_, at) => b.and(b.extract(gathered, at), -16));
  const each = rows.length / count;
  return range(count).map((at) => rows.slice(each * at, each * (at + 1)));
}

export const lowerLdmatrix: Lower = (context, instruction) => {
  const { b } = context;
  const registers = elementsOf(instruction.operands[0]);
  const lane = context.lane();
  const turned = has(instruction, "trans");
  // The mask shows drivers a bound, by which they drop their own checks.
  const within = b.mul(turned ? b.shr(b.and(lane, 24), 3) : b.and(lane, 3), 4);
  for (const [at, rows] of rowsOf(context, instruction, instruction.operands[1], registers.length).entries()) {
    const [first, second] = rows.map((row) => b.load({ space: "shared", bytes: 4 }, b.add(row, within)));
    const shift = b.mul(b.and(lane, 4), 4);
    const word = turned ? joinHalves(b, b.and(b.shr(first, shift), 0xffff), b.shr(second, shift)) : first;
    context.write(registers[at], word, "b32");
  }
};

export const lowerStmatrix: Lower = (context, instruction) => {
  const { b } = context;
  const registers = elementsOf(instruction.operands[1]);
  const lane = context.lane();
  const within = has(instruction, "trans") ? b.mul(b.shr(lane, 2), 2) : b.mul(b.and(lane, 3), 4);
  for (const [at, rows] of rowsOf(context, instruction, instruction.operands[0], registers.length).entries()) {
    const pieces = rows.map((row) => b.add(row, within));
    store(context, { space: "shared", bytes: 4, pieces }, context.read(registers[at], "b32"));
  }
};

export const lowerMovmatrix: Lower = (context, { operands: [d, a] }) => {
  const transpose = { callee: intrinsics.matrix_transpose, published: 1 };
  context.write(d, context.b.collective(transpose, FULL_MASK, context.read(a, "b32")), "b32");
};

/** The places of the distinct registers of a `wmma` fragment. */
function fragmentPlaces(context: Lowering, instruction: Instruction, operand: Operand): Scattered[] {
  const { b } = context;
  const shape = shapeOf(instruction);
  const type = (instruction.types[0] as ElementType) ?? narrowTypesOf(instruction)[0];
  const factor = (["a", "b"] as const).find((matrix) => has(instruction, matrix));
  const tiles = factor ? factorTiles(shape, factor, type) : accumulatorTiles(shape);
  const linesAreRows = factor ? factor === "a" : !isTurned(shape);
  const linesAreContiguous = linesAreRows === has(instruction, "row");
  const [bits, perRegister] = [elementBits[type], elementsPerRegister(type)];
  const perLane = factor ? perRegister : 2;
  const bytesOf = (elements: Value): Value =>
    bits < 8 ? b.binary("udiv", elements, 8 / bits) : b.mul(elements, bits / 8);

  const [rows, columns] = [factor === "b" ? shape.k : shape.m, factor === "a" ? shape.k : shape.n];
  const given = instruction.operands[2];
  const stride = bytesOf(given ? context.read(given, "u32") : b.u32(has(instruction, "row") ? columns : rows));
  const offsetOf = (across: Value, along: Value): Value =>
    linesAreContiguous ? b.add(b.mul(across, stride), bytesOf(along)) : b.add(b.mul(along, stride), bytesOf(across));
  const { space, address } = context.address(instruction, operand);
  const advance = (base: Value, offset: Value): Value => b.add(base, base.type === "u64" ? b.zext(offset) : offset);
  const first = advance(address, offsetOf(b.shr(context.lane(), 2), b.mul(b.and(context.lane(), 3), perLane)));
  return tiles.flatMap(([across, along]) =>
    range(perLane / perRegister).map((register) => ({
      space,
      bytes: (bits * perRegister) / 8,
      float: type === "f32" || type === "tf32",
      pieces: range(linesAreContiguous ? 1 : perRegister).map((piece) =>
        advance(first, offsetOf(b.u32(8 * across), b.u32(4 * perLane * along + register + piece))),
      ),
    })),
  );
}

export const lowerWmma: Lower = (context, instruction) => {
  if (has(instruction, "mma")) return lowerProduct(context, instruction);
  const [first, second] = instruction.operands;
  const type = instruction.types[0] === "f64" ? "b64" : "b32";
  // Kernels rely on these to order the warp's own use of shared memory, as they do on hardware.
  const meet = (): void => {
    if (instruction.space !== "global") context.b.perform("warpSync", context.b.u32(FULL_MASK));
  };
  if (has(instruction, "load")) {
    // Only the first of a tile's loads need wait for earlier stores, and the rest would part its products.
    const last = context.b.block.values.findLast((value) => hasEffect(value) && value.op !== "matrixProduct");
    if (last?.op !== "barrier" && !(last?.op === "warpSync" && numberOf(last.args[0]) === FULL_MASK)) meet();
    const values = fragmentPlaces(context, instruction, second).map((place) => load(context, place));
    for (const [at, register] of elementsOf(first).entries()) context.write(register, values[at % values.length], type);
    return;
  }
  meet();
  const places = fragmentPlaces(context, instruction, first);
  for (const [at, register] of elementsOf(second).entries()) store(context, places[at], context.read(register, type));
  meet();
};
