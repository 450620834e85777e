/** Where the compiler sees what does not come from the user. */
export const SYSTEM_ROOT = "/.warploom";

export const systemFolders = {
  /** The package's `include/`. */
  warploom: `${SYSTEM_ROOT}/include`,
  clang: `${SYSTEM_ROOT}/clang`,
  /** musl's and libc++'s headers. */
  standard: `${SYSTEM_ROOT}/standard`,
};

export const HOST_TRIPLE = "wasm64-unknown-emscripten";

/** Host code has 64-bit pointers, so that `long`, pointers and structs are laid out as on the device. */
export const hostTarget = [
  ...["-triple", HOST_TRIPLE, "-mrelocation-model", "static", "-mconstructor-aliases", "-fvisibility=hidden"],
  ...["-target-feature", "+exception-handling", "-target-feature", "-reference-types"],
  ...["-target-feature", "-call-indirect-overlong", "-exception-model=wasm"],
  // Node 20 knows only the first form of WebAssembly's exceptions.
  ...["-mllvm", "-wasm-enable-eh", "-mllvm", "-wasm-enable-sjlj", "-mllvm", "-wasm-use-legacy-eh"],
];

/** What clang's driver would pass to its front end for any language. The driver itself cannot run CUDA here. */
export const frontEnd = [
  ...["clang", "-cc1", "-fgnuc-version=4.2.1", "-disable-free", "-discard-value-names", "-disable-llvm-verifier"],
  ...["-ferror-limit", "19", "-o", "-"],
];

export const withExceptions = ["-fcxx-exceptions", "-fexceptions"];

/** The folders of the standard headers, in the order of search. */
export function standardIncludes(language: "c" | "c++"): string[] {
  const { clang, standard } = systemFolders;
  return [...(language === "c++" ? [`${standard}/c++/v1`] : []), `${standard}/compat`, clang, standard];
}
