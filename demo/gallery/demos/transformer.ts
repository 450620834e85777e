import { clamp, formatCount } from "../../ui/format.ts";
import { slider } from "../controls.ts";
import type { Demo, Scene, Setting } from "../demo.ts";
import { Board } from "./transformer/board.tsx";
import type { Corpus } from "./transformer/corpus.ts";
import { Desk } from "./transformer/desk.tsx";
import { Journal } from "./transformer/journal.ts";
import { LINE, ROWS } from "./transformer/network.ts";
import { chosenLetter, defaultText, fetchDefaultText, run, visitorsText } from "./transformer/run.ts";
import { sizes, Trainer } from "./transformer/trainer.ts";
import cuda from "./transformer.cu?raw";
import ptx from "./transformer.ptx?raw";

const STRIP_ASPECT = 5;
/** A frame takes one step more after each so many, so that a fast device does not rush past the first words. */
const STEPS_A_GEAR = 400;
const MOST_STEPS_A_FRAME = 6;
/** Automatic detail has had time to settle by then. */
const SETTLED_STEP = 100;

const temperature = slider("Temperature", 0.7, { min: 0.1, max: 1.5 });
const dropout = slider("Dropout", 0.1, { min: 0, max: 0.5 });

function start({ context, module, detail, pixels, width, height }: Setting): Scene {
  const trainer = new Trainer(context, module, sizes[detail], (visitorsText.value ?? defaultText.value) as Corpus);
  const { letters, network } = trainer;
  const journal = new Journal();
  run.value = { journal, letters };
  chosenLetter.value = -1;

  const record = async (): Promise<void> => {
    journal.add(...(await Promise.all([trainer.losses(), trainer.write(temperature.state.value)])));
  };
  return {
    frame({ playing, effort }) {
      const fitting = Math.floor(Math.min(effort, 1 + trainer.step / STEPS_A_GEAR, MOST_STEPS_A_FRAME));
      const steps = playing || trainer.step === 0 ? fitting : 0;
      for (let step = 0; step < steps; step++) trainer.learn(dropout.state.value);
      const reading = steps > 0 ? record() : undefined;
      trainer.draw(pixels, width, height, chosenLetter.value);
      return {
        more: playing,
        effort: steps,
        keepsDetail: trainer.step > SETTLED_STEP,
        reading,
        caption: `${formatCount(network.weights.length)} weights`,
      };
    },
    drag({ x, dx, dy, isByKey }) {
      const last = chosenLetter.value;
      const next = isByKey ? Math.max(last, 0) + Math.sign(dx) : Math.floor((letters.length * x) / STRIP_ASPECT);
      // Tapping the chosen letter again, or pressing up or down, brings back all the threads.
      const letsGo = isByKey ? dx === 0 : next === last && dx === 0 && dy === 0;
      chosenLetter.value = letsGo ? -1 : clamp(next, 1, letters.length - 1);
    },
  };
}

const launchedIn = (block: readonly number[], kernels: string[]): [string, readonly number[]][] =>
  kernels.map((kernel) => [kernel, block]);

export const transformer: Demo = {
  id: "transformer",
  title: "Transformer",
  shows: "Backpropagation",
  about:
    "A language model that starts from random weights, and writes as it learns. The threads are its attention: the earlier letters that each letter looks back to, in a colour for each layer.",
  hint: "Drag along the threads",
  cuda,
  ptx,
  spotlight: "float fade =",
  blocks: Object.fromEntries([
    ...launchedIn([LINE], ["deal", "attend", "attendGradient", "scatter", "descend"]),
    ...launchedIn(ROWS, ["norm", "normGradient", "judge"]),
    ...launchedIn([1], ["compose"]),
  ]),
  widths: [200, 640, 960, 1280, 1600],
  aspect: STRIP_ASPECT,
  // Each kernel serves many shapes, and compiling it again for each would hold up the first words.
  contextOptions: { specialize: false },
  controls: [temperature, dropout],
  Inset: Board,
  Panel: Desk,
  prepare: fetchDefaultText,
  start,
};
