/** What a run has printed, and what is typed to it. */
import { signal } from "@preact/signals";

/** An endless loop can print. Past this many characters, the oldest go. */
const MOST_KEPT = 100_000;
/** Each change of stream makes an element, which counts as this many. */
const PASSAGE_COST = 50;
/** Laying the text out again for every line would make a long output take minutes. */
const REDRAW_MS = 100;

export interface Passage {
  readonly stream: "out" | "error" | "typed";
  readonly text: string;
}

export const transcript = signal<{ passages: readonly Passage[]; isCut: boolean }>({ passages: [], isCut: false });
/** While the program waits for input: takes a line, or nothing for the end. */
export const answer = signal<((line: string | undefined) => void) | undefined>(undefined);

let typed: (string | undefined)[] = [];

let unshown: Passage[] = [];
let timer: ReturnType<typeof setTimeout> | undefined;

/** Shows all that has been printed. */
export function flushConsole(): void {
  clearTimeout(timer);
  timer = undefined;
  const { passages: shown, isCut } = transcript.peek();
  const kept: Passage[] = [];
  let room = MOST_KEPT;
  for (const { stream, text } of [...shown, ...unshown].reverse()) {
    if (room <= 0) break;
    const later = kept.at(-1)?.stream === stream ? kept.pop() : undefined;
    kept.push({ stream, text: text.slice(-room) + (later?.text ?? "") });
    room -= text.length + (later ? 0 : PASSAGE_COST);
  }
  unshown = [];
  transcript.value = { passages: kept.reverse(), isCut: isCut || room <= 0 };
}

export function print(text: string, stream: Passage["stream"]): void {
  unshown.push({ stream, text });
  timer ??= setTimeout(flushConsole, REDRAW_MS);
}

export function clearConsole(): void {
  unshown = [];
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
