import { MAX_ALLOCATION_BYTES } from "../ptx/addresses.ts";
import { type DeviceLimits, MAX_FILL_PATTERN_BYTES } from "../runtime/backend.ts";

/** Apart from the rest, so that the device can be listed without loading it. */
export const emulatorLimits: DeviceLimits = {
  nativeBlockThreads: 1024,
  nativeSharedBytes: 227 * 1024,
  computeUnits: 4,
  maxAllocationBytes: MAX_ALLOCATION_BYTES,
  maxFillPatternBytes: MAX_FILL_PATTERN_BYTES,
};
