/** The IR as text. Values and blocks are numbered in order of appearance, so equal code prints alike. */
import { floatOf } from "./builder.ts";
import { type Graph, wordKey } from "./graph.ts";
import type { Block, Value } from "./ir.ts";
import type { Statement } from "./tree.ts";

function detailOf(value: Value): string | number | undefined {
  switch (value.op) {
    case "call":
    case "effect":
    case "get":
    case "read":
    case "write":
    case "widenHalf":
      return value.data.name;
    case "collective":
      return `${value.data.callee.name}${value.data.needsMembers ? " of members" : ""}`;
    case "load":
    case "store":
    case "atomic": {
      const { regions, space, bytes, order } = value.data;
      const where = regions?.map((region) => region.name).join("|") ?? space;
      return [value.op === "atomic" && value.data.kind, order, `${where}:${bytes}`].filter(Boolean).join(" ");
    }
    case "readElement":
    case "writeElement":
      return value.data.array.region.name;
    case "fault":
    case "texture":
      return value.data.kind;
    case "double":
      return value.data.operation;
    case "half":
      return `${value.data.operation} ${value.data.format.name}${value.data.packed ? "x2" : ""}`;
    case "narrowHalves":
      return value.data.format.name;
    case "matrixProduct":
      return `m${value.data.shape.m}n${value.data.shape.n}k${value.data.shape.k} ${value.data.a}`;
    default:
      return typeof value.data === "string" || typeof value.data === "number" ? value.data : undefined;
  }
}

function floatText(bits: number): string {
  const number = floatOf(bits);
  return Object.is(number, -0) ? "-0f" : `${Number(number.toPrecision(9))}f`;
}

export class Printer {
  readonly #values = new Map<Value, number>();
  readonly #blocks = new Map<Block, number>();

  #nameOf(value: Value): string {
    if (!this.#values.has(value)) this.#values.set(value, this.#values.size);
    return `%${this.#values.get(value)}`;
  }

  #operand(value: Value): string {
    if (value.op === "const") return value.type === "f32" ? floatText(Number(value.data)) : `${value.data}`;
    if (value.op === "word") return wordKey(value.data);
    if (value.op === "blockIndex") return `block.${"xyz"[value.data]}`;
    if (value.op === "threadIndex") return "thread";
    return value.block ? this.#nameOf(value) : this.#operation(value);
  }

  #operation(value: Value): string {
    const detail = detailOf(value);
    const operands = value.args.map((arg) => this.#operand(arg)).join(", ");
    return `${value.op}${detail === undefined ? "" : ` ${detail}`}(${operands})`;
  }

  value(value: Value): string {
    return `${value.type === "void" ? "" : `${this.#nameOf(value)}: ${value.type} = `}${this.#operation(value)}`;
  }

  #labels(blocks: readonly Block[]): string {
    return blocks.map((block) => `b${this.#blocks.get(block)}`).join(", ");
  }

  #branch({ condition, cases, successors }: Block): string {
    if (!condition) return successors.length > 0 ? `jump ${this.#labels(successors)}` : "exit";
    const head = cases ? `switch ${JSON.stringify(cases)}` : "branch";
    return `${head} ${this.#operand(condition)} ${this.#labels(successors)}`;
  }

  graph({ blocks }: Graph): string[] {
    for (const [number, block] of blocks.entries()) {
      this.#blocks.set(block, number);
      for (const value of [...block.phis, ...block.values]) if (value.type !== "void") this.#nameOf(value);
    }
    return blocks.flatMap((block) => [
      `${this.#labels([block])}:${block.predecessors.length > 0 ? ` from ${this.#labels(block.predecessors)}` : ""}`,
      ...[...block.phis, ...block.values].map((value) => `  ${this.value(value)}`),
      ...[...(block.assigned ?? [])].map(([{ name }, value]) => `  set ${name}(${this.#operand(value)})`),
      `  ${this.#branch(block)}`,
    ]);
  }

  statements(list: readonly Statement[]): string[] {
    return list.flatMap((statement) => this.#statement(statement));
  }

  #statement(statement: Statement): string[] {
    const arm = (head: string, body: readonly Statement[]): string[] => [
      head,
      ...this.statements(body).map((line) => `  ${line}`),
    ];
    switch (statement.kind) {
      case "value":
        return [this.value(statement.value)];
      case "copy":
        return [statement.moves.map(([phi, source]) => `${this.#nameOf(phi)} := ${this.#operand(source)}`).join(", ")];
      case "break":
        return ["break"];
      case "loop":
        return arm(statement.counter ? `loop at most ${statement.counter.limit} times` : "loop", statement.arms[0]);
      case "if": {
        const [then, otherwise] = statement.arms;
        const taken = arm(`if ${this.#operand(statement.condition)}`, then);
        return otherwise.length > 0 ? [...taken, ...arm("else", otherwise)] : taken;
      }
      case "switch":
        return [
          `switch ${this.#operand(statement.condition)}`,
          ...statement.arms.flatMap((body, at) =>
            arm(statement.cases[at] ? `case ${statement.cases[at]}` : "default", body),
          ),
        ];
    }
  }
}

export const printIr = (ir: Graph | readonly Statement[]): string =>
  ("blocks" in ir ? new Printer().graph(ir) : new Printer().statements(ir)).join("\n");
