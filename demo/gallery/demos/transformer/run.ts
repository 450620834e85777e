import { signal } from "@preact/signals";
import { type Corpus, corpusOf } from "./corpus.ts";
import type { Journal } from "./journal.ts";

/** What the page shows of the model that is in training. */
export interface Run {
  readonly journal: Journal;
  readonly letters: readonly string[];
}

export const run = signal<Run | undefined>(undefined);
/** The letter whose attention is picked out, or -1. */
export const chosenLetter = signal(-1);
export const visitorsText = signal<Corpus | undefined>(undefined);
export const defaultText = signal<Corpus | undefined>(undefined);

export async function fetchDefaultText(): Promise<void> {
  if (defaultText.value || visitorsText.value) return;
  const response = await fetch(new URL("./moby-dick.txt", import.meta.url)).catch(() => undefined);
  if (!response?.ok) throw new Error("The text could not be fetched. Check the connection and restart, or paste one.");
  defaultText.value = corpusOf("the start of Herman Melville’s Moby-Dick, abridged", await response.text());
}
