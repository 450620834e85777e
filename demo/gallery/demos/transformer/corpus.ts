import { plural } from "../../../ui/format.ts";

/** A text as a model sees it: a symbol for each character. */
export interface Corpus {
  readonly name: string;
  readonly symbols: Int32Array;
  /** The character of each symbol, commonest first. */
  readonly alphabet: readonly string[];
  /** What comes before this is learnt, and the rest is kept back to test on. */
  readonly split: number;
  /** How many kinds of character had no room in the alphabet, and share its last symbol. */
  readonly rare: number;
  /** Whether the text was longer, and this is its beginning. */
  readonly isCut: boolean;
}

export const MOST_CHARACTERS = 2_000_000;
const MOST_CODE_UNITS = 2 * MOST_CHARACTERS;
export const MOST_SYMBOLS = 1024;
/** A shorter text has none to spare for testing. */
const SHORTEST_TO_SPLIT = 4000;
const TEST_SHARE = 0.05;
const RARE = "□";

/** Throws an error for the visitor if there is nothing to learn from. */
export function corpusOf(name: string, text: string): Corpus {
  const start = text.slice(0, MOST_CODE_UNITS);
  const all = [...`${start.normalize().replace(/\r\n?/g, "\n").trim()}\n`];
  const characters = all.slice(0, MOST_CHARACTERS);
  if (characters.length === 1) throw new Error(`There is nothing in ${name} to learn from.`);

  const counts = new Map<string, number>();
  for (const character of characters) counts.set(character, (counts.get(character) ?? 0) + 1);
  const ranked = [...counts].sort((a, b) => b[1] - a[1]).map(([character]) => character);
  const common = ranked.length > MOST_SYMBOLS ? ranked.slice(0, MOST_SYMBOLS - 1) : ranked;
  const symbolOf = new Map(common.map((character, symbol) => [character, symbol]));
  const { length } = characters;
  return {
    name,
    symbols: Int32Array.from(characters, (character) => symbolOf.get(character) ?? common.length),
    alphabet: common === ranked ? common : [...common, RARE],
    split: length < SHORTEST_TO_SPLIT ? length : Math.round((1 - TEST_SHARE) * length),
    rare: ranked.length - common.length,
    isCut: all.length > length || text.length > start.length,
  };
}

/** Joins files into one text, and reads no more of them than a corpus can hold. */
export async function readCorpus(files: readonly File[]): Promise<Corpus> {
  let text = "";
  for (const file of files) if (text.length <= MOST_CODE_UNITS) text += `${await readText(file)}\n`;
  return corpusOf(files.length === 1 ? files[0].name : plural(files.length, "file"), text);
}

async function readText(file: File): Promise<string> {
  const start = file.slice(0, 4 * MOST_CHARACTERS + 8);
  try {
    const bytes = await start.arrayBuffer();
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: start.size < file.size });
    if (!text.includes("\0")) return text;
  } catch {}
  throw new Error(`${file.name} is not plain text in UTF-8. Save it as that, or copy its words and paste them here.`);
}
