import type { Lexer } from "./lexer.ts";

const EXTRACT = "extract its PTX with cuobjdump -ptx, or compile the source with nvcc -ptx";

const strangers: readonly (readonly [pattern: RegExp, what: string, remedy: string])[] = [
  [/^\s*$/, "empty", "check that the compiler succeeded and wrote to this file"],
  [/^.ELF.{3}[3A]/s, "a cubin, which holds machine code", "compile with nvcc -ptx instead of -cubin"],
  [/^P\ufffdU\ufffd/, "a fatbin", EXTRACT],
  [/^(?:.ELF|MZ|!<arch>)/, "a compiled program, object or library", EXTRACT],
  [/^BC\ufffd|^target (?:triple|datalayout) =/m, "LLVM IR", "run llc -march=nvptx64 on it, or drop clang's -emit-llvm"],
  [
    /^\ufffd{0,2}(?:[^\0]\0){4}|^\ufffd{0,2}(?:\0[^\0]){4}/,
    "UTF-16 text read as UTF-8",
    "pass the file's bytes, with their byte-order mark, or save it as UTF-8",
  ],
  [/^.\[[\d;]*m/m, "terminal output with colour codes", "write the PTX straight to a file, with the compiler's -o"],
  [/^\s*<(?:!doctype|html)/i, "an HTML page", "check the URL: a server may answer with a page when a file is missing"],
  [/^\s*\{\s*"/, "JSON", "if it is a launch file, give it to warploom run, or pass the module that it names"],
  [
    /__global__|__device__|^#include/m,
    "CUDA source",
    "compile it with nvcc -ptx, or import the .cu file through warploom/vite",
  ],
  [/^[^\n;{]{1,300}\.(?:ptx|cu)$/, "a file's name", "read or fetch the file, and pass its contents"],
];

/** Says what a text that does not start as PTX does is instead, and what to do about it. */
export function refuseStranger(lexer: Lexer): never {
  const head = lexer.text.slice(0, 1 << 16);
  const [, what, remedy] = strangers.find(([pattern]) => pattern.test(head)) ?? [];
  lexer.stop("not-ptx", what ? `this is ${what}, not PTX` : "PTX must begin with .version and .target", lexer.span(), [
    remedy ?? "a module starts with lines such as .version 8.0, .target sm_80, .address_size 64",
  ]);
}
