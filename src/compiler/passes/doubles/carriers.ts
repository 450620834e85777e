/** Chooses the phis and selects through which doubles pass without being packed. */
import { closure } from "../../ir/cfg.ts";
import { F64 } from "../../ir/formats.ts";
import { bigintOf, type Value } from "../../ir/ir.ts";
import { unsigned } from "./constants.ts";
import { survives, type UnpackedForm } from "./forms.ts";

export interface Carriers {
  /** These are made on unpacked doubles too. */
  readonly all: ReadonlySet<Value>;
  /** Of those, the ones that would lose digits, so that what needs their bits must keep the original. */
  readonly lossy: ReadonlySet<Value>;
}

export const isAbs = (value: Value): boolean => value.op === "and" && bigintOf(value.args[1]) === F64.sign - 1n;

/** What a double was before any changes of sign. */
function sourceOf(value: Value): Value {
  return isAbs(value) || unsigned(value) !== value ? sourceOf(value.args[0]) : value;
}

const isChoice = ({ op }: Value): boolean => op === "phi" || op === "select";

const inputsOf = (choice: Value): Value[] => choice.args.slice(choice.op === "select" ? 1 : 0).map(sourceOf);

/** `computed` are the operations that take and give the form. */
export function findCarriers(form: UnpackedForm, computed: ReadonlySet<Value>): Carriers {
  const operands = [...computed].flatMap(({ args }) => args.map(sourceOf));
  const wanted = [...closure(operands.filter(isChoice), (choice) => inputsOf(choice).filter(isChoice))];
  const users = new Map<Value, Value[]>();
  for (const choice of wanted) {
    for (const input of inputsOf(choice)) if (!users.get(input)?.push(choice)) users.set(input, [choice]);
  }
  const usersOf = (value: Value): Value[] => users.get(value) ?? [];

  // It pays where something comes ready made, and no more than one input has to be unpacked instead of the result.
  const isConstant = ({ op }: Value): boolean => op === "const";
  const ofConstants = wanted.filter((choice) => inputsOf(choice).every(isConstant));
  const all = closure([...[...computed].flatMap(usersOf), ...ofConstants], usersOf);
  const isPacked = (input: Value): boolean => !isConstant(input) && !computed.has(input) && !all.has(input);
  const doubtful = [...all];
  for (const choice of doubtful) {
    if (new Set(inputsOf(choice).filter(isPacked)).size > 1 && all.delete(choice)) doubtful.push(...usersOf(choice));
  }

  const loses = (input: Value): boolean => (isConstant(input) ? !survives(form, input) : isPacked(input));
  const spoiled = form.isExact ? [] : [...all].filter((choice) => inputsOf(choice).some(loses));
  return { all, lossy: closure(spoiled, usersOf) };
}
