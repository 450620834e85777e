import type { Compilation } from "../../compilation.ts";
import { Builder } from "../../ir/builder.ts";
import { moveBranch, orderBlocks } from "../../ir/cfg.ts";
import { definePass } from "../../ir/contract.ts";
import type { Graph } from "../../ir/graph.ts";
import { countUses, resolveArguments, resolveUses } from "../../ir/rewrite.ts";
import type { Schedule } from "../../ir/schedule.ts";
import { canMultiply } from "./elements.ts";
import { LaneProducts } from "./lane-products.ts";
import { byExchange, byShuffles } from "./lane-traffic.ts";
import { type Product, productOf, type RunBuilder, RunScheduler } from "./runs.ts";
import { chooseUnit, planStage, UnitProducts } from "./unit-products.ts";

/** A shorter run is done sooner than it could pass through workgroup memory. */
const LEAST_UNIT_WORK = 512;

/** How many multiply-adds a shader may spell out. Loops are a sixth slower, but drivers take over 10 s on twice these. */
const MOST_UNROLLED = { hardware: 2048, software: 64 };

/** Multiply-adds a lane, where the dot product of four bytes is one. */
const workOf = (products: readonly Product[]): number =>
  products.reduce((sum, { form: { shape, d } }) => sum + (shape.m * shape.n * shape.k) / (d === "s32" ? 128 : 32), 0);

/** Computes neighbouring matrix products together, so that a fragment that they share is fetched and unpacked once. */
export const fuseProducts = definePass(
  { name: "fuse-products", needs: ["ssa", "normalLoops", "expandedMatrices"] },
  (graph: Graph, compilation: Compilation, schedule: Schedule): void => {
    const { target, options, threads } = compilation;
    const holders = graph.blocks.filter((block) => block.values.some(productOf));
    if (schedule.hasPhases || holders.length === 0) return;
    const traffic = schedule.kind === "subgroups" ? byShuffles : byExchange(compilation);
    const uses = countUses(graph);
    const stage = planStage(compilation, schedule);
    const products = holders.flatMap(({ values }) => values.flatMap((value) => productOf(value) ?? []));
    const unrolled = workOf(products) <= MOST_UNROLLED[target.software ? "software" : "hardware"];
    const build: RunBuilder = (b, run, need) => {
      const [[{ form }]] = run;
      const suitsUnits = stage && workOf(run.flat()) >= LEAST_UNIT_WORK && run.every(([first]) => first.form === form);
      const unit = suitsUnits && chooseUnit(target.matrixUnits ?? [], form);
      if (unit) return new UnitProducts(b, threads, stage, unit, run).build(need);
      const lane = b.and(graph.threadIndex(threads), 31);
      return new LaneProducts({ b, target, options }, traffic, lane, run).build(need, unrolled);
    };
    for (const block of holders) {
      const b = new Builder(graph, block);
      const branch = graph.addBlock();
      moveBranch(block, branch);
      const scheduler = new RunScheduler(b, uses, build);
      for (const value of block.values.splice(0)) {
        resolveArguments(value);
        const product = productOf(value);
        if (product && canMultiply({ b, target, options }, product)) scheduler.addProduct(value);
        else scheduler.add(value);
      }
      scheduler.finish();
      b.jump(branch);
    }
    resolveUses(graph);
    orderBlocks(graph);
  },
);
