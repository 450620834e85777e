/** Doubles are `u64` bit patterns and halves are `u32` ones. In WGSL `u64` is `vec2u`, low word first. */
export type Type = "void" | "bool" | "u32" | "f32" | "u64" | "u32x4" | "u32x8";

export const wordsIn: Readonly<Record<Type, number>> = { void: 0, bool: 1, u32: 1, f32: 1, u64: 2, u32x4: 4, u32x8: 8 };

/** The type that holds one, two, four or eight words. */
export const typeOfWords = (words: number): Type => (words === 1 ? "u32" : words === 2 ? "u64" : `u32x${words as 4}`);
