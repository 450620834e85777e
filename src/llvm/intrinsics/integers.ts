import type { IntegerOpcode } from "../ir.ts";
import { type Bits, constant, maskOf, regroup, resize, select, single, widthOf } from "../lower/bits.ts";
import type { Code, Part } from "../lower/code.ts";
import { binary, compare, countLeadingZeros, invert, isNegative, negatedIf, workingBits } from "../lower/integers.ts";
import { laneType, limbsOf } from "../types.ts";
import { alike, type Intrinsic, type IntrinsicTable } from "./table.ts";

type Compute = (code: Code, ...lanes: Bits[]) => Bits;

const lanewise =
  (count: number, compute: Compute): Intrinsic =>
  (t, call) =>
    t.eachLane(alike(call, count), (...lanes) => compute(t.code, ...lanes));

const extreme =
  (sign: "s" | "u", opcode: "min" | "max"): Compute =>
  (code, a, b) => {
    const bits = workingBits(a.bits);
    if (bits > 64) return select(code, compare(code, `${sign}${opcode === "min" ? "lt" : "gt"}`, a, b), a, b);
    const operands = [a, b].map((value) => resize(code, value, bits, sign === "s").parts[0]);
    return resize(code, single(bits, code.compute(widthOf(bits), `${opcode}.${sign}${bits}`, ...operands)), a.bits);
  };

function absolute(code: Code, value: Bits): Bits {
  const { bits, parts } = value;
  if (bits !== 32 && bits !== 64) return negatedIf(code, isNegative(code, value), value);
  return single(bits, code.compute(bits, `abs.s${bits}`, parts[0]));
}

function countOnes(code: Code, value: Bits): Bits {
  const bits = workingBits(value.bits);
  const counts = resize(code, value, bits).parts.map((limb) => code.compute(32, `popc.b${Math.min(bits, 64)}`, limb));
  return resize(
    code,
    single(
      32,
      counts.reduce((sum, count) => code.compute(32, "add.s32", sum, count)),
    ),
    value.bits,
  );
}

const countTrailingZeros: Compute = (code, value) =>
  countOnes(code, binary(code, "and", invert(code, value), binary(code, "sub", value, constant(value.bits, 1))));

function reverseBits(code: Code, value: Bits): Bits {
  const bits = workingBits(value.bits);
  const width = bits === 32 ? 32 : 64;
  const parts = resize(code, value, bits).parts.map((limb) => code.compute(width, `brev.b${width}`, limb));
  const reversed = { bits, parts: parts.reverse() };
  if (bits === value.bits) return reversed;
  return resize(code, binary(code, "lshr", reversed, constant(bits, bits - value.bits)), value.bits);
}

function swapBytes(code: Code, { bits, parts }: Bits): Bits {
  const unit = bits % 32 === 0 ? 32 : 8;
  const units = Array(Math.ceil(bits / unit)).fill(unit);
  const swapped = regroup(code, parts, limbsOf(bits), units).map((part) =>
    unit === 32 ? code.compute(32, "prmt.b32", part, 0, 0x0123) : part,
  );
  return { bits, parts: regroup(code, swapped.reverse(), units, limbsOf(bits)) };
}

const funnelShift =
  (direction: "l" | "r"): Compute =>
  (code, high, low, amount) => {
    const { bits } = high;
    if (bits === 32) {
      return single(32, code.compute(32, `shf.${direction}.wrap.b32`, low.parts[0], high.parts[0], amount.parts[0]));
    }
    const number = (value: number): Bits => constant(bits, value);
    const known =
      typeof amount.parts[0] === "bigint" && bits <= 64 ? Number(amount.parts[0] % BigInt(bits)) : undefined;
    const near = known === undefined ? binary(code, "urem", amount, number(bits)) : number(known);
    const far = known === undefined ? binary(code, "sub", number(bits), near) : number(bits - known);
    const [up, down] = direction === "l" ? [near, far] : [far, near];
    const joined = binary(code, "or", binary(code, "shl", high, up), binary(code, "lshr", low, down));
    const isZero = known === undefined ? compare(code, "eq", near, number(0)) : BigInt(known === 0);
    return select(code, isZero, direction === "l" ? high : low, joined);
  };

type Checked = "add" | "sub" | "mul";

function overflows(code: Code, opcode: Checked, isSigned: boolean, [a, b]: Bits[], result: Bits): Part {
  if (opcode === "mul") {
    const extend = (value: Bits): Bits => resize(code, value, 2 * a.bits, isSigned);
    return compare(code, "ne", binary(code, "mul", extend(a), extend(b)), extend(result));
  }
  if (!isSigned) return opcode === "add" ? compare(code, "ult", result, a) : compare(code, "ult", a, b);
  const [changed, other] = [binary(code, "xor", a, result), binary(code, "xor", b, opcode === "add" ? result : a)];
  return isNegative(code, binary(code, "and", changed, other));
}

const withOverflow =
  (opcode: Checked, isSigned: boolean): Intrinsic =>
  (t, call) => {
    const flags: Part[] = [];
    const results = t.eachLane(alike(call, 2), (a, b) => {
      const result = binary(t.code, opcode, a, b);
      flags.push(overflows(t.code, opcode, isSigned, [a, b], result));
      return result;
    });
    return [...results, ...flags];
  };

const saturating =
  (opcode: "add" | "sub", isSigned: boolean): Compute =>
  (code, a, b) => {
    const { bits } = a;
    const result = binary(code, opcode, a, b);
    const bound = isSigned
      ? select(code, isNegative(code, a), constant(bits, maskOf(bits - 1) + 1n), constant(bits, maskOf(bits - 1)))
      : constant(bits, opcode === "add" ? -1 : 0);
    return select(code, overflows(code, opcode, isSigned, [a, b], result), bound, result);
  };

const threeWay =
  (sign: "s" | "u"): Intrinsic =>
  (t, call) =>
    t.eachLane(alike(call, 2), (a, b) => {
      const test = (order: string): Bits =>
        resize(t.code, single(1, compare(t.code, sign + order, a, b)), laneType(call.type).bits);
      return binary(t.code, "sub", test("gt"), test("lt"));
    });

const reduction =
  (combine: Compute): Intrinsic =>
  (t, { operands }) =>
    t.lanes(operands[0]).reduce((all, lane) => combine(t.code, all, lane)).parts;

const reducing = (opcode: IntegerOpcode): Intrinsic => reduction((code, a, b) => binary(code, opcode, a, b));

const bySign = (sign: "s" | "u"): IntrinsicTable => ({
  [`${sign}min`]: lanewise(2, extreme(sign, "min")),
  [`${sign}max`]: lanewise(2, extreme(sign, "max")),
  [`${sign}cmp`]: threeWay(sign),
  [`${sign}add.sat`]: lanewise(2, saturating("add", sign === "s")),
  [`${sign}sub.sat`]: lanewise(2, saturating("sub", sign === "s")),
  [`${sign}add.with.overflow`]: withOverflow("add", sign === "s"),
  [`${sign}sub.with.overflow`]: withOverflow("sub", sign === "s"),
  [`${sign}mul.with.overflow`]: withOverflow("mul", sign === "s"),
  [`vector.reduce.${sign}min`]: reduction(extreme(sign, "min")),
  [`vector.reduce.${sign}max`]: reduction(extreme(sign, "max")),
});

export const integerIntrinsics: IntrinsicTable = {
  ...bySign("s"),
  ...bySign("u"),
  abs: lanewise(1, absolute),
  ctpop: lanewise(1, countOnes),
  ctlz: lanewise(1, (code, value) => resize(code, single(32, countLeadingZeros(code, value)), value.bits)),
  cttz: lanewise(1, countTrailingZeros),
  bitreverse: lanewise(1, reverseBits),
  bswap: lanewise(1, swapBytes),
  fshl: lanewise(3, funnelShift("l")),
  fshr: lanewise(3, funnelShift("r")),
  "vector.reduce.add": reducing("add"),
  "vector.reduce.mul": reducing("mul"),
  "vector.reduce.and": reducing("and"),
  "vector.reduce.or": reducing("or"),
  "vector.reduce.xor": reducing("xor"),
};
