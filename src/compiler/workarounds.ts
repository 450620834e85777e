/**
 * Every fault of one WebGPU implementation that the compiler works round. `webgpu/target.ts` finds out which of them
 * a device needs, and `Target.workarounds` lists those.
 */
export const workarounds = {
  hideNegations:
    "NVIDIA's driver 580 fuses two signed minima or maxima on Hopper, and drops a negation of the inner one's operand",
  guardRoots: "Safari takes the square root of a negative number to be that of zero",
  hideFloatBits: "with fast maths, as on Metal, a test of a computed float's bits never finds a NaN or an infinity",
  lockInsteadOfSwap: "Safari 27 refuses every shader that has a compare-and-swap",
  limitVariables: "Safari refuses a function with more than 8,192 bytes of variables",
  avoidArrayValues: "Adreno 740 is reported to refuse some shaders that use a whole array as a value",
  refuseFences: "the device lets an access overtake the one that its address depends on",
} as const;

export type Workaround = keyof typeof workarounds;
