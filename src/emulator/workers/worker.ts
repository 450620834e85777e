/** The program of a worker thread. */
import { Faulted } from "../machine/faults.ts";
import { Grid, TURN } from "../machine/grid.ts";
import { GlobalMemory, Region } from "../machine/memory.ts";
import { Program } from "../machine/program.ts";
import { type Assignment, nodeThreads, type Outcome, type Printed } from "./protocol.ts";
import { Roster } from "./roster.ts";

let program: Program;

function work({ linked, launch, regions, freed, roster: buffer, seat }: Assignment): Outcome {
  const roster = new Roster(buffer, seat);
  const printed: Printed[] = [];
  const memory = new GlobalMemory(0);
  for (const { id, label, size, storage } of regions) memory.add(new Region("global", id, label, size, storage));
  for (const [id, label] of freed) memory.freed.set(id, label);
  try {
    if (linked) program = new Program(linked, false);
    const grid = new Grid(program, launch, {
      memory,
      blocks: roster,
      print: (text, block) => printed.push([block, text]),
    });
    for (let isDone = false; !isDone && !roster.isStopped; roster.publish(grid)) isDone = grid.run(TURN);
    roster.finish();
    return { printed };
  } catch (error) {
    return error instanceof Faulted ? { printed, finding: error.finding } : { printed, error };
  }
}

const port = (nodeThreads()?.parentPort ?? globalThis) as unknown as MessagePort;
port.addEventListener("message", (event) => port.postMessage(work(event.data)));
port.postMessage({ printed: [] } satisfies Outcome);
