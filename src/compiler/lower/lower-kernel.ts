/** Turns a kernel, and all that it calls, into one graph over variables. */

import type { Label, Statement } from "../../ptx/ast.ts";
import { CompileError, type Diagnostic } from "../../ptx/diagnostics.ts";
import { reachFrom } from "../../ptx/reach.ts";
import type { Compilation } from "../compilation.ts";
import { definePass } from "../ir/contract.ts";
import type { Graph } from "../ir/graph.ts";
import type { Block } from "../ir/ir.ts";
import { Calls } from "./calls.ts";
import { CALL_SIZE, kernelTooLarge, MAX_INLINED_SIZE } from "./inlining.ts";
import { isJump, lowerings, onlyComputes } from "./instructions.ts";
import { KernelLowering } from "./kernel-lowering.ts";
import { limitNesting } from "./limit-nesting.ts";

export const lowerKernel = definePass({ name: "lower" }, (graph: Graph, compilation: Compilation): void => {
  new FunctionWalk(graph, compilation).run();
  limitNesting(graph, compilation.report);
});

class FunctionWalk {
  readonly #context: KernelLowering;
  readonly #calls: Calls;
  readonly #problems = new Map<number, Diagnostic>();
  /** The blocks of the current frame, by the index of their first statement. */
  #labelled = new Map<number, Block>();
  #statementCount = 0;

  constructor(graph: Graph, compilation: Compilation) {
    this.#context = new KernelLowering(graph, compilation);
    this.#calls = new Calls(this.#context);
  }

  run(): void {
    const context = this.#context;
    const { module, entry } = context.compilation;
    for (const diagnostic of reachFrom(module, entry).unsupported)
      this.#problems.set(diagnostic.span.start, diagnostic);
    context.symbols.clearShared(context.b);
    context.b.jump(context.frame.entry);
    this.#calls.pending.push(context.frame);
    for (const frame of this.#calls.pending) {
      context.frame = frame;
      this.#lowerBody();
    }
    if (this.#problems.size > 0) {
      throw new CompileError([...this.#problems.values()].sort((a, b) => a.span.start - b.span.start));
    }
    this.#calls.finish();
  }

  #lowerBody(): void {
    const { b, frame, compilation } = this.#context;
    const { labels = [], statements = [] } = frame.fn.body ?? {};
    this.#labelled = new Map(labels.map(({ name, target }) => [target, b.graph.addBlock(name)]));
    b.block = frame.entry;
    b.place = frame.callPlace ?? { span: frame.fn.span };
    this.#calls.enter();
    for (let index = 0; index <= statements.length; index++) {
      const labelled = this.#labelled.get(index);
      if (labelled) {
        b.jump(labelled);
        b.block = labelled;
      }
      if (index < statements.length) this.#lowerGuarded(statements[index]);
      const inlined = ++this.#statementCount + CALL_SIZE * this.#calls.pending.length;
      if (inlined + b.appendedValues + b.graph.blockCount > MAX_INLINED_SIZE)
        throw kernelTooLarge(compilation, b.place);
    }
    b.jump(frame.end);
  }

  #lowerGuarded(statement: Statement): void {
    const context = this.#context;
    const { b } = context;
    b.place = context.frame.callPlace ?? statement;
    const guard = statement.guard && context.read({ kind: "register", ...statement.guard }, "pred");
    const destination = this.#destination(statement);
    if (destination && guard) {
      const next = b.graph.addBlock();
      b.branch(guard, destination, next);
      b.block = next;
    } else if (destination) {
      context.leave(destination);
    } else if (guard && !(statement.kind === "instruction" && onlyComputes(statement.opcode))) {
      b.when(guard, () => this.#lower(statement));
    } else {
      context.guard = guard;
      this.#lower(statement);
      context.guard = undefined;
    }
  }

  #blockAt(label: Label): Block {
    return this.#labelled.get(label.target) as Block;
  }

  #destination(statement: Statement): Block | undefined {
    if (statement.kind !== "instruction") return undefined;
    const { opcode, operands } = statement;
    if (operands[0]?.kind === "label") return this.#blockAt(operands[0].label);
    return opcode === "ret" ? this.#context.frame.end : opcode === "exit" ? this.#context.exit : undefined;
  }

  #lower(statement: Statement): void {
    const context = this.#context;
    const { b } = context;
    try {
      if (statement.kind === "call") this.#calls.lower(statement);
      if (statement.kind !== "instruction") return;
      const { opcode, operands } = statement;
      if (operands[1]?.kind === "labels") {
        const targets = operands[1].labels.map((label, index) => [index, this.#blockAt(label)] as const);
        b.switch(context.read(operands[0], "u32"), targets, targets[targets.length - 1][1]);
        b.block = b.graph.addBlock();
      } else if (!isJump(opcode)) {
        lowerings[opcode](context, statement);
      }
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      const { start } = statement.span;
      if (!this.#problems.has(start)) this.#problems.set(start, error.diagnostics[0]);
    }
  }
}
