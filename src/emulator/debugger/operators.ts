/** C's operators on scalars, with its promotions and conversions. */
import { type PointerType, pointerTo, type SourceType } from "../../ptx/debug-info/source-types.ts";
import { UsageError } from "../../runtime/errors.ts";
import { BOOL, DOUBLE, FLOAT, INT, integerType, LONG, SIZE } from "./built-in-types.ts";
import { type Datum, datumOf, isScalar, type MemoryView, NO_MEMORY, type Scalar, scalarOf } from "./datum.ts";

export interface Operand {
  readonly type: SourceType;
  readonly value: Scalar;
}

/** An array becomes a pointer to its first element. */
export function operandOf(datum: Datum, memory: MemoryView): Operand {
  const { type, at, bitField } = datum;
  if (type.kind === "array") {
    const value = typeof at === "string" ? at : "address" in at ? at.address : "optimised out";
    return { type: pointerTo(type.element), value };
  }
  if (!isScalar(type)) throw new UsageError(`a value of type ${type.name} is not a number or a pointer`);
  return { type: bitField && bitField.bits < 32 ? INT : type, value: scalarOf(datum, memory) };
}

function promoted(type: SourceType): SourceType {
  if (type.kind === "float") return type.size === 8 ? DOUBLE : FLOAT;
  if (type.kind === "pointer") return SIZE;
  return type.kind === "integer" && type.size >= 4 ? integerType(type.size, type.isSigned) : INT;
}

export function commonType(...types: readonly SourceType[]): SourceType {
  const rankOf = (type: SourceType): number =>
    2 * type.size + (type.kind === "float" ? 64 : type.kind === "integer" && !type.isSigned ? 1 : 0);
  return types.map(promoted).reduce((a, b) => (rankOf(b) > rankOf(a) ? b : a));
}

const converted = (type: SourceType, value: Scalar): Scalar => scalarOf(datumOf(type, value), NO_MEMORY);

type Table<Value, Result> = Readonly<Record<string, ((a: Value, b: Value) => Result) | undefined>>;

const comparisons: Table<bigint | number, boolean> = {
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
};

const onFloats: Table<number, number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
};

/** PTX clamps a shift, so that one by too much leaves no bits. */
const clamped = (count: bigint): bigint => (count < 0n || count > 128n ? 128n : count);

const onIntegers: Table<bigint, Scalar> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (b === 0n ? "division by zero" : a / b),
  "%": (a, b) => (b === 0n ? "division by zero" : a % b),
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a << clamped(b),
  ">>": (a, b) => a >> clamped(b),
};

function refuse(operator: string, ...operands: readonly Operand[]): never {
  throw new UsageError(`${operator} does not apply to ${operands.map(({ type }) => type.name).join(" and ")}`);
}

function applying(
  type: SourceType,
  a: Scalar,
  b: Scalar,
  compute: (a: bigint | number, b: bigint | number) => Scalar,
): Datum {
  return datumOf(type, typeof a === "string" ? a : typeof b === "string" ? b : compute(a, b));
}

function onPointer(operator: string, type: PointerType, left: Operand, right: Operand): Datum {
  const stride = BigInt(type.target.size || 1);
  if (right.type.kind === "pointer" && operator === "-")
    return applying(LONG, left.value, right.value, (a, b) => (BigInt(a) - BigInt(b)) / stride);
  if ((operator !== "+" && operator !== "-") || right.type.kind === "pointer" || right.type.kind === "float")
    refuse(operator, left, right);
  const step = operator === "+" ? stride : -stride;
  return applying(type, left.value, right.value, (a, b) => BigInt(a) + BigInt(b) * step);
}

/** Whatever the right side is, a left side that settles the result hides it. */
function logical(operator: "&&" | "||", { value: left }: Operand, { value: right }: Operand): Datum {
  const settles = typeof left === "string" || (Number(left) !== 0) === (operator === "||");
  return datumOf(BOOL, settles ? left : right);
}

export function applyBinary(operator: string, left: Operand, right: Operand): Datum {
  if (operator === "&&" || operator === "||") return logical(operator, left, right);
  const isShift = operator === "<<" || operator === ">>";
  const type = isShift ? commonType(left.type) : commonType(left.type, right.type);
  const [a, b] = [converted(type, left.value), isShift ? right.value : converted(type, right.value)];
  const compare = comparisons[operator];
  if (compare) return applying(BOOL, a, b, (x, y) => BigInt(compare(x, y)));
  if (left.type.kind === "pointer") return onPointer(operator, left.type, left, right);
  if (right.type.kind === "pointer")
    return operator === "+" ? onPointer(operator, right.type, right, left) : refuse(operator, left, right);
  if (left.type.kind === "float" || right.type.kind === "float") {
    const compute = onFloats[operator] ?? refuse(operator, left, right);
    return applying(type, a, b, (x, y) => compute(Number(x), Number(y)));
  }
  const compute = onIntegers[operator] ?? refuse(operator, left, right);
  return applying(type, a, b, (x, y) => compute(BigInt(x), BigInt(y)));
}

export function applyUnary(operator: string, operand: Operand): Datum {
  const { type, value } = operand;
  if (operator === "!") return applyBinary("==", operand, { type: INT, value: 0n });
  if (type.kind === "pointer" || (operator === "~" && type.kind === "float")) refuse(operator, operand);
  const isKept = typeof value === "string" || operator === "+";
  return datumOf(promoted(type), isKept ? value : operator === "-" ? -value : ~value);
}
