import { expect, test } from "vitest";
import { spellingsOf } from "./spellings.ts";
import { isa } from "./table.ts";

test("every form's spellings match the table again", () => {
  for (const opcode of Object.keys(isa)) {
    expect(spellingsOf(opcode).filter(({ signatures }) => signatures.length === 0)).toEqual([]);
  }
});

test("a form expands to its mnemonics, with typed operands", () => {
  expect(spellingsOf("popc")).toMatchObject([
    { mnemonic: "popc.b32", signatures: [[{ type: "u32", isResult: true }, { type: "b32" }]] },
    { mnemonic: "popc.b64", signatures: [[{ type: "u32" }, { type: "b64", isResult: false }]] },
  ]);
});
