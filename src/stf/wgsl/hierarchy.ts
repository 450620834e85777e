/** Replaces each `th.…` of a body with plain WGSL for one mapping. */
import { type Mapping, type Reach, spanOf, widthOnDevice } from "../mapping.ts";
import { tileOf } from "../partition.ts";
import { BodyError, isMention, printOnOneLine, replacement, splitAt, type Token } from "./syntax.ts";
import { strideOf } from "./types.ts";

/** What stands for a sync that is wider than a workgroup, until the body is split there. */
export const WIDE_SYNC: Record<Exclude<Reach, "workgroup">, string> = {
  device: "stf_sync_device",
  system: "stf_sync_system",
};

/** The loop variable of a partition. */
export const WALK = "stf_way";

/** A name stands for the hierarchy from some level inwards, or for a level's storage. */
type Meaning = { readonly root: number } | { readonly storage: string };
type Names = ReadonlyMap<string, Meaning>;

/** A call on a hierarchy, which ends before the token at `end`. */
interface Call {
  readonly root: number;
  readonly method: Token;
  readonly type: string;
  readonly given: Token[][];
  readonly end: number;
}

/** Reads `.inner()`s and then one other call, from the token after a hierarchy's name. */
function readCall(tokens: readonly Token[], start: number, root: number): Call | { root: number; end: number } {
  if (tokens[start]?.text !== ".") return { root, end: start };
  const open = tokens.findIndex(({ text }, index) => index > start && text === "(");
  if (open < 0) throw new BodyError(tokens[start], "th has only methods; call one, as in th.rank()");
  const method = tokens[start + 1];
  if (method.text === "inner") return readCall(tokens, open + 1, root + 1);
  const given = splitAt(tokens[open].inside ?? [], ",").filter((item) => item.length > 0);
  return { root, method, type: printOnOneLine(tokens.slice(start + 3, open - 1)), given, end: open + 1 };
}

export class HierarchyExpander {
  /** The element type of each level's storage that the body uses. */
  readonly storage = new Map<number, string>();
  readonly wideSyncs = new Set<Reach>();
  readonly #mapping: Mapping;
  readonly #dataNames: readonly string[];

  constructor(mapping: Mapping, dataNames: readonly string[]) {
    this.#mapping = mapping;
    this.#dataNames = dataNames;
  }

  expand(tokens: readonly Token[], outer: Names = new Map([["th", { root: 0 }]])): Token[] {
    const names = new Map(outer);
    const expanded: Token[] = [];
    for (let at = 0; at < tokens.length; ) {
      const [end, replaced] = this.#alias(tokens, at, names) ??
        this.#partitionLoop(tokens, at, names) ??
        this.#expression(tokens, at, names) ?? [at + 1];
      const { inside } = tokens[at];
      if (replaced !== undefined)
        expanded.push(...[replaced].flat().map((each) => toToken(each, tokens.slice(at, end))));
      else expanded.push(inside ? { ...tokens[at], inside: this.expand(inside, names) } : tokens[at]);
      at = end;
    }
    return expanded;
  }

  #callAt(tokens: readonly Token[], at: number, names: Names): ReturnType<typeof readCall> | undefined {
    const meaning = tokens[at] && isMention(tokens, at, tokens[at].text) ? names.get(tokens[at].text) : undefined;
    if (!meaning || !("root" in meaning)) return undefined;
    const call = readCall(tokens, at + 1, meaning.root);
    if (call.root >= this.#mapping.levels.length) throw new BodyError(tokens[at], "the policy has no such inner level");
    return call;
  }

  /** `let name = th.inner();` and `let name = th.storage<T>();` */
  #alias(tokens: readonly Token[], at: number, names: Map<string, Meaning>): Expansion | undefined {
    if (!["let", "var", "const"].includes(tokens[at].text) || !tokens[at + 1]) return undefined;
    const call = tokens[at + 2]?.text === "=" ? this.#callAt(tokens, at + 3, names) : undefined;
    if (!call || tokens[call.end]?.text !== ";" || ("method" in call && call.method.text !== "storage")) {
      names.delete(tokens[at + 1].text);
      return undefined;
    }
    names.set(tokens[at + 1].text, "method" in call ? { storage: this.#storageOf(call) } : { root: call.root });
    return [call.end + 1, ""];
  }

  #expression(tokens: readonly Token[], at: number, names: Names): Expansion | undefined {
    const meaning = isMention(tokens, at, tokens[at].text) ? names.get(tokens[at].text) : undefined;
    if (meaning && "storage" in meaning) return [at + 1, meaning.storage];
    const call = this.#callAt(tokens, at, names);
    if (!call) return undefined;
    const innermost = this.#mapping.levels.length - 1;
    switch ("method" in call && call.method.text) {
      case "rank":
        return [call.end, `i32(${this.#rank(call.root, this.#levelOf(call as Call, innermost))})`];
      case "size": {
        const level = this.#levelOf(call as Call, innermost);
        return [call.end, `${spanOf(this.#mapping, call.root) / spanOf(this.#mapping, level + 1)}i`];
      }
      case "sync":
        return [call.end, this.#sync(call as Call)];
      case "storage":
        return [call.end, this.#storageOf(call as Call)];
      default:
        throw new BodyError(
          tokens[at],
          "th offers rank(level), size(level), inner(), sync(level), storage<T>(level) and for (i in th.partition(shape))",
        );
    }
  }

  #levelOf({ root, method, given }: Call, otherwise = root): number {
    if (given.length === 0) return otherwise;
    const written = given.map(printOnOneLine).join();
    const count = this.#mapping.levels.length - root;
    if (/^\d[iu]?$/.test(written) && Number(written[0]) < count) return root + Number(written[0]);
    throw new BodyError(
      method,
      `${method.text} takes a level from 0 to ${count - 1}, written as a number; not ${written}`,
    );
  }

  /** Leaves the invocation out where it can, so that WGSL knows the result to be uniform. */
  #rank(root: number, level: number): string {
    const { invocations } = this.#mapping;
    const [whole, member] = [spanOf(this.#mapping, root), spanOf(this.#mapping, level + 1)];
    if (member % invocations === 0) return `stf_workgroup % ${whole / invocations}u / ${member / invocations}u`;
    return `(stf_workgroup % ${whole / invocations}u * ${invocations}u + stf_invocation)`;
  }

  #sync(call: Call): string {
    const level = this.#levelOf(call);
    const { synchronizable, reach } = this.#mapping.levels[level];
    if (!synchronizable) throw new BodyError(call.method, `level ${level} is a par level; only a con level can sync`);
    if (reach === "workgroup") return "storageBarrier(); workgroupBarrier()";
    this.wideSyncs.add(reach);
    return WIDE_SYNC[reach];
  }

  #storageOf(call: Call): string {
    const level = this.#levelOf(call);
    const { memory, reach } = this.#mapping.levels[level];
    const { method, type } = call;
    const stride = strideOf(type);
    if (!stride)
      throw new BodyError(method, "storage holds 32-bit scalars, vectors or atomics, as in th.storage<f32>()");
    if (memory < stride) {
      throw new BodyError(method, `level ${level} has ${memory} bytes, too few for one ${type}; give it mem(bytes)`);
    }
    if ((this.storage.get(level) ?? type) !== type) {
      throw new BodyError(method, `the storage of level ${level} already holds ${this.storage.get(level)}`);
    }
    if (reach === "system" && type.includes("atomic")) {
      throw new BodyError(method, "devices cannot share atomics; give each device an element of its own");
    }
    this.storage.set(level, type);
    return `(*stf_level${level})`;
  }

  /** `for (i, j in th.partition(shape, partitions…)) { … }` */
  #partitionLoop(tokens: readonly Token[], at: number, names: Names): Expansion | undefined {
    const [keyword, header, block] = tokens.slice(at, at + 3);
    const [variables, source] = splitAt(header?.inside ?? [], "in");
    const call = keyword.text === "for" && source ? this.#callAt(source, 0, names) : undefined;
    if (!call || !("method" in call) || call.method.text !== "partition" || block?.text !== "{") return undefined;

    const [shape = [], ...partitions] = call.given;
    const { tiles, member, members } = this.#stagesOf(call, partitions);
    const coordinates = splitAt(variables, ",").map(printOnOneLine);
    const values = coordinates.map((name, axis) =>
      coordinates.length > 1
        ? `let ${name} = stf_coordinates(${WALK}, ${tiles})[${axis}];`
        : `let ${name} = stf_index(${WALK}, ${tiles});`,
    );
    const walk = `stf_walk(${this.#shapeOf(call.method, shape, names)}, ${tiles}, ${member}, ${members})`;
    const head = `for (var ${WALK} = ${walk}; ${WALK}.position < ${WALK}.inner.count; ${WALK}.position++)`;
    const inside = [{ ...keyword, space: "", text: values.join(" ") }, ...this.expand(block.inside ?? [], names)];
    return [at + 3, [replacement([keyword, header], head), { ...block, inside }]];
  }

  #shapeOf(method: Token, shape: readonly Token[], names: Names): string {
    const [first, ...rest] = shape;
    if (!first) throw new BodyError(method, "partition takes a datum, a count or [rows, columns]");
    const datum = this.#dataNames.find((name) => [name, `${name}_shape`].includes(first.text));
    if (datum && rest.length === 0) return `${datum}_shape`;
    const extents = first.text === "[" ? splitAt(first.inside ?? [], ",") : [shape];
    const written = extents.map((extent) => `i32(${printOnOneLine(this.expand(extent, names))})`);
    return `vec3i(${[...written, "1", "1"].slice(0, Math.max(3, written.length)).join(", ")})`;
  }

  /** The devices, then three levels, of which the missing ones have one member. */
  #stagesOf({ root, method }: Call, partitions: Token[][]): Record<"tiles" | "member" | "members", string> {
    const mapping = this.#mapping;
    const count = mapping.levels.length - root;
    if (partitions.length > 0 && partitions.length !== count) {
      throw new BodyError(method, `${count} levels need as many partitions, not ${partitions.length}`);
    }
    const stages = [[0, 0, 1] as (number | string)[]];
    if (root === 0 && mapping.devices > 1) {
      stages[0] = [tileOf(mapping.partition), `stf_workgroup / ${mapping.workgroups}u`, mapping.devices];
    }
    for (let offset = 0; offset < count; offset++) {
      const width = widthOnDevice(mapping, root + offset);
      const tile = partitions.length > 0 ? tileIn(partitions[offset]) : Number(offset === count - 1);
      stages.push([tile, `(${this.#rank(root, root + offset)}) % ${width}u`, width]);
    }
    while (stages.length < 4) stages.push([0, 0, 1]);
    const column = (index: number): string => `vec4u(${stages.map((stage) => stage[index]).join(", ")})`;
    return { tiles: column(0), member: column(1), members: column(2) };
  }
}

/** Where the replaced tokens end, and what takes their place. */
type Expansion = [end: number, replaced?: string | Token[]];

const toToken = (piece: string | Token, replaced: readonly Token[]): Token =>
  typeof piece === "string" ? replacement(replaced, piece) : piece;

function tileIn(partition: readonly Token[]): number {
  const written = printOnOneLine(partition).replaceAll(" ", "");
  const tile = /^tiled\(([1-9]\d{0,8})[iu]?\)$/.exec(written)?.[1];
  if (tile) return Number(tile);
  if (written === "blocked" || written === "cyclic") return tileOf(written);
  throw new BodyError(
    partition[0],
    `a partition is blocked, cyclic or tiled(n) with n written as a number; not ${written}`,
  );
}
