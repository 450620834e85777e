/** Programs submit the same tasks over and over. All that depends only on the call is worked out for the first. */
import { isData, type Parameter, type Signature } from "./arguments.ts";
import type { LogicalData } from "./data.ts";
import type { Execution } from "./execution.ts";
import type { Place } from "./places.ts";
import { isSame } from "./plain-data.ts";

/** All that tells one `launch` or `parallelFor` on a device from another. */
export interface Call {
  readonly label: string;
  readonly body: unknown;
  readonly place: Place;
  /** Its policy or its iteration space, as plain data. */
  readonly structure: unknown;
  readonly signature: Signature;
}

const KEPT_CALLS = 32;

function isSameParameter(a: Parameter, b: Parameter): boolean {
  if (a.name !== b.name) return false;
  if (!isData(a) || !isData(b)) return !isData(a) && !isData(b) && isSame(a.value, b.value);
  const [first, second] = [a.access, b.access];
  return (
    a.data === b.data &&
    first.mode === second.mode &&
    first.atomic === second.atomic &&
    isSame(first.reduction, second.reduction)
  );
}

/** Tokens only order a task, and a halo means nothing on one device. */
function isSameCall(a: Call, b: Call): boolean {
  const { parameters } = b.signature;
  return (
    a.body === b.body &&
    a.label === b.label &&
    a.place === b.place &&
    a.signature.parameters.length === parameters.length &&
    a.signature.parameters.every((parameter, index) => isSameParameter(parameter, parameters[index])) &&
    isSame(a.structure, b.structure)
  );
}

export class Repeats {
  /** The newest last. */
  #kept: { readonly call: Call; readonly execution: Execution }[] = [];

  /** The execution of the same call before, or else what `prepare` makes. */
  executionOf(call: Call, prepare: () => Execution): Execution {
    const known = this.#kept.findLast((each) => isSameCall(each.call, call));
    if (known) return known.execution;
    const execution = prepare();
    if (execution.isRepeatable && this.#kept.push({ call, execution }) > KEPT_CALLS) {
      this.#kept.shift()?.execution.dispose();
    }
    return execution;
  }

  /** Lets go of the calls that name `data`, or of all. */
  forget(data?: LogicalData): void {
    this.#kept = this.#kept.filter(({ call, execution }) => {
      const stays = data !== undefined && call.signature.data.every((parameter) => parameter.data !== data);
      if (!stays) execution.dispose();
      return stays;
    });
  }
}
