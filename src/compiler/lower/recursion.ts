import type { PtxFunction } from "../../ptx/ast.ts";
import { alignUp } from "../../ptx/types.ts";
import { detach } from "../ir/cfg.ts";
import type { Block, Variable } from "../ir/ir.ts";
import { wordsIn } from "../ir/types.ts";
import type { Place } from "../plan.ts";
import type { Frame } from "./frame.ts";
import type { KernelLowering } from "./kernel-lowering.ts";

interface CallSite {
  readonly callee: Frame;
  /** Empty blocks on either side of the call, for the code that saves and restores. */
  readonly before: Block;
  readonly after: Block;
  readonly place: Place | undefined;
  /** Absent for the call that enters the recursion, which can overwrite nothing. */
  readonly caller: Frame | undefined;
}

/** Functions that call each other, each with one copy of its code. A call is a jump, and a return a switch. */
export class Recursion {
  readonly frames = new Map<PtxFunction, Frame>();
  readonly #context: KernelLowering;
  readonly #sites: CallSite[] = [];

  constructor(context: KernelLowering) {
    this.#context = context;
  }

  /** For now control steps over the call, which keeps liveness to the caller's own body. */
  call(caller: Frame, callee: Frame, continuation: Block): void {
    const { b } = this.#context;
    const [before, after] = [b.graph.addBlock(), b.graph.addBlock()];
    const isInside = this.frames.get(caller.fn) === caller;
    if (isInside) this.#context.note("call-stack", `${callee.fn.name} is recursive`);
    this.#sites.push({ callee, before, after, place: b.place, caller: isInside ? caller : undefined });
    for (const next of [before, after, continuation]) {
      b.jump(next);
      b.block = next;
    }
  }

  static connect(recursions: ReadonlySet<Recursion>): void {
    const saved = new Map([...recursions].map((recursion) => [recursion, recursion.#liveAcrossCalls()]));
    for (const [recursion, live] of saved) recursion.#connect(live);
  }

  #liveAcrossCalls(): Map<Block, Variable[]> {
    const live = new Map<Block, Variable[]>(this.#sites.map(({ after }) => [after, []]));
    const readers = new Map<Variable, Block[]>();
    for (const frame of this.frames.values()) {
      for (const variable of frame.state) readers.set(variable, variable === frame.returnSite ? [frame.end] : []);
    }
    for (const block of this.#context.b.graph.blocks) {
      for (const value of block.values) if (value.op === "get") readers.get(value.data)?.push(block);
    }
    for (const [variable, blocks] of readers) {
      const liveIn = new Set(blocks);
      for (const block of liveIn) {
        live.get(block)?.push(variable);
        for (const source of block.predecessors) if (!source.assigned?.has(variable)) liveIn.add(source);
      }
    }
    return live;
  }

  #connect(live: ReadonlyMap<Block, Variable[]>): void {
    const { b } = this.#context;
    this.#sites.forEach((site, number) => {
      const own = new Set(site.caller?.state);
      const variables = (live.get(site.after) ?? []).filter((variable) => own.has(variable));
      detach(site.before, site.after);
      site.before.successors = [];
      b.place = site.place;
      this.#preserve(site, variables);
      b.set(site.callee.returnSite, number);
      b.jump(site.callee.entry);
    });
    for (const frame of this.frames.values()) {
      const returns = this.#sites.flatMap(({ callee, after }, number) =>
        callee === frame ? [[number, after] as const] : [],
      );
      b.block = frame.end;
      b.switch(b.get(frame.returnSite), returns, returns[0][1]);
    }
  }

  /** Leaves the builder after the saving code. */
  #preserve({ before, after }: CallSite, variables: readonly Variable[]): void {
    const { b, stack } = this.#context;
    const access = { space: "local", bytes: 4 } as const;
    const bytes = alignUp(4 * variables.reduce((sum, { type }) => sum + wordsIn[type], 0), 16);
    b.block = after;
    const popped = b.sub(b.get(stack.pointer), bytes);
    b.set(stack.pointer, popped);
    let position = 0;
    for (const variable of variables) {
      const words = Array.from({ length: wordsIn[variable.type] }, () => b.load(access, b.add(popped, 4 * position++)));
      b.set(variable, variable.type === "bool" ? b.ne(words[0], 0) : b.join(words));
    }

    b.block = before;
    const pushed = stack.reserve(bytes);
    position = 0;
    for (const variable of variables) {
      const value = b.get(variable);
      for (let index = 0; index < wordsIn[variable.type]; index++) {
        const word = value.type === "bool" ? b.select(value, 1, 0) : b.extract(value, index);
        b.store(access, b.add(pushed, 4 * position++), word);
      }
    }
  }
}
