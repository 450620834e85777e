import { alignUp } from "../../ptx/types.ts";
import type { Input } from "../ir/builder.ts";
import type { LocalObject, Value, Variable } from "../ir/ir.ts";
import type { KernelLowering } from "./kernel-lowering.ts";

const DEFAULT_STACK_BYTES = 4096;

/** A thread's stack, for recursion and `alloca`. It grows upwards in local memory, and costs nothing unless used. */
export class Stack {
  /** A local address, and always a multiple of 16. */
  readonly pointer: Variable = { name: "stack_pointer", type: "u32" };
  readonly #context: KernelLowering;
  readonly #memory: LocalObject;

  constructor(context: KernelLowering) {
    this.#context = context;
    this.#memory = { size: alignUp(context.options.stackBytes ?? DEFAULT_STACK_BYTES, 16), alignment: 16 };
    context.b.set(this.pointer, this.#base());
  }

  #base(): Value {
    return this.#context.b.emit("localAddress", "u32", [], this.#memory);
  }

  /** Takes `bytes` from the stack, and gives their address. */
  reserve(bytes: Input): Value {
    const { b } = this.#context;
    const start = b.get(this.pointer);
    const room = b.sub(b.add(this.#base(), this.#memory.size), start);
    b.when(b.ult(room, bytes), () =>
      this.#context.fault(
        "stack-overflow",
        `the ${this.#memory.size}-byte stack overflowed; raise the context's stackBytes`,
      ),
    );
    b.set(this.pointer, b.add(start, b.and(b.add(bytes, 15), ~15)));
    return start;
  }
}
