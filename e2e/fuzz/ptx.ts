import { readdirSync, readFileSync } from "node:fs";
import { demangle } from "../../src/ptx/demangle.ts";
import { initialBytes, layOutModule, layOutParameters } from "../../src/ptx/layout.ts";
import { mergeModules } from "../../src/ptx/link.ts";
import { parsePtx } from "../../src/ptx/parse.ts";
import { formatPrintf, printfArguments } from "../../src/ptx/printf.ts";
import { reachFrom } from "../../src/ptx/reach.ts";
import type { Reader } from "./fuzzer.ts";

const CORPUS = "e2e/corpus";

const corpusModules = (): Buffer[] =>
  readdirSync(CORPUS, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ptx"))
    .sort()
    .map((path) => readFileSync(`${CORPUS}/${path}`));

export const ptx: Reader = {
  seeds: () => corpusModules().filter(({ length }) => length < 8000),
  words: [
    ...`.version .target .entry .func .extern .visible .weak .common .alias .global .const .shared .local .param .reg
      .pred .b8 .b128 .f32 .v4 .align .ptr .texref .loc .file .section .pragma .maxntid .branchtargets .calltargets
      .callprototype call bra generic( 0xFF( 0f7FC00000 1.5 WARP_SZ %tid %clusterid.x _ @ ! | < > [] = ? - /* // Fatbin`.split(
      /\s+/,
    ),
  ],
  read(input) {
    const module = parsePtx(input);
    layOutModule(module);
    for (const variable of module.variables) if (variable.size < 1 << 20) initialBytes(variable, () => 1n << 44n);
    for (const fn of module.functions.values()) {
      layOutParameters(fn);
      reachFrom(module, fn);
    }
    mergeModules([module, module], "keep-first");
  },
};

export const printf: Reader = {
  seeds: () =>
    ["%d %5i %-+08u %#llx %hho %c%%\n", "%f %.17g %#10.3E %a %*.*e %lG", "%s %-8.3s %p %.*s %n"].map((format) =>
      Buffer.from(format),
    ),
  words: "% %* .* ll hh # + - s n a g f".split(" "),
  read(input) {
    // The arguments are the input's own bytes, scrambled so that they cover all magnitudes.
    const bytes = Uint8Array.from(
      { length: 264 },
      (_, at) => (input[at % input.length] * 167 + at * input.length) & 0xff,
    );
    const view = new DataView(bytes.buffer);
    printfArguments(input);
    formatPrintf(input, {
      int32: (offset) => view.getInt32(offset % 256, true),
      int64: (offset) => view.getBigInt64(offset % 256, true),
      float64: (offset) => view.getFloat64(offset % 256, true),
      string: () => bytes,
    });
  },
};

export const names: Reader = {
  seeds: () => [...new Set(corpusModules().join().match(/_Z\w+/g))].map((name) => Buffer.from(name)),
  words: "N E I J Z P K F L S_ S0_ T_ Dp Ul St 3foo".split(" "),
  read: (input) => demangle(Buffer.from(input).toString()),
};
