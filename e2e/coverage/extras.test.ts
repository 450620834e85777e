import { expect, test } from "vitest";
import { extras } from "../../src/compiler/extras.ts";
import { valuesWhere } from "../../src/compiler/ir/rewrite.ts";
import { needsExtras } from "../../src/compiler/lower/instructions.ts";
import { numberLowerings } from "../../src/compiler/lower/numbers/index.ts";
import { translate } from "../../src/compiler/lower/translate.ts";
import { spellingsOf } from "../../src/ptx/isa/spellings.ts";
import { kernelOf } from "./survey.ts";

test.each(Object.keys(numberLowerings))("no %s calls WGSL from the extras without asking for them", (opcode) => {
  const kernel = kernelOf(spellingsOf(opcode).filter((spelling) => !needsExtras(kernelOf([spelling]).module)));
  // Registers are still variables here, so nothing folds away.
  translate(kernel);
  const calls = valuesWhere(kernel.graph, ({ op }) => op === "call");
  expect(calls.map(({ data }) => data.name).filter(extras.library)).toEqual([]);
});
