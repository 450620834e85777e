import { arrayOf, pointerTo, type SourceType } from "../../ptx/debug-info/source-types.ts";
import { brief } from "../../ptx/diagnostics.ts";
import { UsageError } from "../../runtime/errors.ts";
import { builtInType, DOUBLE, FLOAT, integerType, SIZE } from "./built-in-types.ts";
import {
  type Datum,
  datumOf,
  findMember,
  isScalar,
  type MemoryView,
  partOf,
  pointee,
  referent,
  type Unavailable,
} from "./datum.ts";
import type { Expression, TypeName } from "./expression.ts";
import { applyBinary, applyUnary, commonType, type Operand, operandOf } from "./operators.ts";

/** What names mean at one place. */
export interface Environment {
  readonly memory: MemoryView;
  /** Throws for a name that means nothing there. */
  lookUp(name: string): Datum;
  findType(name: string): SourceType | undefined;
}

const MAX_REPEAT = 2 ** 31;

function numberOf(text: string): Datum {
  const [, digits, suffix = ""] = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?l{0,2}|l{1,2}u)$/i.exec(text) ?? [];
  if (digits) {
    const value = BigInt(digits.replace(/^0(?=\d)/, "0o"));
    const signs = /u/i.test(suffix) ? [false] : digits[0] === "0" ? [true, false] : [true];
    const types = (/l/i.test(suffix) ? [8] : [4, 8]).flatMap((size) => signs.map((sign) => integerType(size, sign)));
    const type = [...types, SIZE].find(({ size, isSigned }) => value < 1n << BigInt(8 * size - Number(isSigned)));
    if (type) return datumOf(type, value);
  }
  const value = Number(text.replace(/f$/i, ""));
  if (!/[.e]/i.test(text) || /^0x/i.test(text) || Number.isNaN(value))
    throw new UsageError(`${brief(text)} is not a number that C has`);
  return datumOf(/f$/i.test(text) ? FLOAT : DOUBLE, value);
}

/** Has no side effects, so it evaluates both sides of `&&`, `||` and `?:`, and so checks them. */
class Evaluator {
  readonly #environment: Environment;
  readonly #memory: MemoryView;

  constructor(environment: Environment) {
    this.#environment = environment;
    this.#memory = environment.memory;
  }

  datum(node: Expression): Datum {
    switch (node.kind) {
      case "number":
        return numberOf(node.text);
      case "character":
        return datumOf(integerType(1, true), BigInt(node.code));
      case "name":
        return this.#environment.lookUp(node.name);
      case "member":
        return this.#member(this.#value(node.of), node.name);
      case "index":
        return this.#element(this.#value(node.of), this.#operand(node.index));
      case "unary":
        return this.#unary(node.operator, node.of);
      case "cast":
        return this.#cast(this.#type(node.type), this.#operand(node.of));
      case "size":
        return datumOf(SIZE, BigInt(this.#type(node.type).size));
      case "binary":
        if (node.operator === "@") return this.#repeat(this.#value(node.left), this.#operand(node.right));
        return applyBinary(node.operator, this.#operand(node.left), this.#operand(node.right));
      case "choice": {
        const [{ value }, yes, no] = [node.test, node.yes, node.no].map((each) => this.#operand(each));
        const isAlike = yes.type.name === no.type.name;
        const pointer = [yes, no].find(({ type }) => type.kind === "pointer")?.type;
        const type = isAlike ? yes.type : (pointer ?? commonType(yes.type, no.type));
        return datumOf(type, typeof value === "string" ? value : (Number(value) !== 0 ? yes : no).value);
      }
    }
  }

  #value(node: Expression): Datum {
    return referent(this.datum(node), this.#memory);
  }

  #operand(node: Expression): Operand {
    return operandOf(this.#value(node), this.#memory);
  }

  #type({ name, pointers }: TypeName): SourceType {
    let type = this.#environment.findType(name) ?? builtInType(name);
    if (!type) throw new UsageError(`there is no type ${brief(name)}`);
    for (let count = 0; count < pointers; count++) type = pointerTo(type);
    return type;
  }

  #cast(type: SourceType, operand: Operand): Datum {
    const kinds = [type.kind, operand.type.kind];
    if (!isScalar(type) || (kinds.includes("float") && kinds.includes("pointer")))
      throw new UsageError(`${operand.type.name} cannot be cast to ${type.name}`);
    return datumOf(type, operand.value);
  }

  /** As in gdb, `.` and `->` both work on a struct and on a pointer to one. */
  #member(of: Datum, name: string): Datum {
    const whole = of.type.kind === "pointer" ? pointee(of, of.type.target, this.#memory) : of;
    const member = findMember(whole, name);
    if (!member) throw new UsageError(`${whole.type.name} has no member ${brief(name)}`);
    return member;
  }

  #element(of: Datum, index: Operand): Datum {
    const { type } = of;
    if (type.kind !== "array" && type.kind !== "pointer")
      throw new UsageError(`a value of type ${type.name} is not an array or a pointer`);
    if (index.type.kind === "float" || index.type.kind === "pointer")
      throw new UsageError(`an index must be an integer, not ${index.type.name}`);
    const element = type.kind === "array" ? type.element : type.target;
    if (element.kind === "opaque") throw new UsageError(`what ${type.name} points to is not known; cast it`);
    if (typeof index.value === "string") return { type: element, at: index.value };
    const whole = type.kind === "array" ? of : pointee(of, element, this.#memory);
    return partOf(whole, element, BigInt(index.value) * BigInt(element.size));
  }

  #unary(operator: string, of: Expression): Datum {
    if (operator === "sizeof") {
      const named = of.kind === "name" ? (this.#environment.findType(of.name) ?? builtInType(of.name)) : undefined;
      return datumOf(SIZE, BigInt((named ?? this.#value(of).type).size));
    }
    if (operator === "*") return this.#element(this.#value(of), { type: SIZE, value: 0n });
    if (operator !== "&") return applyUnary(operator, this.#operand(of));
    const datum = this.#value(of);
    return datumOf(pointerTo(datum.type), this.#addressOf(datum));
  }

  #addressOf({ at, bitField }: Datum): Operand["value"] {
    if (typeof at === "string") return at;
    if ("address" in at && !bitField) return at.address;
    throw new UsageError("that value has no address: it is in a register or a bit-field, or was computed");
  }

  #repeat(first: Datum, { value }: Operand): Datum {
    this.#addressOf(first);
    if (typeof value === "string") return { type: arrayOf(first.type, 0), at: value };
    if (typeof value !== "bigint" || value < 1n || Number(value) * (first.type.size || 1) > MAX_REPEAT)
      throw new UsageError(`@ needs a count of elements that memory could hold, not ${value}`);
    return { type: arrayOf(first.type, Number(value)), at: first.at };
  }
}

export const evaluate = (expression: Expression, environment: Environment): Datum =>
  new Evaluator(environment).datum(expression);

/** Whether a condition holds, or why it has no value. */
export function test(condition: Expression, environment: Environment): boolean | Unavailable {
  const { memory } = environment;
  const { value } = operandOf(referent(evaluate(condition, environment), memory), memory);
  return typeof value === "string" ? value : Number(value) !== 0;
}
