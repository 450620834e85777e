import { expect, test } from "vitest";
import { type Corpus, corpusOf, MOST_CHARACTERS, MOST_SYMBOLS, readCorpus } from "./corpus.ts";

const textOf = ({ symbols, alphabet }: Corpus) => Array.from(symbols, (symbol) => alphabet[symbol]).join("");
const read = (...contents: (string | Uint8Array<ArrayBuffer>)[]) =>
  readCorpus(contents.map((content, index) => new File([content], `${index}.txt`)));

test("a symbol is a character, however the file spells it", async () => {
  const corpus = await read("\ufeffcafe\u0301 🧵\r\ncafé\r织\r\n\r\n");
  expect(textOf(corpus)).toBe("café 🧵\ncafé\n织\n");
  expect(corpus).toMatchObject({ name: "0.txt", split: 14, rare: 0, isCut: false });
  expect(corpus.alphabet).toHaveLength(8);
});

test("several files make one text", async () => {
  const corpus = await read("warp", "weft");
  expect([corpus.name, textOf(corpus)]).toEqual(["2 files", "warp\nweft\n"]);
});

test("the rarest characters share a symbol", () => {
  const many = Array.from({ length: MOST_SYMBOLS + 9 }, (_, index) => String.fromCodePoint(0x4e00 + index));
  const corpus = corpusOf("many", many.join("") + many[many.length - 1]);
  expect(corpus.alphabet).toHaveLength(MOST_SYMBOLS);
  expect(corpus.rare).toBe(11);
  expect(textOf(corpus).slice(-12)).toBe(`${"□".repeat(9)}${many.at(-1)}${many.at(-1)}□`);
});

test("a huge file gives its beginning, even where the cut falls inside a character", async () => {
  const corpus = await read(`a${"🧵".repeat(MOST_CHARACTERS + 100)}`);
  expect(corpus).toMatchObject({ alphabet: ["🧵", "a"], isCut: true, split: 0.95 * MOST_CHARACTERS });
  expect(corpus.symbols).toHaveLength(MOST_CHARACTERS);
});

test.each([
  ["", "There is nothing in 0.txt"],
  [" \r\n", "There is nothing in 0.txt"],
  [Uint8Array.of(0x63, 0x61, 0x66, 0xe9), "0.txt is not plain text in UTF-8"],
  [Uint8Array.of(0x61, 0, 0x62, 0), "0.txt is not plain text in UTF-8"],
])("%j is refused", async (content, why) => {
  await expect(read(content)).rejects.toThrow(why);
});
