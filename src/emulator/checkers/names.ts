/**
 * Out-of-bounds, misaligned and freed accesses and deadlocks fail a launch with or without checkers. `memory` also
 * bounds each variable. `unwritten` takes the zeros of a new array for uninitialised, as `cudaMalloc`'s would be.
 */
export type Checker = "memory" | "uninitialized" | "unwritten" | "races" | "synchronization";

export const DEFAULT_CHECKERS: readonly Checker[] = ["memory", "uninitialized", "races", "synchronization"];
/** For whole programs: a launch file's buffers start as zeros, but what `cudaMalloc` gives need not. */
export const ALL_CHECKERS: readonly Checker[] = [...DEFAULT_CHECKERS, "unwritten"];
