/**
 * What a 64-bit address means, on every device.
 *
 * The high word of a generic or global address names an allocation or a window, and the low word is a byte offset into
 * it. Shared, local, param and const addresses are plain offsets; `cvta` adds the high word. A module's `.const`
 * variables lie in one ordinary allocation, which serves as their window.
 */
export const SHARED_WINDOW = 0x10;
export const LOCAL_WINDOW = 0x20;
export const PARAM_WINDOW = 0x30;

/** Allocations are numbered from here, far enough from zero that everyday integers do not look like pointers. */
export const FIRST_ALLOCATION_ID = 0x1000;

/** Offsets stay below 2^31, so that an address a little before an allocation is not one inside its predecessor. */
export const MAX_ALLOCATION_BYTES = 2 ** 31 - 256;

export const addressOf = (id: number, offset: number): bigint => (BigInt(id) << 32n) + BigInt(offset);
