import { optimiserFlags } from "../llvm/optimiser-flags.ts";
import type { Settings } from "./flags.ts";
import { frontEnd, HOST_TRIPLE, hostTarget, standardIncludes, systemFolders, withExceptions } from "./target.ts";

/** clang reads a CUDA file twice, once for each side, and other files once. */
export type Pass = "device" | "host" | "c++" | "c";

const DEVICE_TRIPLE = "nvptx64-nvidia-cuda";

/** What nvcc and gcc accept, and clang would refuse or warn of. */
const tolerated = [
  ...["c++11-narrowing", "register", "reserved-user-defined-literal", "dynamic-exception-spec", "writable-strings"],
  ...["vla-cxx-extension", "unknown-warning-option", "unknown-pragmas", "pass-failed", "unknown-cuda-version"],
].map((name) => `-Wno-${name}`);

const toleratedInC = [
  "implicit-function-declaration",
  "implicit-int",
  "int-conversion",
  "incompatible-pointer-types",
].map((name) => `-Wno-error=${name}`);

/** GNU's C++ library still has these. */
const removedFromCxx17 = ["AUTO_PTR", "BINDERS", "RANDOM_SHUFFLE", "UNARY_BINARY_FUNCTION"].map(
  (name) => `-D_LIBCPP_ENABLE_CXX17_REMOVED_${name}`,
);

/** On Linux `int64_t` is `long`, and overloads and specialisations rely on it. WebAssembly makes it `long long`. */
const int64AsLong = Object.entries({
  __INT64_TYPE__: "long",
  __UINT64_TYPE__: "unsigned long",
  __INT64_MAX__: "0x7fffffffffffffffL",
  __UINT64_MAX__: "0xffffffffffffffffUL",
  "__INT64_C(n)": "n##L",
  "__UINT64_C(n)": "n##UL",
}).flatMap(([macro, value]) => [`-U${macro.replace("(n)", "")}`, `-D${macro}=${value}`]);

function deviceTarget(settings: Settings): string[] {
  const { arch, debug, fastMath, fusesMultiplyAdd, flushesToZero = fastMath } = settings;
  return [
    ...["-triple", DEVICE_TRIPLE, "-aux-triple", HOST_TRIPLE, "-fcuda-is-device", "-target-cpu", arch],
    ...["-target-feature", "+ptx80", "-fno-threadsafe-statics", `-ffp-contract=${fusesMultiplyAdd ? "fast" : "off"}`],
    ...(debug ? ["-O0"] : optimiserFlags),
    ...(fastMath ? ["-fgpu-approx-transcendentals", "-fapprox-func"] : []),
    ...(flushesToZero ? ["-fdenormal-fp-math-f32=preserve-sign,preserve-sign"] : []),
  ];
}

export function systemIncludes(pass: Pass): string[] {
  const { warploom, clang } = systemFolders;
  const cudaWrappers = pass === "device" || pass === "host" ? [`${clang}/cuda_wrappers`] : [];
  return [
    warploom,
    `${warploom}/no-toolkit`,
    `${warploom}/like-linux`,
    ...cudaWrappers,
    ...standardIncludes(pass === "c" ? "c" : "c++"),
  ];
}

/** Macros that may change what the system's headers declare. Any other leaves a precompiled header as it is. */
const configuresHeaders = (macro: string) => /^-[DU](_|NDEBUG|CU|NV|THRUST|WARPLOOM)/.test(macro);

/** The arguments that a precompiled header must share with the source that uses it. */
export function languageArguments(pass: Pass, settings: Settings): string[] {
  const cxx = [`-std=gnu++${settings.standard}`, ...withExceptions, ...removedFromCxx17];
  const cuda = [...cxx, "-target-sdk-version=11.8", "-fcuda-allow-variadic-functions", "-D__CUDACC__", "-x", "cuda"];
  const host = [...hostTarget, "-O2"];
  const byPass = {
    device: [...deviceTarget(settings), ...cuda],
    host: [...host, "-aux-triple", DEVICE_TRIPLE, "-aux-target-cpu", settings.arch, ...cuda],
    "c++": [...host, ...cxx, "-x", "c++"],
    c: [...host, "-std=gnu17", ...toleratedInC, "-x", "c"],
  };
  return [
    ...frontEnd,
    ...byPass[pass],
    // CUDA programs pun types and leave out `return` freely, and nvcc lets them.
    ...["-relaxed-aliasing", "-fno-strict-return", ...tolerated],
    ...["-D__linux__", "-D_GNU_SOURCE", ...int64AsLong, ...settings.macros.filter(configuresHeaders)],
    ...systemIncludes(pass).flatMap((folder) => ["-internal-isystem", folder]),
  ];
}

/** The arguments that only the user's own source needs. */
export function sourceArguments(pass: Pass, settings: Settings): string[] {
  const debugInfo = settings.debug ? "standalone" : "line-tables-only";
  return [
    ...(pass === "device" ? ["-emit-llvm", `-debug-info-kind=${debugInfo}`, "-dwarf-version=4"] : ["-emit-obj"]),
    ...["-fdebug-compilation-dir=.", ...settings.warningFlags],
    ...settings.macros.filter((macro) => !configuresHeaders(macro)),
    ...settings.includeFolders.flatMap((folder) => ["-I", folder]),
    ...settings.lateIncludeFolders.flatMap((folder) => ["-internal-isystem", folder]),
    ...settings.forcedIncludes.flatMap((file) => ["-include", file]),
  ];
}
