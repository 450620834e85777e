/** Bits that describe a memory access. An atomic both reads and writes. */
export const READ = 1;
export const WRITE = 2;
/** Atomic, volatile, relaxed or stronger: it does not race with another such access. */
export const STRONG = 4;
/** Strong only among the threads of its block. */
export const BLOCK_SCOPE = 8;
export const RELEASE = 16;
/** A write that left the bytes as they were. */
export const SILENT = 32;
