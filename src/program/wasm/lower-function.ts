/** Rewrites one function's instructions for a 32-bit memory. */
import { type Indices, NULL_GUARD, Op, Prefixed, ValueType } from "./addressing.ts";
import { notAProgram, Reader, Writer } from "./binary.ts";

export interface Lowering extends Indices {
  /** Whether a far address can be valid. If not, the slow path never returns, and costs the fast one no registers. */
  readonly sharesMemory: boolean;
  readonly hasWideTable: boolean;
  renumber(functionIndex: number): number;
}

const { i32, i64, f32, f64, none } = ValueType;
const FIRST_LOAD = 0x28;
const FIRST_STORE = 0x36;
/** The bytes that each load and store moves, in the order of their opcodes. */
const ACCESS_BYTES = [4, 8, 4, 8, 1, 1, 2, 2, 1, 1, 2, 2, 4, 4, 4, 8, 4, 8, 1, 2, 1, 2, 4];
const STORED_TYPES = [i32, i64, f32, f64, i32, i32, i64, i64, i64];
/** The locals that each function gains: one for a stored value of each type, and one for an address. */
const SCRATCH = [i32, i64, f32, f64, i64];

/** Blocks, branches, exceptions, variables and integer constants, whose one immediate is a LEB128 number. */
const TAKES_NUMBER = new Set([2, 3, 4, 6, 7, 8, 9, 0x0c, 0x0d, 0x18, 0x20, 0x21, 0x22, 0x23, 0x24, 0x41, 0x42, 0xd0]);
const TAKES_NOTHING = new Set([0, 1, 5, 0x0b, 0x0f, 0x19, 0x1a, 0x1b, 0xd1]);
const NAMES_FUNCTION = new Set([0x10, 0x12, 0xd2]);
const CALLS_INDIRECTLY = new Set([0x11, 0x13]);
const [BRANCH_TABLE, CONST_F32, CONST_F64, FIRST_NUMERIC, LAST_NUMERIC] = [0x0e, 0x43, 0x44, 0x45, 0xc4];

/** Passes over the immediates of an instruction that stays as it is. Returns false for any other. */
function skip(opcode: number, reader: Reader): boolean {
  if (TAKES_NUMBER.has(opcode)) reader.number();
  else if (opcode === CONST_F32) reader.take(4);
  else if (opcode === CONST_F64) reader.take(8);
  else if (opcode === BRANCH_TABLE) for (let count = reader.number(); count >= 0; count--) reader.number();
  else return TAKES_NOTHING.has(opcode) || (opcode >= FIRST_NUMERIC && opcode <= LAST_NUMERIC);
  return true;
}

function lowerAccess(opcode: number, reader: Reader, out: Writer, scratch: number, lowering: Lowering): void {
  const [alignment, offset] = [reader.number(), reader.number()];
  const isStore = opcode >= FIRST_STORE;
  const value = scratch + SCRATCH.indexOf(STORED_TYPES[opcode - FIRST_STORE]);
  const address = scratch + SCRATCH.length - 1;
  if (isStore) out.byte(Op.set).number(value);
  // With the guard taken off, one test finds both null and wide addresses. The access's offset puts it back.
  out.byte(Op.const64).signed(offset - NULL_GUARD);
  out.byte(Op.add64).byte(Op.tee).number(address).bytes([Op.const64, 32, Op.shiftRight64, Op.wrap]);
  out.bytes([Op.if, lowering.sharesMemory ? i32 : none, Op.get]).number(address);
  out.byte(Op.const64).signed(NULL_GUARD);
  out.bytes([Op.add64, Op.const64, ACCESS_BYTES[opcode - FIRST_LOAD], Op.const32, Number(isStore), Op.call]);
  out.number(lowering.helpers.far);
  if (lowering.sharesMemory) {
    out.byte(Op.const32).signed(-NULL_GUARD).bytes([Op.add32, Op.else, Op.get]).number(address);
    out.bytes([Op.wrap, Op.end]);
  } else {
    out.bytes([Op.unreachable, Op.end, Op.get]).number(address).byte(Op.wrap);
  }
  if (isStore) out.byte(Op.get).number(value);
  out.byte(opcode).number(alignment).number(NULL_GUARD);
}

function lowerPrefixed(reader: Reader, out: Writer, { helpers }: Lowering): void {
  const opcode = reader.number();
  if (opcode === Prefixed.copy || opcode === Prefixed.fill) {
    reader.take(opcode === Prefixed.copy ? 2 : 1);
    out.byte(Op.call).number(opcode === Prefixed.copy ? helpers.copy : helpers.fill);
  } else if (opcode < 8) {
    // The saturating conversions.
    out.byte(Op.prefix).number(opcode);
  } else {
    throw notAProgram(`its host code has the instruction 0xfc ${opcode}`);
  }
}

function lower(opcode: number, reader: Reader, out: Writer, scratch: number, lowering: Lowering): void {
  if (opcode >= FIRST_LOAD && opcode < Op.size) {
    lowerAccess(opcode, reader, out, scratch, lowering);
  } else if (NAMES_FUNCTION.has(opcode)) {
    out.byte(opcode).number(lowering.renumber(reader.number()));
  } else if (CALLS_INDIRECTLY.has(opcode)) {
    if (lowering.hasWideTable) out.byte(Op.wrap);
    out.byte(opcode).number(reader.number()).number(reader.number());
  } else if (opcode === Op.size) {
    out.byte(opcode).number(reader.number()).byte(Op.zeroExtend);
  } else if (opcode === Op.grow) {
    reader.number();
    out.byte(Op.call).number(lowering.helpers.grow);
  } else if (opcode === Op.prefix) {
    lowerPrefixed(reader, out, lowering);
  } else {
    throw notAProgram(`its host code has the instruction 0x${opcode.toString(16)}`);
  }
}

export function lowerFunction(body: Uint8Array, parameters: number, lowering: Lowering): Uint8Array {
  const reader = new Reader(body);
  const locals = reader.list(() => ({ count: reader.number(), type: reader.byte() }));
  const scratch = locals.reduce((sum, { count }) => sum + count, parameters);
  const out = new Writer().number(locals.length + SCRATCH.length);
  for (const { count, type } of locals) out.number(count).byte(type);
  for (const type of SCRATCH) out.number(1).byte(type);
  let unchangedFrom = reader.at;
  while (!reader.done) {
    const opcode = reader.byte();
    if (skip(opcode, reader)) continue;
    out.bytes(body.subarray(unchangedFrom, reader.at - 1));
    lower(opcode, reader, out, scratch, lowering);
    unchangedFrom = reader.at;
  }
  return out.bytes(body.subarray(unchangedFrom)).result;
}
