/** Cuts a span of the kernel at its waits, so that a thread can park at one and later go on from there. */
import type { Loop } from "../../analysis/loops.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Callee } from "../../ir/callee.ts";
import { closure, detach, funnel, link, moveBranch } from "../../ir/cfg.ts";
import { type Block, type Meeting, meetingOf, type Value, type Variable } from "../../ir/ir.ts";
import type { Type } from "../../ir/types.ts";
import { cell, readCell, writeCell } from "./cells.ts";
import { publish } from "./collectives.ts";

/** As in shaders/phases.wgsl. */
export const waitCodes = { gone: 0, barrier: 1, yield: 2, lockstep: 2, suspend: 3, warp: 4, opportunistic: 0x10000 };

/** The number of the site at which the thread is parked, from one. It is zero while the thread runs. */
export const position = cell("position");
export const waitingFor = cell("waiting_for");
export const waitMask = cell("wait_mask");

/** A wait, cut out of its block: `park` ends before it, and `resume` starts after it. */
export interface Site {
  readonly wait: Value;
  readonly number: number;
  readonly code: number;
  /** The block that held it. */
  readonly origin: Block;
  readonly park: Block;
  readonly resume: Block;
}

/** The cells that take the operands of a parked thread's warp operation to where it is done, and the result back. */
export class Operands {
  readonly cells = new Map<string, Variable>();

  of({ parameters }: Callee): Variable[] {
    return parameters.slice(2).map((type, index) => this.#cell(`operand${index}`, type));
  }

  resultOf({ result }: Callee): Variable {
    return this.#cell("outcome", result);
  }

  #cell(role: string, type: Type): Variable {
    const name = type === "u32" ? role : `${role}_${type}`;
    const variable = this.cells.get(name) ?? { name, type };
    this.cells.set(name, variable);
    return variable;
  }
}

const parks = (value: Value): boolean =>
  value.op === "collective" ? !value.data.inStep : value.op === "warpSync" || value.op in waitCodes;

/** Each site's `park` still jumps to its `resume`. With `publishes`, operands go to the exchange too. */
export function cutAtWaits(b: Builder, blocks: readonly Block[], operands: Operands, publishes: boolean): Site[] {
  const { graph } = b;
  const sites: Site[] = [];
  const meetings: Meeting[] = [];
  const codeOf = (wait: Value): number => {
    if (wait.op !== "collective" && wait.op !== "warpSync") return waitCodes[wait.op as keyof typeof waitCodes];
    const meeting = meetingOf(wait);
    if (meeting === undefined) return waitCodes.opportunistic + sites.length;
    if (!meetings.includes(meeting)) meetings.push(meeting);
    return waitCodes.warp + meetings.indexOf(meeting);
  };

  for (const origin of blocks.filter(({ values }) => values.some(parks))) {
    const branch = graph.addBlock();
    moveBranch(origin, branch);
    b.block = origin;
    for (const wait of origin.values.splice(0)) {
      if (!parks(wait)) {
        b.adopt(wait);
        continue;
      }
      const site = {
        wait,
        number: sites.length + 1,
        code: codeOf(wait),
        origin,
        park: b.block,
        resume: graph.addBlock(),
      };
      sites.push(site);
      b.place = wait.place;
      writeCell(b, position, site.number);
      writeCell(b, waitingFor, site.code);
      if (wait.args.length > 0) writeCell(b, waitMask, wait.args[0]);
      if (wait.op === "collective") {
        if (publishes) publish(b, wait);
        for (const [index, operand] of operands.of(wait.data.callee).entries())
          writeCell(b, operand, wait.args[1 + index]);
      }
      b.jump(site.resume);
      b.block = site.resume;
      writeCell(b, position, 0);
      if (wait.op === "collective") wait.replacement = readCell(b, operands.resultOf(wait.data.callee));
    }
    moveBranch(branch, b.block);
    skipEmptyBlocks(b.block);
  }
  return sites;
}

/** A wait gives way on its loop's back edge, so the thread can then start the loop afresh. */
function skipEmptyBlocks(block: Block): void {
  while (!block.condition) {
    const [next] = block.successors;
    if (next.values.length + next.phis.length > 0 || next.successors.length !== 1 || next.predecessors.length < 2)
      return;
    const [target] = next.successors;
    if (target.order > next.order) return;
    const edge = target.predecessors.indexOf(next);
    detach(block, next);
    block.successors = [];
    link(block, target);
    for (const phi of target.phis) phi.args.push(phi.args[edge]);
  }
}

/**
 * Gives the block to jump to for each site, once the parks lead out of the span. A jump into the middle of a loop would
 * undo its nesting, on which lanes count to meet again. Such a loop gets a gate before its header, which lets a parked
 * thread through to its site. `loops` are those from before the cuts.
 */
export function findWaysBack(
  b: Builder,
  sites: readonly Site[],
  loops: readonly Loop[],
  meet: Block,
): Map<Site, Block> {
  const ways = new Map(sites.map((site) => [site, site.resume]));
  for (const { header, blocks } of loops.toReversed()) {
    const within = sites.filter(({ origin }) => blocks.has(origin));
    if (within.length === 0) continue;
    const isInside = (block: Block): boolean => block !== meet && (block.order < 0 || blocks.has(block));
    const onward = closure([header], ({ successors }) => successors.filter(isInside));
    if (!header.predecessors.some((source) => onward.has(source))) continue;
    const entering = within.filter((site) => ways.get(site)?.successors[0] !== header || ways.get(site)?.condition);
    if (entering.length === 0) continue;
    b.block = funnel(b.graph, [...header.predecessors], header);
    const gate = b.block;
    const incoming = detach(gate, header);
    gate.successors = [];
    const targets = entering.map((site) => [site.number, ways.get(site) as Block] as const);
    enterBy(b, targets, header);
    for (const [index, phi] of header.phis.entries()) phi.args.push(incoming[index]);
    for (const site of entering) ways.set(site, gate);
  }
  return ways;
}

/** Switches on the thread's position. A gate's phis are of no use to a thread that is only let through. */
export function enterBy(b: Builder, targets: readonly (readonly [number, Block])[], otherwise: Block): void {
  b.switch(readCell(b, position), targets, otherwise);
  for (const target of new Set(targets.map(([, block]) => block)))
    for (const phi of target.phis) phi.args.push(b.zero(phi.type));
}
