/**
 * WebGPU checks the bounds of every access, so neighbouring ones are merged: loads into the aligned 4, 8 or 16 bytes
 * that hold them, and stores that fill 8 or 16 bytes. Through the pointer table, neighbouring loads share one lookup.
 */
import { type LinearAddress, linearAddress } from "../../analysis/linear-addresses.ts";
import type { Builder } from "../../ir/builder.ts";
import { definePass } from "../../ir/contract.ts";
import type { Graph } from "../../ir/graph.ts";
import {
  type Block,
  bigintOf,
  hasEffect,
  isAccess,
  type MemoryAccess,
  needsAtomics,
  resolve,
  type Value,
} from "../../ir/ir.ts";
import type { Region } from "../../ir/regions.ts";
import { hasValue, rewrite, valuesWhere } from "../../ir/rewrite.ts";
import { narrowFromWord } from "../../ir/slots.ts";

const WIDEST = 16;
/** Keeps the search linear in a long block. */
const MAX_OPEN_GROUPS = 64;

interface Member {
  readonly access: MemoryAccess;
  /** From the sum of the address's terms. */
  readonly start: number;
  readonly end: number;
}

/** Loads that may all happen at the first one, or stores that may all happen at the last one. */
interface Group {
  readonly region: Region;
  readonly key: string;
  readonly members: Member[];
  /** Stores that may happen after the first load, whose bytes a later load must not take from it. */
  readonly stale: Member[];
}

const overlap = (a: Member, b: Member): boolean => a.start < b.end && b.start < a.end;
const startOf = (members: readonly Member[]): number => Math.min(...members.map(({ start }) => start));
const endOf = (members: readonly Member[]): number => Math.max(...members.map(({ end }) => end));
const isTable = ({ kind }: Region): boolean => kind === "table";

type Placement = Omit<LinearAddress, "terms">;

/** Through the table the high word counts too, so neighbours must have the very same pointer. */
function fieldAddress(address: Value): Placement {
  const bits = address.op === "add" ? bigintOf(address.args[1]) : undefined;
  const offset = bits === undefined ? Infinity : Number(BigInt.asIntN(64, bits));
  const isField = Math.abs(offset) < 2 ** 30;
  return { base: String((isField ? address.args[0] : address).id), offset: isField ? offset : 0, lowZeros: 0 };
}

/** Which accesses of one address's terms can be merged with this one: those with the same window. */
function windowOf({ access, start }: Member, region: Region, { lowZeros }: Placement): string | undefined {
  const alignment = Math.min(2 ** lowZeros, WIDEST);
  const { bytes, traced } = access.data;
  if (isTable(region)) return access.op === "load" && bytes >= 4 && !traced ? "span" : undefined;
  if (alignment < Math.max(bytes, 4) || start % bytes !== 0) return undefined;
  return String(Math.floor(start / alignment));
}

const pendingStores = (open: ReadonlyMap<string, Group>): Member[] =>
  [...open.values()].flatMap(({ members }) => (members[0].access.op === "store" ? members : []));

function findGroups(block: Block, atomic: ReadonlySet<Region>, written: ReadonlySet<Region>): Group[] {
  const groups: Group[] = [];
  const open = new Map<Region, Map<string, Group>>();
  for (const value of block.values) {
    if (!isAccess(value) || value.op === "atomic" || value.data.order || value.data.regions?.length !== 1) {
      if (isAccess(value) || hasEffect(value)) for (const region of written) open.delete(region);
      continue;
    }
    const [region] = value.data.regions;
    if (atomic.has(region) || region.kind === "param") continue;
    const address = isTable(region) ? fieldAddress(value.args[0]) : linearAddress(value.args[0]);
    const member = { access: value, start: address.offset, end: address.offset + value.data.bytes };
    const neighbours = open.get(region) ?? new Map<string, Group>();
    if (neighbours.size > MAX_OPEN_GROUPS) neighbours.delete(neighbours.keys().next().value as string);
    open.set(region, neighbours);
    for (const [name, group] of written.has(region) ? neighbours : []) {
      const holdsLoads = group.members[0].access.op === "load";
      if (holdsLoads && value.op === "load") continue;
      if (group.key !== address.base) neighbours.delete(name);
      else if (holdsLoads) group.stale.push(member);
      else if (group.members.some((other) => overlap(other, member))) neighbours.delete(name);
    }

    const window = windowOf(member, region, address);
    if (window === undefined) continue;
    const name = `${value.op} ${value.data.space} ${address.base} ${window}`;
    const group = neighbours.get(name);
    const joined = [...(group?.members ?? []), member];
    if (group && endOf(joined) - startOf(joined) <= WIDEST && !group.stale.some((store) => overlap(store, member))) {
      group.members.push(member);
    } else {
      groups.push({
        region,
        key: address.base,
        members: [member],
        stale: written.has(region) ? pendingStores(neighbours) : [],
      });
      neighbours.set(name, groups[groups.length - 1]);
    }
  }
  return groups.filter(({ members }) => members.length > 1);
}

/** The smallest aligned access that holds all the members. */
function enclose(members: readonly Member[]): [start: number, bytes: number] {
  const [start, end] = [startOf(members), endOf(members)];
  const bytes = [4, 8].find((size) => Math.floor(start / size) === Math.floor((end - 1) / size)) ?? WIDEST;
  return [Math.floor(start / bytes) * bytes, bytes];
}

type Replacements = Map<Value, (b: Builder) => Value>;

const areFloats = (members: readonly Member[]): boolean => members.every(({ access }) => access.data.float);

function mergeLoads({ region, members }: Group, replacements: Replacements): void {
  const [first] = members;
  const extent = endOf(members) - startOf(members);
  const span = isTable(region) && extent > 4 ? extent : undefined;
  const [start, bytes] = isTable(region) ? [startOf(members), span ? WIDEST : 4] : enclose(members);
  if (members.some((member) => (member.start - start) % Math.min(member.access.data.bytes, 4) !== 0)) return;
  let whole: Value | undefined;
  for (const { access, start: at } of members) {
    replacements.set(access, (b) => {
      const merged = { ...access.data, bytes, span, float: areFloats(members) };
      whole ??= b.load(merged, b.add(first.access.args[0], start - first.start));
      const size = access.data.bytes;
      const words = Array.from({ length: Math.ceil(size / 4) }, (_, word) =>
        b.extract(whole as Value, ((at - start) >> 2) + word),
      );
      return narrowFromWord(b, b.join(words), b.u32(at - start), size);
    });
  }
}

function mergeStores({ members }: Group, replacements: Replacements): void {
  const [start, bytes] = enclose(members);
  if (members.reduce((sum, { access }) => sum + access.data.bytes, 0) !== bytes) return;
  if (members.some(({ access }) => access.data.bytes < 4)) return;
  const last = members[members.length - 1];
  for (const { access } of members) replacements.set(access, (b) => b.zero("void"));
  replacements.set(last.access, (b) => {
    const words = members
      .toSorted((x, y) => x.start - y.start)
      .flatMap(({ access: { args, data } }) =>
        Array.from({ length: data.bytes / 4 }, (_, word) => b.extract(resolve(args[1]), word)),
      );
    const merged = { ...last.access.data, bytes, float: areFloats(members) };
    b.store(merged, b.add(last.access.args[0], start - last.start), b.join(words));
    return b.zero("void");
  });
}

export const mergeAccesses = definePass({ name: "merge-accesses", needs: ["resolvedAddresses"] }, (graph: Graph) => {
  const accesses = valuesWhere(graph, isAccess);
  const regionsOf = (chosen: readonly MemoryAccess[]): Set<Region> =>
    new Set(chosen.flatMap(({ data }) => data.regions ?? []));
  const written = regionsOf(accesses.filter(({ op }) => op !== "load"));
  // An atomic array is read a word at a time anyway, and the analyses of its accesses must see them as written.
  const atomic = hasValue(graph, ({ op }) => op === "fence") ? written : regionsOf(accesses.filter(needsAtomics));
  const replacements: Replacements = new Map();
  for (const group of graph.blocks.flatMap((block) => findGroups(block, atomic, written)))
    (group.members[0].access.op === "load" ? mergeLoads : mergeStores)(group, replacements);
  if (replacements.size > 0) rewrite(graph, (b, value) => replacements.get(value)?.(b));
});
