/** Calls: inlined, dispatched by a switch when indirect, and jumps over an explicit stack when recursive. */

import type { Call, Operand, PtxFunction } from "../../ptx/ast.ts";
import { LINKING_ADVICE } from "../../ptx/diagnostics.ts";
import { functionAddress } from "../../ptx/layout.ts";
import { callTargets } from "../../ptx/reach.ts";
import type { Block, Value } from "../ir/ir.ts";
import { wordsIn } from "../ir/types.ts";
import { Frame, type Holder, wordCount } from "./frame.ts";
import { planInlining } from "./inlining.ts";
import { externals } from "./instructions.ts";
import type { KernelLowering } from "./kernel-lowering.ts";
import { Recursion } from "./recursion.ts";

const holderOf = (operand: Operand): Holder | undefined =>
  operand.kind === "symbol" && operand.variable.space === "param"
    ? operand.variable
    : operand.kind === "register"
      ? operand.register
      : undefined;

export class Calls {
  /** Frames whose bodies are still to be translated. */
  readonly pending: Frame[] = [];
  readonly #context: KernelLowering;
  /** For each recursive function, the functions that it recurses with. */
  readonly #cycles: ReadonlyMap<PtxFunction, readonly PtxFunction[]>;
  readonly #recursions = new Map<Frame, Recursion>();

  constructor(context: KernelLowering) {
    this.#context = context;
    this.#cycles = planInlining(context.compilation);
  }

  lower(call: Call): void {
    const context = this.#context;
    const { b } = context;
    if (call.callee.kind === "function") {
      this.#callDirectly(call, call.callee);
      return;
    }
    const targets = callTargets(context.module, call).map((fn) => ({ fn, block: b.graph.addBlock() }));
    const [invalid, done] = [b.graph.addBlock(), b.graph.addBlock()];
    const cases = targets.map(({ fn, block }) => [Number(functionAddress(context.module, fn)), block] as const);
    b.switch(b.lo(b.get(context.frame.register(call.callee))), cases, invalid);
    for (const { fn, block } of targets) {
      b.block = block;
      this.#callDirectly(call, fn);
      b.jump(done);
    }
    b.block = invalid;
    context.fault("illegal-address", "a call went through a pointer to no function of this module with that signature");
    b.block = done;
  }

  #callDirectly(call: Call, fn: PtxFunction): void {
    const context = this.#context;
    const { b } = context;
    const args = call.arguments.map((operand, index) => this.#argumentWords(operand, fn.parameters[index]));
    if (!fn.body) {
      const lower = externals.get(fn.name);
      if (!lower) context.unsupported(`${fn.name} is declared but not defined`, LINKING_ADVICE);
      const result = lower?.(
        context,
        args.map((words) => b.join(words)),
        call,
      );
      const words = Array.from({ length: result ? wordsIn[result.type] : 0 }, (_, at) =>
        b.extract(result as Value, at),
      );
      this.#unpack(call.results.map(holderOf), words);
      return;
    }

    const caller = context.frame;
    const cycle = this.#cycles.get(fn);
    const recursion = cycle && (cycle.includes(caller.fn) ? this.#recursions.get(caller) : new Recursion(context));
    const callee = recursion?.frames.get(fn) ?? this.#createFrame(fn, recursion);
    args.flat().forEach((word, index) => {
      b.set(callee.incoming[index], word);
    });
    const continuation = b.graph.addBlock();
    if (recursion) recursion.call(caller, callee, continuation);
    else this.#inline(callee, continuation);
    b.block = continuation;
    this.#unpack(
      call.results.map(holderOf),
      callee.outgoing.map((word) => b.get(word)),
      fn.results,
    );
  }

  #inline(callee: Frame, continuation: Block): void {
    const { b } = this.#context;
    b.jump(callee.entry);
    b.block = callee.end;
    b.jump(continuation);
  }

  #createFrame(fn: PtxFunction, recursion: Recursion | undefined): Frame {
    const frame = new Frame(this.#context.b.graph, fn, recursion !== undefined);
    if (fn.origin) frame.callPlace = this.#context.b.place;
    if (recursion) this.#recursions.set(frame, recursion);
    recursion?.frames.set(fn, frame);
    this.pending.push(frame);
    return frame;
  }

  /** Builds the current frame's prologue here, and its epilogue in its end block. */
  enter(): void {
    const { b, frame, stack } = this.#context;
    if (frame.fn.isKernel) return;
    b.set(frame.callerStack, b.get(stack.pointer));
    if (frame.framePointer && frame.stackBytes > 0) b.set(frame.framePointer, stack.reserve(frame.stackBytes));
    this.#unpack(
      frame.fn.parameters,
      frame.incoming.map((word) => b.get(word)),
    );
    const body = b.block;
    b.block = frame.end;
    frame.fn.results
      .flatMap((holder) => this.#words(holder))
      .forEach((word, index) => {
        b.set(frame.outgoing[index], word);
      });
    b.set(stack.pointer, b.get(frame.callerStack));
    b.block = body;
  }

  /** Once every body is translated, it is known what each recursive call must save. */
  finish(): void {
    Recursion.connect(new Set(this.#recursions.values()));
  }

  #argumentWords(operand: Operand, formal: Holder): Value[] {
    const { b } = this.#context;
    const holder = holderOf(operand);
    const count = wordCount(formal);
    const value = holder ? undefined : this.#context.read(operand, count === 2 ? "b64" : "b32");
    const words = holder ? this.#words(holder) : [];
    return Array.from({ length: count }, (_, index) => (value ? b.extract(value, index) : (words[index] ?? b.u32(0))));
  }

  #words(holder: Holder): Value[] {
    const { b, frame } = this.#context;
    return Array.from({ length: wordCount(holder) }, (_, index) => {
      if (holder.kind === "variable") return frame.parameter(holder).load(b, 4 * index, 4);
      const value = b.get(frame.register(holder));
      return value.type === "bool" ? b.select(value, 1, 0) : b.extract(value, index);
    });
  }

  /** Deals `words`, which are laid out as `formals`, to `holders`. */
  #unpack(holders: readonly (Holder | undefined)[], words: Value[], formals?: readonly Holder[]): void {
    const { b, frame } = this.#context;
    holders.forEach((holder, position) => {
      const formal = formals?.[position] ?? holder;
      const own = words.splice(0, formal ? wordCount(formal) : 0);
      if (!holder) return;
      const fitted = Array.from({ length: wordCount(holder) }, (_, index) => own[index] ?? b.u32(0));
      if (holder.kind === "register") {
        this.#context.writeRegister(holder, holder.type === "pred" ? b.ne(fitted[0], 0) : b.join(fitted), holder.type);
        return;
      }
      const step = holder.alignment >= 8 && fitted.length % 2 === 0 ? 2 : 1;
      for (let index = 0; index < fitted.length; index += step) {
        frame.parameter(holder).store(b, 4 * index, 4 * step, b.join(fitted.slice(index, index + step)));
      }
    });
  }
}
