/** The projects that this browser keeps, in IndexedDB. */
import { signal } from "@preact/signals";
import { createStore, del, set, update, values } from "idb-keyval";
import * as z from "zod";
import type { Project } from "./project.ts";
import { projectSchema } from "./schema.ts";

export interface KeptProject {
  readonly id: string;
  readonly savedAt: number;
  /** It came from a link, and nobody has yet asked to compile it. */
  readonly isHeld: boolean;
  readonly project: Project;
}

/** A record of another version, or a damaged one, is left in the store as it is. */
const recordSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  savedAt: z.number(),
  isHeld: z.boolean(),
  project: projectSchema,
});

const store = createStore("warploom", "projects");

/** The newest first. Those that could not be written are here too, for as long as the page is. */
export const keptProjects = signal<readonly KeptProject[]>([]);
/** Why the last write failed, if it did. */
export const storeFailure = signal<unknown>(undefined);

const unwritten = new Map<string, KeptProject>();
/** When each record was saved, as this tab last saw it in the store. */
const lastSeen = new Map<string, number>();
let work = Promise.resolve();

export const newId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
export const hasUnwritten = (): boolean => unwritten.size > 0;

function inTurn(step: () => Promise<void>): Promise<void> {
  work = work.then(step).catch((error) => {
    storeFailure.value = error ?? "the browser refused";
  });
  return work;
}

function list(records: Iterable<KeptProject>): void {
  const byId = new Map([...records].map((record) => [record.id, record]));
  keptProjects.value = [...byId.values()].sort((a, b) => b.savedAt - a.savedAt);
}

/** What another tab has written there meanwhile is set aside as a project of its own. */
async function write(record: KeptProject): Promise<void> {
  let theirs: KeptProject | undefined;
  const replace = (old: unknown): object => {
    const { data } = recordSchema.safeParse(old);
    if (data && data.savedAt !== lastSeen.get(record.id)) theirs = data;
    return { version: 1, ...record };
  };
  await update(record.id, replace, store);
  lastSeen.set(record.id, record.savedAt);
  if (!theirs) return;
  const copy = { ...theirs, id: newId(), project: { ...theirs.project, name: `${theirs.project.name} (other tab)` } };
  await set(copy.id, copy, store);
}

export function keep(record: KeptProject): Promise<void> {
  unwritten.set(record.id, record);
  list([...keptProjects.peek(), record]);
  return inTurn(async () => {
    for (const [id, each] of unwritten) {
      await write(each);
      if (unwritten.get(id) === each) unwritten.delete(id);
    }
    storeFailure.value = undefined;
  });
}

export function forget(id: string): Promise<void> {
  unwritten.delete(id);
  list(keptProjects.peek().filter((record) => record.id !== id));
  return inTurn(() => del(id, store));
}

/** Reads the store, which other tabs may have changed. */
export function refresh(): Promise<void> {
  return inTurn(async () => {
    const records = (await values(store)).flatMap((value) => recordSchema.safeParse(value).data ?? []);
    list([...records, ...unwritten.values()]);
  });
}

/** This tab is going to edit the record as it now stands. */
export function takeUp({ id, savedAt }: KeptProject): void {
  if (!unwritten.has(id)) lastSeen.set(id, savedAt);
}
