/** Turns local memory, and parameters that are reached through pointers, into plain values where addresses are constant. */

import type { Compilation } from "../compilation.ts";
import { readArgument } from "../idioms/arguments.ts";
import { definePass } from "../ir/contract.ts";
import type { Graph } from "../ir/graph.ts";
import { bigintOf, type LocalObject, numberOf, type Value } from "../ir/ir.ts";
import { forEachValue, hasValue, rewrite, valuesWhere } from "../ir/rewrite.ts";
import { Slots } from "../ir/slots.ts";
import { promoteVariables } from "./promote-variables.ts";
import { simplify } from "./simplify.ts";

/** A promoted variable may have held the address of another, so promotion repeats. */
const MAX_ROUNDS = 4;

interface Location {
  readonly object: LocalObject | "parameters";
  readonly offset: number;
}

export const promoteMemory = definePass(
  { name: "promote-memory", needs: ["ssa"], breaks: ["normalLoops"] },
  (graph: Graph, compilation: Compilation): void => {
    for (let round = 0; round < MAX_ROUNDS && promoteOnce(graph, compilation); round++) simplify(graph);
  },
);

function derive(value: Value, known: ReadonlyMap<Value, Location>): Location | undefined {
  if (value.op === "localAddress") return { object: value.data, offset: 0 };
  const [base, step] = value.args;
  if (value.op === "window" && value.data === "param") {
    const offset = numberOf(base);
    return offset === undefined ? undefined : { object: "parameters", offset };
  }
  const location = base && known.get(base);
  if (!location || value.op === "window" || value.op === "zext" || value.op === "lo") return location;
  const bits = step && bigintOf(step);
  if (bits === undefined) return undefined;
  const amount = Number(BigInt.asIntN(value.type === "u64" ? 64 : 32, bits));
  const { object, offset } = location;
  if (value.op === "add") return { object, offset: offset + amount };
  const staysAligned = object !== "parameters" && amount >= 0 && amount < object.alignment;
  return value.op === "or" && staysAligned ? { object, offset: offset | amount } : undefined;
}

const mayBePromoted = ({ op, data }: Value): boolean =>
  op === "localAddress" || (op === "window" && data === "param") || (op === "load" && data.space === "param");

function promoteOnce(graph: Graph, { layout, fastForms }: Compilation): boolean {
  if (!hasValue(graph, mayBePromoted)) return false;
  const known = new Map<Value, Location>();
  forEachValue(graph, (value) => {
    const location = value.op === "phi" ? undefined : derive(value, known);
    if (location) known.set(value, location);
  });

  const pinned = new Set<Location["object"]>();
  const wideOffsets = new Map<Location["object"], Set<number>>();
  forEachValue(graph, (user) => {
    if (known.has(user)) return;
    user.args.forEach((arg, position) => {
      const { object, offset } = known.get(arg) ?? {};
      if (typeof object !== "object" || offset === undefined) return;
      const bytes = position === 0 && (user.op === "load" || user.op === "store") ? user.data.bytes : 0;
      if (bytes === 0 || offset < 0 || offset + bytes > object.size || offset % bytes !== 0) pinned.add(object);
      if (bytes >= 8)
        wideOffsets.set(object, (wideOffsets.get(object) ?? new Set()).add(offset).add(offset + bytes - 8));
    });
  });

  // The rewrite may fold an address into a new value, which `known` would lack.
  const accesses = valuesWhere(graph, ({ op }) => op === "load" || op === "store");
  const locations = new Map(accesses.map((access) => [access, known.get(access.args[0])]));
  const slots = new Map<LocalObject, Slots>();
  let readParameters = false;
  rewrite(graph, (b, value) => {
    if (value.op !== "load" && value.op !== "store") return undefined;
    const { space, bytes } = value.data;
    const [address, stored] = value.args;
    const { object, offset } = locations.get(value) ?? {
      object: space === "param" && "parameters",
      offset: numberOf(address),
    };
    if (!object || offset === undefined) return undefined;
    if (typeof object === "string") {
      const argument = stored ? undefined : readArgument(b, layout, offset, bytes);
      readParameters ||= argument !== undefined;
      return argument;
    }
    if (pinned.has(object) || !fastForms) return undefined;
    const storage = slots.get(object) ?? new Slots("local", (at) => wideOffsets.get(object)?.has(at) ?? false);
    slots.set(object, storage);
    if (!stored) return storage.load(b, offset, bytes);
    storage.store(b, offset, bytes, stored);
    return b.zero("void");
  });
  if (slots.size > 0) promoteVariables(graph);
  return readParameters || slots.size > 0;
}
