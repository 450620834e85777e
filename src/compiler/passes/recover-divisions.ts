/**
 * CUDA's compilers divide by a constant with the high word of a product. WGSL has no such product, and ours takes a
 * dozen operations, so the division is put back. The driver then makes the same product of it, in hardware.
 */
import type { Builder } from "../ir/builder.ts";
import { definePass } from "../ir/contract.ts";
import type { Graph } from "../ir/graph.ts";
import { bigintOf, numberOf, type Value } from "../ir/ir.ts";
import { hasValue, rewrite } from "../ir/rewrite.ts";

/** A value that equals `x * factor / 2^shift`, rounded down. */
interface Scaled {
  readonly x: Value;
  readonly factor: bigint;
  readonly shift: number;
  /** Of both `x` and the value. */
  readonly signed: boolean;
}

const isShift = (value: Value, op: "shr" | "sar", amount: number): boolean =>
  value.op === op && numberOf(value.args[1]) === amount;

/** `(x - q) / 2 + q` halves `x + q` without overflow, which gives the factor a 33rd bit. */
function asHalvedSum(half: Value, q: Value): Scaled | undefined {
  const difference = isShift(half, "shr", 1) ? half.args[0] : undefined;
  const inner = difference?.op === "sub" && difference.args[1] === q ? asScaled(q) : undefined;
  if (!inner || inner.signed || inner.shift !== 32 || inner.x !== difference?.args[0]) return undefined;
  return { ...inner, factor: inner.factor + 2n ** 32n, shift: 33 };
}

/** A factor of 2^31 or more is multiplied as a negative number, and `x` is added to make up for that. */
function asCorrectedSum(product: Value, x: Value): Scaled | undefined {
  const inner = asScaled(product);
  const isShort = inner?.signed && inner.shift === 32 && inner.x === x && inner.factor < 0n;
  return isShort ? { ...inner, factor: inner.factor + 2n ** 32n } : undefined;
}

function asScaled(value: Value, depth = 0): Scaled | undefined {
  const [left, right] = value.args;
  const bits = right && bigintOf(right);
  const inner = (): Scaled | undefined => (depth < 6 ? asScaled(left, depth + 1) : undefined);
  switch (value.op) {
    case "mulhi":
      return bits === undefined ? undefined : { x: left, factor: bits, shift: 32, signed: false };
    case "mul": {
      const signed = left.op === "sext";
      if (bits === undefined || (!signed && left.op !== "zext")) return undefined;
      const factor = signed ? BigInt.asIntN(64, bits) : bits;
      const fits = factor === (signed ? BigInt.asIntN(32, factor) : BigInt.asUintN(32, factor));
      return fits ? { x: left.args[0], factor, shift: 0, signed } : undefined;
    }
    case "shr":
    case "sar": {
      const scaled = bits !== undefined && bits < (value.type === "u64" ? 64n : 32n) ? inner() : undefined;
      return scaled?.signed === (value.op === "sar") ? { ...scaled, shift: scaled.shift + Number(bits) } : undefined;
    }
    case "lo": {
      const scaled = isShift(left, "shr", 32) ? asScaled(left.args[0], depth + 1) : undefined;
      const shifted = scaled?.shift === 0 ? { ...scaled, shift: 32 } : inner();
      return shifted && shifted.shift >= 32 ? shifted : undefined;
    }
    case "sub": {
      // A signed high product is the unsigned one, less the factor if `x` is negative, and less `x` if the factor is.
      const scaled = left.op === "mulhi" || left.op === "sub" ? inner() : undefined;
      if (scaled?.shift !== 32) return undefined;
      if (scaled.signed)
        return right === scaled.x && scaled.factor >= 2n ** 31n
          ? { ...scaled, factor: scaled.factor - 2n ** 32n }
          : undefined;
      const [sign, mask] = right.op === "and" ? right.args : [];
      const isCorrection = sign && isShift(sign, "sar", 31) && sign.args[0] === scaled.x;
      return isCorrection && bigintOf(mask) === scaled.factor ? { ...scaled, signed: true } : undefined;
    }
    case "add":
      if (value.type !== "u32" || depth > 2) return undefined;
      return (
        asHalvedSum(left, right) ??
        asHalvedSum(right, left) ??
        (left.op === "sub" || left.op === "lo" ? asCorrectedSum(left, right) : undefined) ??
        (right.op === "sub" || right.op === "lo" ? asCorrectedSum(right, left) : undefined)
      );
    default:
      return undefined;
  }
}

/** The divisor for which the product is exact on every dividend up to `max`, by Granlund and Montgomery's test. */
function divisorOf({ factor, shift }: Scaled, max: number): number | undefined {
  if (factor <= 0n || shift < 32) return undefined;
  const power = 1n << BigInt(shift);
  const divisor = (power + factor - 1n) / factor;
  const excess = factor * divisor - power;
  const worst = BigInt(max) - ((BigInt(max) + 1n) % divisor);
  return excess > 0n && divisor <= worst && excess * worst < power ? Number(divisor) : undefined;
}

/** Whether the value is 1 for a negative `x` and 0 for any other. */
function isSignOf(value: Value, x: Value): boolean {
  const shifted = value.op === "lo" ? value.args[0] : value;
  if (!isShift(shifted, "shr", shifted.type === "u64" ? 63 : 31)) return false;
  const scaled = asScaled(shifted.args[0]);
  return shifted.args[0] === x || (scaled?.x === x && scaled.signed && scaled.factor > 0n);
}

function signedQuotient(b: Builder, floor: Value, sign: Value): Value | undefined {
  const scaled = sign.max === 1 ? asScaled(floor) : undefined;
  const divisor = scaled?.signed && isSignOf(sign, scaled.x) && divisorOf(scaled, 2 ** 31);
  return divisor && divisor < 2 ** 31 ? b.binary("sdiv", scaled.x, divisor) : undefined;
}

function recover(b: Builder, value: Value): Value | undefined {
  const [left, right] = value.args;
  if (value.op === "add" && value.type === "u32")
    return signedQuotient(b, left, right) ?? signedQuotient(b, right, left);
  const scaled = value.op === "shr" || value.op === "mulhi" ? asScaled(value) : undefined;
  const divisor = scaled && !scaled.signed && divisorOf(scaled, scaled.x.max);
  if (!divisor) return undefined;
  const quotient = b.binary("udiv", scaled.x, divisor);
  return value.type === "u64" ? b.zext(quotient) : quotient;
}

const isLongProduct = ({ op, type, args }: Value): boolean =>
  op === "mulhi" || (op === "mul" && type === "u64" && (bigintOf(args[1]) ?? 0n) > 0xffffn);

export const recoverDivisions = definePass({ name: "recover-divisions", needs: ["ssa"] }, (graph: Graph): void => {
  if (hasValue(graph, isLongProduct)) rewrite(graph, recover);
});
