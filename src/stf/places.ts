import { type Context, UsageError } from "../index.ts";
import { type Partition, tileOf } from "./partition.ts";

/** Devices that run one task together. Each takes a part of the first axis of the data. */
export interface Grid {
  readonly devices: readonly Context[];
  readonly partition: Partition;
}

/** Where a task runs. */
export type Place = "host" | Context | Grid;

export function grid(devices: readonly Context[], partition: Partition = "blocked"): Grid {
  tileOf(partition);
  if (!Array.isArray(devices) || devices.length === 0 || !devices.every((device) => device?.queue)) {
    throw new UsageError("a place is a context from createContext, or a grid of one or more of them");
  }
  if (new Set(devices).size < devices.length) {
    throw new UsageError("a grid holds each context once; call createContext again for another device");
  }
  return Object.freeze({ devices: Object.freeze([...devices]), partition });
}

/** A single device is a grid of one. */
export function gridOf(place: Place): Grid {
  if (place === "host") throw new UsageError("this task needs a device; the host runs only JavaScript functions");
  return typeof place === "object" && place !== null && "devices" in place
    ? grid(place.devices, place.partition)
    : grid([place]);
}
