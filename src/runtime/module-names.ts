/** Finds a module's variables, references and structs by name. */
import type { Variable } from "../ptx/ast.ts";
import {
  elementOf,
  isStructLayout,
  type ModuleLayouts,
  type StructLayout,
  sizeOf,
  storageOf,
} from "../ptx/layouts/layouts.ts";
import type { Allocation, Segment } from "./backend.ts";
import type { Core } from "./core.ts";
import { UsageError } from "./errors.ts";
import type { ArrayType } from "./host-data.ts";
import { DeviceArray } from "./memory.ts";
import { linearRange } from "./ranges.ts";
import type { References } from "./resource.ts";
import { type StructType, structTypeOf } from "./structs.ts";

type Kind = "variable" | `${"texture" | "surface"} reference`;

const kindOf = ({ reference }: Variable): Kind => (reference ? `${reference} reference` : "variable");

/** Any name goes to `find`, which explains one that is unknown, but for those that `await` and printing try. */
function lookUpOnDemand<T>(names: readonly string[], find: (name: string) => T): Record<string, T> {
  const listed: Record<string, T> = {};
  for (const name of new Set(names)) Object.defineProperty(listed, name, { enumerable: true, get: () => find(name) });
  return new Proxy(listed, {
    get: (_, name) =>
      typeof name === "symbol" || name in listed || name === "then" || name === "toJSON"
        ? Reflect.get(listed, name)
        : find(name),
  });
}

export class ModuleNames {
  readonly #structTypes = new Map<StructLayout, StructType>();

  constructor(
    private readonly core: Core,
    private readonly references: References,
    private readonly segments: readonly Segment[],
    private readonly layouts: ModuleLayouts | undefined,
  ) {}

  /** By its name in the PTX or, with layouts, in the source. */
  find(name: string, kind: Kind): DeviceArray {
    this.references.check();
    const all = this.#all(kind);
    const found = all.find(({ variable }) => variable.name === name || this.#sourceNameOf(variable) === name);
    if (!found?.allocation) {
      const names = all.map(({ variable }) => this.#sourceNameOf(variable)).join(", ");
      throw new UsageError(`${this.references.label} has no ${kind} ${name}; it has ${names || "none"}`);
    }
    const range = linearRange(found.allocation, found.offset, found.variable.size);
    return new DeviceArray(this.core, this.#arrayTypeOf(found.variable), range, this.references);
  }

  symbols(): Record<string, DeviceArray> {
    const names = this.#all("variable").map(({ variable }) => this.#sourceNameOf(variable));
    return lookUpOnDemand(names, (name) => this.find(name, "variable"));
  }

  structs(): Record<string, StructType> {
    const { label } = this.references;
    const all = this.layouts?.structs ?? [];
    const names = [...new Set(all.map(({ struct }) => struct))];
    return lookUpOnDemand(names, (name) => {
      const [first, ...others] = all.filter(({ struct }) => struct === name);
      const known = this.layouts ? `it has ${names.join(", ") || "none"}` : "it was not compiled with `layouts`";
      if (!first) throw new UsageError(`${label} has no struct ${name}; ${known}`);
      if (others.some((other) => JSON.stringify(other) !== JSON.stringify(first)))
        throw new UsageError(`the files linked as ${label} have different structs named ${name}; rename one`);
      return this.#structType(first);
    });
  }

  #all(kind: Kind): { variable: Variable; allocation?: Allocation; offset: number }[] {
    return this.segments
      .flatMap(({ allocation, offsets }) =>
        Array.from(offsets, ([variable, offset]) => ({ variable, allocation, offset })),
      )
      .filter(({ variable }) => kindOf(variable) === kind);
  }

  #sourceNameOf({ name }: Variable): string {
    return this.layouts?.symbols.get(name)?.name ?? name;
  }

  #arrayTypeOf({ name, size }: Variable): ArrayType {
    const layout = this.layouts?.symbols.get(name)?.layout;
    if (!layout || sizeOf(layout) !== size) return Uint8Array;
    const element = elementOf(layout);
    return isStructLayout(element) ? this.#structType(element) : storageOf(element);
  }

  #structType(layout: StructLayout): StructType {
    const type = this.#structTypes.get(layout) ?? structTypeOf(layout);
    this.#structTypes.set(layout, type);
    return type;
  }
}
