/** Guesses which `fma`s sum a series by Horner's rule, where each coefficient outweighs all that follow it. */
import type { Value } from "../../ir/ir.ts";
import { partsOf } from "./constants.ts";

/** The maths library reduces its arguments to below one, and its series are long. Other polynomials may grow. */
const FEWEST_STEPS = 5;

const isFma = ({ op, data }: Value): boolean => op === "double" && data.operation === "fma";

const hasCoefficient = (value: Value): boolean =>
  isFma(value) && (partsOf(value.args[2]) !== undefined || isLoaded(value.args[2]));

/** `x + p * x`, which ends the series of an odd function. */
function isCorrection(value: Value, sums: ReadonlySet<Value>): boolean {
  const [x, y, addend] = value.args;
  return isFma(value) && ((addend === x && sums.has(y)) || (addend === y && sums.has(x)));
}

const isLoaded = (value: Value): boolean =>
  value.op === "load" || ((value.op === "pack" || value.op === "extract") && value.args.every(isLoaded));

/** `operations` are in order. */
export function findSeriesSteps(operations: ReadonlySet<Value>): Set<Value> {
  const chains = new Map<Value, Value[]>();
  for (const step of [...operations].filter(hasCoefficient)) {
    const [x, y] = step.args;
    const continues = (sum: Value, factor: Value): boolean => chains.has(sum) && sum.args.slice(0, 2).includes(factor);
    const earlier = continues(x, y) ? chains.get(x) : continues(y, x) ? chains.get(y) : undefined;
    earlier?.push(step);
    chains.set(step, earlier ?? [step]);
  }
  const long = [...new Set(chains.values())].filter(({ length }) => length >= FEWEST_STEPS);
  const steps = new Set(long.flat());
  // `sin` and `cos` load their coefficients, and the last of one is zero.
  const lastLoaded = long.map((chain) => chain.findLast(({ args }) => isLoaded(args[2])));
  const corrections = [...operations].filter((value) => isCorrection(value, steps));
  return new Set([...[...steps].filter((step) => !lastLoaded.includes(step)), ...corrections]);
}
