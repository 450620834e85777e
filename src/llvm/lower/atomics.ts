/** Atomic accesses and fences. */
import { brief } from "../../ptx/diagnostics.ts";
import { type Access, isOneOf } from "../ir.ts";
import { USE_NVCC, unsupported } from "../refusal.ts";
import { formatOf, laneType, leavesOf, type Type } from "../types.ts";
import { type Bits, constant, maskOf, regroup, resizePart, select, single, widthOf } from "./bits.ts";
import type { Part } from "./code.ts";
import { floatOperand, narrow, widen } from "./floats.ts";
import type { FunctionLowering } from "./function-lowering.ts";
import { binary, compare, invert } from "./integers.ts";
import { accessedType, lowerAccess } from "./memory.ts";
import { type Address, addressValue, bracketed, load, spaceSuffix, store } from "./transfers.ts";

const scopes: Readonly<Record<string, string>> = { singlethread: "cta", block: "cta", cluster: "gpu", device: "gpu" };

const semantics: Readonly<Record<string, string>> = { acquire: "acquire", release: "release", acq_rel: "acq_rel" };

const scopeOf = ({ scope = "" }: Access): string => (Object.hasOwn(scopes, scope) ? scopes[scope] : "sys");

/**
 * Clang gives `seq_cst` to the builtins behind `atomicAdd` and its kin, which CUDA defines as relaxed, to keep its
 * optimiser from moving accesses past them. So, as in LLVM's own back end, such an update has no fence.
 */
const qualifiersOf = (access: Access): string =>
  access.ordering === "seq_cst" ? "" : `.${semantics[access.ordering ?? ""] ?? "relaxed"}.${scopeOf(access)}`;

/** The updates that are one instruction on 32 or 64 bits, without the width. */
const nativeUpdates = new Map(
  Object.entries({
    ...{ xchg: "exch.b", add: "add.u", and: "and.b", or: "or.b", xor: "xor.b" },
    ...{ max: "max.s", min: "min.s", umax: "max.u", umin: "min.u", uinc_wrap: "inc.u", udec_wrap: "dec.u" },
  }),
);

/** What an `atomicrmw` leaves in one lane. */
function updated(t: FunctionLowering, update: string, type: Type, old: Bits, operand: Bits): Bits {
  const { code, floats } = t;
  const { bits } = old;
  const [zero, one] = [constant(bits, 0), constant(bits, 1)];
  const choose = (predicate: string, a: Bits, b: Bits): Bits =>
    select(code, compare(code, predicate, old, operand), a, b);
  const float = (head: string): Bits =>
    single(
      bits,
      floats.inSingle(formatOf(type), [old.parts[0], operand.parts[0]], (wide, parts) =>
        floats.apply(head, wide, ...parts),
      ),
    );
  if (isOneOf(["add", "sub", "and", "or", "xor"], update)) return binary(code, update, old, operand);
  switch (update) {
    case "xchg":
      return operand;
    case "nand":
      return invert(code, binary(code, "and", old, operand));
    case "max":
    case "min":
    case "umax":
    case "umin":
      return choose(`${update[0] === "u" ? "u" : "s"}${update.endsWith("max") ? "gt" : "lt"}`, old, operand);
    case "uinc_wrap":
      return choose("uge", zero, binary(code, "add", old, one));
    case "udec_wrap": {
      const lower = binary(code, "sub", old, one);
      return select(code, compare(code, "uge", lower, operand), operand, lower);
    }
    case "fadd":
    case "fsub":
      return float(`${update.slice(1)}.rn`);
    case "fmax":
    case "fmin":
      return float(update.slice(1));
    default:
      return unsupported(`the atomic operation ${brief(update)} is not supported`, "write it as a loop of atomicCAS");
  }
}

/** Replaces `bits` of memory by a function of them, with compare-and-swap on the word that holds them. */
function updateInLoop(
  t: FunctionLowering,
  address: Address,
  bits: number,
  order: string,
  update: (old: Part) => Part,
): Part {
  const { code } = t;
  const width = widthOf(bits);
  const pointer = addressValue(code, address);
  const isPart = bits < width;
  const word = `[${isPart ? code.compute(64, "and.b64", pointer, -4) : pointer}]`;
  const shift = code.compute(32, "shl.b32", resizePart(code, pointer, 64, 2), 3);
  const fieldOf = (whole: string): Part => (isPart ? code.compute(32, "bfe.u32", whole, shift, bits) : whole);
  const space = spaceSuffix(address.space);
  const [expected, found] = [code.register(width), code.register(width)];
  code.emit(`ld.relaxed.gpu${space}.b${width}`, expected, word);
  code.doWhile(() => {
    const field = update(fieldOf(expected));
    const next = isPart ? code.compute(32, "bfi.b32", field, expected, shift, bits) : field;
    code.emit(`atom${order}${space}.cas.b${width}`, found, word, expected, next);
    const hasChanged = code.compute(1, `setp.ne.b${width}`, found, expected);
    code.assign(expected, width, found);
    return hasChanged;
  });
  return fieldOf(found);
}

/** One `atom` instruction. `operation` is its mnemonic's end, such as `add.u32`. */
export function atom(
  t: FunctionLowering,
  address: Address,
  order: string,
  operation: string,
  ...operands: Part[]
): Part {
  const { code } = t;
  const bits = operation.endsWith("64") ? 64 : operation.endsWith("16") ? 16 : 32;
  const format = /f32$|f64$/.exec(operation)?.[0] as "f32" | "f64" | undefined;
  const written = operands.map((part) =>
    bits === 16 ? narrow(code, part) : format ? floatOperand(code, format, part) : code.inRegister(bits, part),
  );
  const old = code.register(bits);
  code.emit(`atom${order}${spaceSuffix(address.space)}.${operation}`, old, bracketed(code, address), ...written);
  return bits === 16 ? widen(code, old) : old;
}

function nativeOperation({ opcode, update = "" }: Access, type: Type, bits: number): string | undefined {
  if (opcode === "cmpxchg") return bits >= 16 ? `cas.b${bits}` : undefined;
  if (update === "fadd") {
    const format = formatOf(type);
    if (type.kind !== "vector") return bits === 16 ? `add.noftz.${format}` : `add.${format}`;
    return type.length === 2 && bits === 32 ? `add.noftz.${format}x2` : undefined;
  }
  const operation = nativeUpdates.get(update);
  return operation && (bits === 32 || (bits === 64 && !update.endsWith("wrap"))) ? `${operation}${bits}` : undefined;
}

function lowerUpdate(t: FunctionLowering, access: Access): Part[] {
  const { code } = t;
  const { opcode, operands, update = "" } = access;
  const type = accessedType(access);
  const widths = leavesOf(type).map((leaf) => leaf.bits);
  const bits = widths.reduce((sum, each) => sum + each, 0);
  if (![8, 16, 32, 64].includes(bits)) unsupported(`an atomic operation on ${bits} bits is not supported`, USE_NVCC);
  const address = t.address(operands[0]);
  const [operand, replacement] = operands.slice(1).map((value) => {
    const own = leavesOf(value.type).map((leaf) => leaf.bits);
    return regroup(code, t.parts(value), own, [bits])[0];
  });
  const isExpected = (old: Part): Part => compare(code, "eq", single(bits, old), single(bits, operand));
  const compute = (old: Part): Part => {
    if (opcode === "cmpxchg")
      return select(code, isExpected(old), single(bits, replacement), single(bits, old)).parts[0];
    const [olds, others] = [old, operand].map((whole) => regroup(code, [whole], [bits], widths));
    const lane = laneType(type).bits;
    const lanes = olds.map(
      (each, at) => updated(t, update, type, single(lane, each), single(lane, others[at])).parts[0],
    );
    return regroup(code, lanes, widths, [bits])[0];
  };

  const order = qualifiersOf(access);
  const operation = nativeOperation(access, type, bits);
  let old: Part;
  if (address.space === "local") {
    // PTX has no atomics on a thread's own memory, which needs none.
    const [memory, leaves] = [{ address, alignment: bits / 8 }, [{ offset: 0, bits, isFloat: false }]];
    [old] = load(code, memory, leaves);
    store(code, memory, leaves, [compute(old)]);
  } else if (operation)
    old = atom(t, address, order, operation, operand, ...(opcode === "cmpxchg" ? [replacement] : []));
  else if (update === "sub" && bits >= 32) {
    const negated =
      typeof operand === "bigint" ? -operand & maskOf(bits) : code.compute(widthOf(bits), `neg.s${bits}`, operand);
    old = atom(t, address, order, `add.u${bits}`, negated);
  } else old = updateInLoop(t, address, bits, order, compute);
  return [...regroup(code, [old], [bits], widths), ...(opcode === "cmpxchg" ? [isExpected(old)] : [])];
}

export function lowerAtomic(t: FunctionLowering, access: Access): Part[] {
  const { opcode, ordering } = access;
  if (opcode === "atomicrmw" || opcode === "cmpxchg") return lowerUpdate(t, access);
  const isSequential = ordering === "seq_cst";
  if (opcode === "fence" || isSequential) t.code.emit(`fence.${isSequential ? "sc" : "acq_rel"}.${scopeOf(access)}`);
  if (opcode === "fence") return [];
  const { bits } = laneType(accessedType(access));
  if (bits > 64 || 8 * access.alignment < bits) {
    unsupported("an atomic load or store must be aligned, and of 64 bits or fewer", "use a lock");
  }
  const strongest = opcode === "load" ? "acquire" : "release";
  return lowerAccess(t, access, qualifiersOf(isSequential ? { ...access, ordering: strongest } : access));
}
