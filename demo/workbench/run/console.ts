/** What a run has printed, and what is typed to it. */
import { signal } from "@preact/signals";

/** An endless loop can print. Past this many characters, the oldest go. */
const MOST_KEPT = 200_000;

export interface Passage {
  readonly stream: "out" | "error" | "typed";
  readonly text: string;
}

export const transcript = signal<{ passages: readonly Passage[]; isCut: boolean }>({ passages: [], isCut: false });
/** While the program waits for input: takes a line, or nothing for the end. */
export const answer = signal<((line: string | undefined) => void) | undefined>(undefined);

let typed: (string | undefined)[] = [];

export function print(text: string, stream: Passage["stream"]): void {
  const { passages: before, isCut } = transcript.peek();
  const last = before.at(-1);
  const passages =
    last?.stream === stream ? before.with(-1, { stream, text: last.text + text }) : [...before, { stream, text }];
  let excess = passages.reduce((sum, passage) => sum + passage.text.length, passages.length * 100) - MOST_KEPT;
  const isOver = excess > 0;
  // Cutting a tenth at a time keeps a flood from copying the text at every line.
  if (isOver) excess += MOST_KEPT / 10;
  while (excess > 0) {
    const [first] = passages;
    if (first.text.length <= excess && passages.length > 1) passages.shift();
    else passages[0] = { ...first, text: first.text.slice(excess) };
    excess -= first.text.length + 100;
  }
  transcript.value = { passages, isCut: isCut || isOver };
}

export function clearConsole(): void {
  transcript.value = { passages: [], isCut: false };
  answer.value = undefined;
}

/** The lines that are typed, as the program asks for them. A run that is repeated first gets those of the last. */
export async function* typedLines(isRepeat: boolean, onWait: () => void): AsyncGenerator<string> {
  const earlier = isRepeat ? typed : [];
  typed = [];
  for (;;) {
    const line =
      typed.length < earlier.length
        ? earlier[typed.length]
        : await new Promise<string | undefined>((resolve) => {
            answer.value = resolve;
            onWait();
          });
    answer.value = undefined;
    typed.push(line);
    if (line === undefined) return;
    print(`${line}\n`, "typed");
    yield `${line}\n`;
  }
}
