import { useSignal } from "@preact/signals";
import { BookOpen, FileText, GraduationCap } from "lucide-preact";
import type { VNode } from "preact";
import { useCallback } from "preact/hooks";
import { Button, FileButton } from "../../../ui/controls.tsx";
import { Notice } from "../../../ui/feedback.tsx";
import { useDroppedFiles } from "../../../ui/files.ts";
import { formatCount, messageOf, plural } from "../../../ui/format.ts";
import { type Corpus, corpusOf, readCorpus } from "./corpus.ts";
import { defaultText, run, visitorsText } from "./run.ts";

function describe({ name, symbols, alphabet, split, rare, isCut }: Corpus): string {
  const size = `${isCut ? "its first " : ""}${plural(symbols.length, "character")}`;
  return [
    `It is reading ${name}: ${size}, of ${plural(alphabet.length + Math.max(0, rare - 1), "kind")}.`,
    rare > 0 ? `The ${formatCount(rare)} rarest are all read as ${alphabet.at(-1)}.` : "",
    split === symbols.length ? "So short a text is learnt by heart, and none is kept unseen." : "",
  ].join(" ");
}

function Samples(): VNode | null {
  const samples = run.value?.journal.samples.value ?? [];
  if (samples.length < 2) return null;
  return (
    <dl class="samples" aria-label="Earlier writing">
      {samples.map(({ step, characters }) => (
        <div key={step}>
          <dt>Step {formatCount(step)}</dt>
          <dd dir="auto">{characters.join("")}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Where the visitor hands over a text, and sees how the writing has come along. */
export function Desk({ replay }: { readonly replay: () => void }): VNode {
  const draft = useSignal("");
  const problem = useSignal("");
  const teach = useCallback(
    async (read: () => Promise<Corpus> | Corpus | undefined) => {
      try {
        visitorsText.value = await read();
        problem.value = "";
        replay();
      } catch (error) {
        problem.value = messageOf(error);
      }
    },
    [replay],
  );
  const open = useCallback((files: File[]) => files.length > 0 && teach(() => readCorpus(files)), [teach]);
  useDroppedFiles(open);
  const corpus = visitorsText.value ?? defaultText.value;

  return (
    <div class="desk">
      <textarea
        aria-label="Your text"
        placeholder="Paste a text of your own, or drop a file: a novel, your notes, some code. The longer the better. It never leaves this device."
        rows={3}
        dir="auto"
        spellcheck={false}
        onInput={({ currentTarget }) => {
          draft.value = currentTarget.value;
        }}
      />
      <div class="row">
        <Button
          icon={GraduationCap}
          label="Learn this"
          primary
          onClick={() => teach(() => corpusOf("your text", draft.value))}
        />
        <FileButton icon={FileText} label="Open a text" onFiles={open} />
        {visitorsText.value && <Button icon={BookOpen} label="Moby-Dick" onClick={() => teach(() => undefined)} />}
      </div>
      {problem.value && <Notice>{problem.value}</Notice>}
      <p class="reading">{corpus && describe(corpus)}</p>
      <Samples />
    </div>
  );
}
