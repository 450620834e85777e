/**
 * Ordinary host memory that kernels use too: `__managed__` variables, and what `cudaHostRegister` names. The host's
 * accesses to it cannot be seen, so each side's changes are found by comparing with what both last agreed on.
 */
import type { Blocking } from "../channel.ts";
import type { HostMemory } from "../host-memory.ts";
import type { Block } from "../protocol.ts";
import { DEFAULT_STREAM, type DeviceLink, wholeOf } from "./device-link.ts";
import { check } from "./errors.ts";

export interface Mirror {
  readonly at: number;
  readonly bytes: number;
  readonly kind: "variable" | "registered";
  readonly flags: number;
  /** Registered memory has neither until a kernel needs it. */
  twin?: Block;
  agreed?: Uint8Array;
}

function differ(one: Uint8Array, other: Uint8Array): boolean {
  for (let index = 0; index < one.length; index++) if (one[index] !== other[index]) return true;
  return false;
}

export class Mirrors {
  readonly all = new Set<Mirror>();
  /** A command may have changed a twin since the host last took the changes. */
  isBehind = false;

  constructor(
    private readonly memory: HostMemory,
    private readonly link: DeviceLink,
  ) {}

  /** One that overlaps the range. */
  find(at: number, size = 1): Mirror | undefined {
    for (const mirror of this.all) if (mirror.at < at + size && at < mirror.at + mirror.bytes) return mirror;
    return undefined;
  }

  /** The variable starts with the value that it has on the device. */
  *addVariable(at: number, twin: Block): Blocking {
    this.memory.bytes.fill(0, at, at + twin.bytes);
    this.all.add({ at, bytes: twin.bytes, kind: "variable", flags: 0, twin, agreed: new Uint8Array(twin.bytes) });
    this.isBehind = true;
    yield* this.catchUp();
  }

  *twinOf(mirror: Mirror): Blocking<Block> {
    mirror.twin ??= yield* this.link.channel.call("allocate", mirror.bytes, "cudaHostRegister");
    check(mirror.twin, "MemoryAllocation");
    mirror.agreed ??= new Uint8Array(mirror.bytes);
    return mirror.twin;
  }

  /** Gives the twins the host's changes, ahead of a command that may use them. */
  *lend(stream: number): Blocking {
    for (const { at, bytes, twin, agreed } of this.all) {
      if (!twin || !agreed) continue;
      yield* this.link.settle(at, at + bytes);
      if (!differ(this.memory.bytes.subarray(at, at + bytes), agreed)) continue;
      // Writing the whole would undo the device's own changes.
      yield* this.catchUp();
      agreed.set(this.memory.bytes.subarray(at, at + bytes));
      yield* this.link.write(stream, wholeOf(twin.key, 0, bytes), agreed.slice());
    }
    for (const { twin } of this.all) this.isBehind ||= twin !== undefined;
  }

  /** Waits for the device, and takes its changes. */
  *catchUp(): Blocking {
    if (!this.isBehind) return;
    this.isBehind = false;
    for (const { at, bytes, twin, agreed } of this.all) {
      if (!twin || !agreed) continue;
      const deliver = (data: Uint8Array): void => {
        const host = this.memory.bytes;
        for (let index = 0; index < bytes; index++) if (data[index] !== agreed[index]) host[at + index] = data[index];
        agreed.set(data);
      };
      yield* this.link.read(DEFAULT_STREAM, wholeOf(twin.key, 0, bytes), { start: at, end: at + bytes, deliver });
    }
    yield* this.link.wait();
  }
}
