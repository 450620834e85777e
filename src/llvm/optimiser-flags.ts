/**
 * What LLVM's NVPTX back end would tell the optimiser about GPUs. A clang that lacks it tunes for no target at all, so
 * these `-cc1` arguments say the same.
 */
const passOptions = [
  // These three copy code for each outcome of a test. Lanes that took different copies would no longer run together.
  "-opt-disable=jump-threading,dfa-jump-threading",
  "-unswitch-threshold=1",
  "-simplifycfg-max-small-block-size=0",
  // A 64-bit counter costs twice as much as the extension that it saves, and far more in WGSL.
  "-indvars-widen-indvars=false",
  // A call keeps structs in local memory, and hides which space a pointer is in.
  "-inline-threshold=2750",
  // An array stays in registers only if the loops over it are unrolled. Other loops are unrolled by four, as nvcc's are.
  "-unroll-threshold=600",
  "-unroll-max-iteration-count-to-analyze=64",
  "-unroll-runtime",
  "-unroll-allow-partial",
  "-unroll-partial-threshold=150",
  "-unroll-max-count=4",
  "-enable-memcpyopt-without-libcalls",
];

export const optimiserFlags: readonly string[] = [
  "-O3",
  // Programs give a shuffle a variable that only the source lane has set. LLVM would take the other lanes' path for dead.
  "-no-enable-noundef-analysis",
  ...passOptions.flatMap((option) => ["-mllvm", option]),
];
