import type { MemoryLocation, SourceValue, StepUnit } from "../emulator/index.ts";
import { formatThread } from "../emulator/reports.ts";
import { widthOf } from "../launch/elements.ts";
import { UsageError } from "../runtime/errors.ts";
import { describeBreakpoint, describeFrame, hex, lineOf, printTable, showRegister } from "./debug-display.ts";
import type { DebugSession } from "./debug-session.ts";
import {
  parseCoordinates,
  parseElements,
  parseLocation,
  parsePcOrLabel,
  parseValue,
  takeFilter,
} from "./debug-syntax.ts";
import { print, printLocals, printValues, printWarp } from "./debug-values.ts";

interface Command {
  readonly short?: string;
  readonly usage?: string;
  readonly about: string;
  run(session: DebugSession, words: string[]): Promise<void> | void;
}

const stepping = (unit: StepUnit, short: string | undefined, about: string): Command => ({
  short,
  about,
  run: (session) => session.follow(session.debugger.step(unit, session.thread)),
});

function watchedBy(session: DebugSession, words: readonly string[]): NonNullable<SourceValue["memory"]> {
  const value = parseValue(session, words);
  if (value && !value.memory)
    throw new UsageError(`${value.name} is not in memory; to follow it, set a breakpoint with a condition`);
  if (value?.memory) return value.memory;
  const { space, address, type, count } = parseElements(session, words, Infinity);
  return { space, address, size: count * widthOf(type) };
}

const FILTER = "[thread X,Y,Z] [block X,Y,Z] [if CONDITION]";

const watching = (on: MemoryLocation["on"]): Command => ({
  usage: `EXPRESSION|MEMORY ${FILTER}`,
  about: `stop after a ${on} of it`,
  run(session, words) {
    const filter = takeFilter(words);
    const { space, address, size } = watchedBy(session, words);
    if (space === "const" || space === "param") throw new UsageError(`kernels do not write ${space} memory`);
    console.log(describeBreakpoint(session.debugger.watch({ space, address, size, on }, filter)));
  },
});

const NEARBY_LINES = 5;

const commands: Readonly<Record<string, Command>> = {
  break: {
    short: "b",
    usage: `LOCATION ${FILTER}`,
    about: "stop before it",
    run(session, words) {
      const filter = takeFilter(words);
      if (words.length > 1) throw new UsageError(`expected thread, block or if after the location, not "${words[1]}"`);
      console.log(describeBreakpoint(session.debugger.breakAt(parseLocation(session, words[0]), filter)));
    },
  },
  watch: watching("write"),
  rwatch: watching("read"),
  breakpoints: {
    about: "list breakpoints and watchpoints",
    run: (session) => console.log(session.debugger.breakpoints.map(describeBreakpoint).join("\n") || "none"),
  },
  delete: {
    short: "d",
    usage: "[NUMBER]",
    about: "remove one of them, or all",
    run({ debugger: tool }, [id]) {
      const chosen = tool.breakpoints.filter((each) => id === undefined || `${each.id}` === id);
      if (id !== undefined && chosen.length === 0) throw new UsageError(`there is no breakpoint ${id}`);
      for (const breakpoint of chosen) tool.remove(breakpoint);
    },
  },
  continue: {
    short: "c",
    about: "run to the next stop",
    run: (session) => session.stop && session.follow(session.debugger.continue()),
  },
  step: stepping("line", "s", "run the thread to another source line, into calls"),
  next: stepping("over", "n", "the same, over calls"),
  stepi: stepping("instruction", "si", "run one instruction of the thread"),
  finish: stepping("out", undefined, "run the thread out of its function"),
  jump: {
    usage: "PC|LABEL",
    about: "move the lanes that stopped",
    run: (session, [to = ""]) => session.follow(session.debugger.jump(parsePcOrLabel(to))),
  },
  thread: {
    short: "t",
    usage: "X,Y,Z",
    about: "choose another thread of the block",
    run(session, [id]) {
      if (id !== undefined) session.thread = session.stop.threadAt(parseCoordinates(id));
      const { thread } = session;
      console.log(`${formatThread(thread.id)}: lane ${thread.lane} of warp ${thread.warp}, ${thread.state}`);
      if (thread.place) session.showPlace(thread.place);
    },
  },
  goto: {
    short: "g",
    usage: "[block X,Y,Z] [thread X,Y,Z]",
    about: "run until that thread is at this line",
    run(session, words) {
      const { id } = session.thread;
      const rest = ["goto", ...words];
      const { block = id.block, thread = id.thread, condition } = takeFilter(rest);
      if (words.length === 0 || rest.length > 1 || condition)
        throw new UsageError("give block X,Y,Z, thread X,Y,Z or both");
      return session.goTo(block, thread);
    },
  },
  warp: {
    short: "w",
    usage: "[EXPRESSION, ...]",
    about: "show where each lane of its warp is, and those values",
    run: printWarp,
  },
  backtrace: {
    short: "bt",
    about: "list the thread's calls",
    run: ({ thread }) =>
      printTable(thread.sourceFrames().map((frame, index) => [`#${index}`, ...describeFrame(frame)])),
  },
  frame: {
    short: "f",
    usage: "NUMBER",
    about: "choose one of them",
    run(session, [index = "0"]) {
      if (!/^\d+$/.test(index) || !session.thread.sourceFrames()[Number(index)])
        throw new UsageError(`there is no frame ${index}`);
      session.frameIndex = Number(index);
      session.showPlace(session.place);
    },
  },
  locals: { about: "show the frame's parameters and variables", run: printLocals },
  globals: {
    about: "show threadIdx and its kin, and the module's variables",
    run: ({ sourceFrame }) => printValues([...sourceFrame.builtIns(), ...sourceFrame.globals()]),
  },
  registers: {
    short: "r",
    about: "show all registers of the frame",
    run: ({ frame }) =>
      printTable(frame.registers.map((register) => [register.name, register.type, showRegister(register)])),
  },
  variables: {
    short: "v",
    about: "list buffers and variables",
    run({ buffers, thread, frame }) {
      const all = [...buffers, ...thread.variables(), ...frame.variables];
      printTable(all.map(({ name, space, address, size }) => [name, `${space}:${hex(address)}`, `${size} bytes`]));
    },
  },
  print: { short: "p", usage: "EXPRESSION|MEMORY", about: "show it", run: print },
  list: {
    short: "l",
    about: "show the source around the thread",
    run(session) {
      const { place } = session;
      const lines = session.sourceLines(place);
      if (!lines || !place.source)
        throw new UsageError("no source is known here; compile with -lineinfo, or use disassemble");
      const { line } = place.source;
      const rows = lines.map((text, index) => [index + 1 === line ? "=>" : "", index + 1, text]);
      printTable(rows.slice(Math.max(line - 1 - NEARBY_LINES, 0), line + NEARBY_LINES));
    },
  },
  disassemble: {
    usage: "[FUNCTION]",
    about: "list a function's instructions with their PCs and source lines",
    run({ stop, frame }, [name = frame.place.function]) {
      const code = stop.code(name);
      const rows = code.instructions.flatMap((place) => [
        ...[...code.labels].filter(([, pc]) => pc === place.pc).map(([label]) => ["", "", "", `${label}:`]),
        [place === frame.place ? "=>" : "", place.pc, lineOf(place), `  ${place.text}`],
      ]);
      printTable(rows);
    },
  },
  where: {
    usage: "[PC|LABEL]",
    about: "show its source location and its basic block",
    run(session, [at]) {
      const { place } = session.frame;
      const code = session.stop.code(place.function);
      const pc = code.pcOf(at === undefined ? place.pc : parsePcOrLabel(at));
      const { label, first, last } = code.basicBlock(pc);
      session.showPlace(code.instructions[pc]);
      console.log(`  in basic block ${label}, pc ${first} to ${last}`);
    },
  },
  profile: {
    about: "show the counts so far, by line",
    run({ profiler }) {
      const bySource = profiler.lines("source");
      const rows = (bySource.length > 0 ? bySource : profiler.lines("ptx")).map((row) => [
        lineOf(row.place),
        row.threadInstructions,
        row.divergentBranches,
        row.bankConflicts,
        row.sectors > 0 ? `${Math.round((100 * row.idealSectors) / row.sectors)}%` : "",
      ]);
      printTable([["line", "instructions", "divergent", "bank conflicts", "coalescing"], ...rows]);
    },
  },
  help: {
    short: "h",
    about: "show this",
    run() {
      const rows = Object.entries(commands).map(([name, { short, usage = "", about }]) => [
        `${name}${short ? `, ${short}` : ""}`,
        usage,
        about,
      ]);
      printTable([...rows, ["quit, q", "", "leave"]]);
      console.log("\nLOCATION is LINE, FILE:LINE, ptx:LINE, *PC, LABEL, FUNCTION or FUNCTION:*PC.");
      console.log("EXPRESSION and CONDITION are C, with %REGISTER, and *POINTER@COUNT for several elements.");
      console.log("MEMORY is NAME, NAME[INDEX] or SPACE:ADDRESS, then an optional type (f32) and count.");
    },
  },
};

export async function carryOut(session: DebugSession, line: string): Promise<void> {
  const [name, ...words] = line.split(/\s+/);
  const command = Object.entries(commands).find(([long, { short }]) => name === long || name === short)?.[1];
  if (!command) throw new UsageError(`there is no command ${name}; help lists them`);
  await command.run(session, words);
}
