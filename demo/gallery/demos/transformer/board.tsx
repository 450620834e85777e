import type { VNode } from "preact";
import type { Journal } from "./journal.ts";
import { LossChart } from "./loss-chart.tsx";
import { chosenLetter, run } from "./run.ts";

/** So many of the newest characters still glow. */
const FRESH = 10;

function Writing({ journal, playing }: { readonly journal: Journal; readonly playing: boolean }): VNode {
  const characters = journal.writing.value;
  return (
    <section class="writing" aria-label="What it writes">
      <h3>What it writes</h3>
      <div>
        <p dir="auto">
          {characters.slice(0, -FRESH).join("")}
          <mark>{characters.slice(-FRESH).join("")}</mark>
        </p>
        {characters.length < 2 && !playing && <small>Press Play, and it begins to learn.</small>}
      </div>
    </section>
  );
}

function Letters({ letters }: { readonly letters: readonly string[] }): VNode {
  return (
    <p class="letters night" aria-hidden>
      {letters.map((letter, index) => (
        <span key={index} data-chosen={index === chosenLetter.value}>
          {letter.replace("\n", "↵")}
        </span>
      ))}
    </p>
  );
}

/** The writing and the loss, which go above the threads, and the letters that those join. */
export function Board({ playing }: { readonly playing: boolean }): VNode {
  const { journal, letters = [] } = run.value ?? {};
  return (
    <>
      <div class="board night">
        {journal && <Writing journal={journal} playing={playing} />}
        {journal && <LossChart journal={journal} />}
      </div>
      <Letters letters={letters} />
    </>
  );
}
