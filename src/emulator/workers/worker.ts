/** The script of a worker thread. */

import { parentPort } from "../../runtime/threads.ts";
import { LazyExecutable } from "../instructions/executable.ts";
import { ThreadFault } from "../machine/faults.ts";
import { GlobalMemory, Region } from "../machine/memory.ts";
import type { Executable } from "../machine/state.ts";
import { GridScheduler, TURN } from "../scheduler/grid.ts";
import type { Assignment, Outcome, Printed } from "./protocol.ts";
import { WorkQueue } from "./work-queue.ts";

let executable: Executable;

function work({ linked, launch, regions, freed, queue: buffer, slot }: Assignment): Outcome {
  const queue = new WorkQueue(buffer, slot);
  const printed: Printed[] = [];
  const memory = new GlobalMemory({ heapBytes: 0 });
  for (const { id, label, size, storage } of regions) memory.add(new Region("global", id, label, size, storage));
  for (const [id, label] of freed) memory.freed.set(id, label);
  try {
    if (linked) executable = new LazyExecutable(linked, false);
    const grid = new GridScheduler(executable, launch, {
      memory,
      blocks: queue,
      print: (text, block) => printed.push([block, text]),
    });
    for (let isDone = false; !isDone && !queue.isStopped; queue.publish(grid)) isDone = grid.run(TURN);
    queue.finish();
    return { printed };
  } catch (error) {
    return error instanceof ThreadFault ? { printed, finding: error.finding } : { printed, error };
  }
}

const port = parentPort();
port.addEventListener("message", (event) => port.postMessage(work(event.data)));
port.postMessage({ printed: [] } satisfies Outcome);
