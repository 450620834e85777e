import { formsOf, matchMnemonic, type OperandRule } from "./forms.ts";
import type { Opcode } from "./table.ts";

export interface Spelling {
  /** Such as `add.rn.ftz.f32`. */
  readonly mnemonic: string;
  /** The operand lists that it takes. */
  readonly signatures: readonly (readonly OperandRule[])[];
}

const isCacheHint = (suffix: string): boolean => /^L[12]::/.test(suffix);

/** Every mnemonic of an opcode's forms. Optional cache hints are left out: they multiply the list and change no result. */
export function spellingsOf(opcode: Opcode): Spelling[] {
  const mnemonics = formsOf(opcode).flatMap((form) =>
    form.slots
      .filter((slot) => !(slot.isOptional && slot.choices.every(isCacheHint)))
      .reduce<string[]>(
        (heads, { choices, isOptional }) =>
          heads.flatMap((head) => [...(isOptional ? [head] : []), ...choices.map((choice) => `${head}.${choice}`)]),
        [opcode],
      ),
  );
  return [...new Set(mnemonics)].map((mnemonic) => ({
    mnemonic,
    signatures: matchMnemonic(mnemonic)?.signatures ?? [],
  }));
}
