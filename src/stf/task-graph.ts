/** The dependencies that submission order implies, kept for people to look at. */
import { type Access, type AccessMode, writes } from "./data.ts";
import { getOrAdd } from "./get-or-add.ts";

export interface TaskNode {
  readonly id: number;
  readonly label: string;
  /** `host`, `device 0`, or `devices 0, 1`. Devices are numbered as the task context first meets them. */
  readonly place: string;
  readonly accesses: readonly { readonly label: string; readonly mode: AccessMode }[];
  /** The ids of the tasks that it follows, without those that it follows through another. */
  readonly dependencies: readonly number[];
}

interface Users {
  /** The last, if any. */
  writer: number[];
  readers: number[];
}

/** A context that runs for hours must not grow. */
const KEPT_TASKS = 4096;

export class TaskGraph {
  #nodes: TaskNode[] = [];
  #count = 0;
  readonly #users = new WeakMap<object, Users>();

  /** A reader follows the last writer; a writer follows the readers since, or else that writer. Returns the id. */
  add(label: string, place: string, accesses: readonly Access[]): number {
    const id = this.#count++;
    const dependencies: number[] = [];
    for (const access of accesses) {
      const { writer, readers } = this.#usersOf(access);
      dependencies.push(...(writes(access) && readers.length > 0 ? readers : writer));
    }
    for (const access of accesses) {
      const users = this.#usersOf(access);
      if (writes(access)) {
        users.writer = [id];
        users.readers = [];
      } else if (users.readers.push(id) > 2 * KEPT_TASKS) {
        users.readers = users.readers.slice(-KEPT_TASKS);
      }
    }
    const named = accesses.map(({ of, mode }) => ({ label: of.label, mode }));
    this.#nodes.push({ id, label, place, accesses: named, dependencies });
    if (this.#nodes.length > 2 * KEPT_TASKS) this.#nodes = this.#nodes.slice(-KEPT_TASKS);
    return id;
  }

  #usersOf({ of }: Access): Users {
    return getOrAdd(this.#users, of, () => ({ writer: [], readers: [] }));
  }

  /** The latest tasks, transitively reduced. */
  nodes(): TaskNode[] {
    const nodes = this.#nodes.slice(-KEPT_TASKS);
    const bitOf = (id: number): bigint => 1n << BigInt(id - nodes[0].id);
    const ancestors = new Map<number, bigint>();
    return nodes.map((node) => {
      const direct = [...new Set(node.dependencies)].filter((id) => ancestors.has(id)).sort((a, b) => a - b);
      const indirect = direct.reduce((bits, id) => bits | (ancestors.get(id) as bigint), 0n);
      ancestors.set(
        node.id,
        direct.reduce((bits, id) => bits | bitOf(id), indirect),
      );
      return { ...node, dependencies: direct.filter((id) => (indirect & bitOf(id)) === 0n) };
    });
  }
}

const PLACE_COLOURS = ["#cfe2f3", "#d9ead3", "#fce5cd", "#d9d2e9", "#f4cccc", "#fff2cc"];

const quote = (lines: readonly string[]): string =>
  `"${lines.map((line) => line.replace(/["\\]/g, "\\$&").replace(/\s/g, " ")).join("\\n")}"`;

export function toDot(nodes: readonly TaskNode[]): string {
  const places = [...new Set(nodes.map(({ place }) => place))];
  const statements = nodes.flatMap(({ id, label, place, accesses, dependencies }) => {
    const text = quote([`${label} (${place})`, ...accesses.map((access) => `${access.mode} ${access.label}`)]);
    const colour = PLACE_COLOURS[places.indexOf(place) % PLACE_COLOURS.length];
    return [`t${id} [label=${text}, fillcolor="${colour}"]`, ...dependencies.map((earlier) => `t${earlier} -> t${id}`)];
  });
  const lines = ['node [shape=box, style="filled,rounded"]', ...statements].map((statement) => `  ${statement};\n`);
  return `digraph tasks {\n${lines.join("")}}\n`;
}
