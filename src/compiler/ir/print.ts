import { type Graph, wordKey } from "./graph.ts";
import type { Block, Value } from "./ir.ts";

function detail(value: Value): string {
  switch (value.op) {
    case "call":
    case "effect":
    case "get":
    case "read":
    case "write":
      return ` ${value.data.name}`;
    case "collective":
      return ` ${value.data.fn.name}`;
    case "load":
    case "store":
    case "atomic": {
      const { regions, space, bytes } = value.data;
      const where = regions?.map((region) => region.name).join("|") ?? space;
      return `${value.op === "atomic" ? `.${value.data.kind}` : ""} ${where}:${bytes}`;
    }
    case "readElement":
    case "writeElement":
      return ` ${value.data.region.name}`;
    case "fault":
      return ` ${value.data.kind}`;
    case "extract":
    case "window":
      return ` ${value.data}`;
    default:
      return "";
  }
}

function printOperand(value: Value): string {
  if (value.op === "const") return value.type === "f32" ? `0f${value.data.toString(16)}` : `${value.data}`;
  if (value.op === "word") return wordKey(value.data);
  if (value.op === "blockIndex") return `block.${"xyz"[value.data]}`;
  return value.op === "threadIndex" ? "thread" : `%${value.id}`;
}

export function printValue(value: Value): string {
  const result = value.type === "void" ? "" : `%${value.id}: ${value.type} = `;
  return `${result}${value.op}${detail(value)}(${value.args.map(printOperand).join(", ")})`;
}

const names = (blocks: readonly Block[]): string => blocks.map((block) => `b${block.id}`).join(", ");

function printBranch({ condition, cases, successors }: Block): string {
  if (!condition) return successors.length > 0 ? `jump ${names(successors)}` : "exit";
  return `${cases ? `switch ${JSON.stringify(cases)}` : "branch"} ${printOperand(condition)} ${names(successors)}`;
}

export function printGraph(graph: Graph): string {
  return graph.blocks
    .flatMap((block) => [
      `b${block.id}:${block.predecessors.length > 0 ? ` from ${names(block.predecessors)}` : ""}`,
      ...[...block.phis, ...block.values].map((value) => `  ${printValue(value)}`),
      `  ${printBranch(block)}`,
    ])
    .join("\n");
}
