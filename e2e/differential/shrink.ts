import type { Batch, Part, Statement } from "./program.ts";

/** Every list that is one step smaller, the largest steps first. */
function* smallerLists(list: readonly Statement[]): Generator<readonly Statement[]> {
  if (list.length > 3) yield* [list.slice(0, list.length / 2), list.slice(list.length / 2)];
  for (const index of list.keys()) yield list.toSpliced(index, 1);
  for (const [index, statement] of list.entries()) {
    const held = statement.transparent ? statement.parts.filter((part) => typeof part !== "string") : [];
    for (const inner of held) yield list.toSpliced(index, 1, ...inner);
    for (const parts of smallerParts(statement.parts)) yield list.with(index, { ...statement, parts });
    for (const definition of smallerParts(statement.definition ?? []))
      yield list.with(index, { ...statement, definition });
  }
}

function* smallerParts(parts: readonly Part[]): Generator<readonly Part[]> {
  for (const [index, part] of parts.entries()) {
    if (typeof part !== "string") for (const list of smallerLists(part)) yield parts.with(index, list);
  }
}

type Fails = (candidate: Batch) => Promise<boolean>;

/** The others are emptied rather than removed, so that the program keeps its block and with that its data. */
async function isolate(batch: Batch, fails: Fails): Promise<Batch> {
  for (const kept of batch.programs) {
    const candidate = { ...batch, programs: batch.programs.map((each) => (each === kept ? each : { parts: [] })) };
    if (await fails(candidate)) return candidate;
  }
  return batch;
}

/** Drops programs and statements for as long as the batch still fails. */
export async function shrink(batch: Batch, fails: Fails): Promise<Batch> {
  let smallest = await isolate(batch, fails);
  // After a success the search goes on from the same position, as the steps before it have just been tried in vain.
  for (let position = 0, progressed = false; ; ) {
    const { programs } = smallest;
    const candidates = programs.flatMap((program, index) =>
      [...smallerParts(program.parts)].map((parts) => programs.with(index, { parts })),
    );
    if (position >= candidates.length) {
      if (!progressed) return smallest;
      [position, progressed] = [0, false];
      continue;
    }
    const candidate = { ...smallest, programs: candidates[position] };
    if (await fails(candidate)) [smallest, progressed] = [candidate, true];
    else position++;
  }
}
