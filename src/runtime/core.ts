import { AddressSpace } from "./address-space.ts";
import type { Backend, Graphics } from "./backend.ts";
import { UsageError } from "./errors.ts";
import type { Queue } from "./queue.ts";
import type { References } from "./resource.ts";
import { Scheduler } from "./scheduler.ts";
import { UnheardFailures } from "./unheard.ts";

/** What all the objects of one context share. */
export class Core {
  readonly scheduler: Scheduler;
  readonly addresses: AddressSpace;
  /** The context's own queue. */
  readonly queue: Queue;

  constructor(
    readonly backend: Backend,
    readonly context: References,
    onUnhandledError: (error: unknown) => void,
    createQueue: (core: Core) => Queue,
  ) {
    this.scheduler = new Scheduler(backend, new UnheardFailures(onUnhandledError), ({ id }) =>
      this.addresses.recycle(id),
    );
    this.addresses = new AddressSpace(backend, (allocation) => this.scheduler.release(allocation));
    this.queue = createQueue(this);
  }

  /** For calls that have no event to fail. */
  checkUsable(): void {
    this.context.check();
    if (this.scheduler.lost) throw this.scheduler.lost;
  }

  checkOwns({ core, references }: { readonly core: Core; readonly references: References }): void {
    references.check();
    if (core !== this) throw new UsageError(`${references.label} belongs to another context; copy it through the host`);
  }

  graphicsFor(purpose: string): Graphics {
    const { graphics } = this.backend;
    if (!graphics) throw new UsageError(`${purpose} needs a WebGPU device, and this context is on the emulator`);
    return graphics;
  }
}
