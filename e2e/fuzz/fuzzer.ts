import { WarploomError } from "../../src/ptx/diagnostics.ts";

/** Something that reads untrusted bytes. It may only return or throw one of Warploom's own errors. */
export interface Reader {
  /** Valid inputs to mutate. */
  seeds(): Uint8Array[];
  /** Keywords and awkward values to splice in. */
  readonly words: readonly string[];
  read(input: Uint8Array): unknown;
}

export interface Failure {
  readonly seed: number;
  readonly input: Uint8Array;
  readonly problem: string;
}

export interface Campaign {
  readonly accepted: number;
  readonly refused: number;
  readonly slowestMs: number;
  readonly failures: readonly Failure[];
}

const awkward = [
  ..."0 -1 1e999 255 65536 2147483648 4294967296 18446744073709551615 99999999999999999999999".split(" "),
  ...'__proto__ constructor toString null \0 \ufeff \u2028 é 😀 " \\ ( ) [ ] { } , ; : \n \r'.split(" "),
];

/** Whole numbers below a bound, from Mulberry32. */
function randomSource(seed: number): (bound: number) => number {
  let state = Math.imul(seed, 0x9e3779b1);
  return (bound) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * bound);
  };
}

/** Input number `seed` of a campaign. Texts have one character a byte, so that any byte can appear. */
function mutant(texts: readonly string[], words: readonly string[], seed: number): Uint8Array {
  const below = randomSource(seed);
  const pick = <T>(items: readonly T[]): T => items[below(items.length)];
  const stretchOf = (text: string): [start: number, end: number] => {
    const start = below(text.length + 1);
    return [start, start + below(pick([2, 8, 64]))];
  };
  const unitOf = (text: string, pattern: RegExp): [start: number, end: number] => {
    pattern.lastIndex = below(text.length);
    const match = pattern.exec(text);
    return match ? [match.index, pattern.lastIndex] : [0, 0];
  };
  const word = /[\w%$]+/g;
  const line = /\n[^\n]*/g;
  const edits: ((text: string) => [start: number, end: number, replacement: string])[] = [
    (text) => [...stretchOf(text), ""],
    (text) => [...stretchOf(text), String.fromCharCode(below(256))],
    (text) => [...stretchOf(text), pick(words)],
    (text) => [...stretchOf(text), text.slice(...stretchOf(text)).repeat(pick([2, 3, 200]))],
    (text) => [below(text.length), text.length, ""],
    (text) => [...unitOf(text, word), pick(words)],
    (text) => [...unitOf(text, /\d+/g), pick(words)],
    (text) => [...unitOf(text, word), text.slice(...unitOf(text, word))],
    (text) => [...unitOf(text, line), text.slice(...unitOf(text, line))],
    (text) => {
      const other = pick(texts);
      return [...unitOf(text, line), other.slice(...unitOf(other, line))];
    },
  ];
  let text = pick(texts);
  for (let count = pick([1, 1, 1, 2, 3, 8]); count > 0; count--) {
    const [start, end, replacement] = pick(edits)(text);
    text = text.slice(0, start) + replacement + text.slice(end);
  }
  return Buffer.from(text, "latin1");
}

const isOurs = (error: unknown): boolean => error instanceof WarploomError && error.name !== "InternalError";

/** Feeds a reader the inputs numbered from `firstSeed`. The same number always gives the same input. */
export async function fuzz(reader: Reader, count: number, firstSeed = 0): Promise<Campaign> {
  const asText = (bytes: Uint8Array): string => Buffer.from(bytes).toString("latin1");
  const texts = reader.seeds().map(asText);
  const words = [...reader.words, ...awkward].map((word) => asText(Buffer.from(word)));
  const campaign = { accepted: 0, refused: 0, slowestMs: 0, failures: [] as Failure[] };
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const input = mutant(texts, words, seed);
    const start = performance.now();
    try {
      await reader.read(input);
      campaign.accepted++;
    } catch (error) {
      if (isOurs(error)) campaign.refused++;
      else campaign.failures.push({ seed, input, problem: (error as Error)?.stack ?? String(error) });
    }
    campaign.slowestMs = Math.max(campaign.slowestMs, performance.now() - start);
  }
  return campaign;
}
