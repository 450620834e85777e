import { Builder } from "../../ir/builder.ts";
import { addPhi } from "../../ir/cfg.ts";
import { definePass } from "../../ir/contract.ts";
import type { Graph } from "../../ir/graph.ts";
import { type Block, resolve, type Value } from "../../ir/ir.ts";
import { simplify } from "../simplify.ts";

/** A constant, perhaps behind the run-time zero that hides it from the shader compiler. */
const isDisguisedConstant = (value: Value): boolean =>
  value.op === "const" ||
  (value.op === "word" && value.data.kind === "zero") ||
  (value.op === "add" &&
    value.args[1].op === "const" &&
    value.args[0].op === "shl" &&
    isDisguisedConstant(value.args[0])) ||
  (value.op === "shl" && value.args.every((arg) => !arg.block && isDisguisedConstant(arg)));

const mayBeFloat = (value: Value): boolean => value.op === "asBits" || value.op === "phi" || isDisguisedConstant(value);

/** Gives type `f32` to the phis that carry the results of float arithmetic, which spares the WGSL their bitcasts. */
export const typeFloatPhis = definePass(
  { name: "type-float-phis", needs: ["ssa"], breaks: ["normalLoops"] },
  (graph: Graph): void => {
    const candidates = graph.blocks.flatMap((block) =>
      block.phis.filter((phi) => phi.type === "u32" && phi.args.every(mayBeFloat)),
    );
    const floats = new Set<Value>();
    for (let count = -1; count < floats.size; ) {
      count = floats.size;
      for (const phi of candidates) if (phi.args.some((arg) => arg.op === "asBits" || floats.has(arg))) floats.add(phi);
    }

    const b = new Builder(graph);
    const typed = [...floats].map((phi) => {
      b.block = phi.block as Block;
      const float = addPhi(graph, b.block, { type: "f32", name: phi.name }, phi.args);
      phi.replacement = b.asBits(float);
      b.block.values.unshift(b.block.values.pop() as Value);
      return float;
    });
    for (const block of graph.blocks) block.phis = block.phis.filter((phi) => !floats.has(phi));
    for (const { args, block } of typed) {
      block?.predecessors.forEach((source, index) => {
        b.block = source;
        args[index] = b.asFloat(resolve(args[index]));
      });
    }
    if (typed.length > 0) simplify(graph);
  },
);
