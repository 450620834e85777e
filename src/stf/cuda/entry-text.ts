/** Rewrites the lines that `stf.cuh` marks in a kernel's PTX. Every line keeps its number. */
import { UsageError } from "../../index.ts";
import { getOrAdd } from "../get-or-add.ts";
import type { Reach } from "../mapping.ts";
import { type Program, Status, Waiting } from "../work.ts";
import { liveRegisters, type Register } from "./liveness.ts";

/** The header's `STF_CONSTANT`s, each by its operand. */
export type Constants = Partial<
  Record<"devices" | "device_tile" | "depth" | "span" | "storage" | "unrolls", readonly number[]>
>;

export interface Specialised {
  readonly program: Program;
  /** What each thread needs to wait for other devices. */
  readonly frameBytes: number;
}

type Mark = "storage" | "sync" | "level" | "axes";

const MARKED_LINE = /^(.*?)\/\/ stf::(\w+) (\d+)/gm;
const COMMENT = /\/\/[^\n]*|\/\*[\s\S]*?\*\//g;
/** Where `hierarchy_fields` has them. */
const FIELD_OFFSETS = { status: 0, frames: 8, round: 16 };
const SLOT_BYTES = 8;

const escaped = (name: string): string => name.replace(/[$.]/g, "\\$&");

/** The start and end of what lies between the braces of the function whose head is at `from`. Empty for a prototype. */
function bodyFrom(ptx: string, from: number): [number, number] {
  const marks = new RegExp(`${COMMENT.source}|"[^"\n]*"|[{};]`, "g");
  marks.lastIndex = from;
  let start = from;
  let depth = 0;
  for (let mark = marks.exec(ptx); mark; mark = marks.exec(ptx)) {
    if (mark[0] === "{" && depth++ === 0) start = marks.lastIndex;
    if (mark[0] === "}" && --depth === 0) return [start, mark.index];
    if (mark[0] === ";" && depth === 0) break;
  }
  return [from, from];
}

const oneLine = (ptx: string): string => ptx.replace(/\s*\n\s*/g, " ");

/** The first thread of each block adds to a counter so that the last arrival flips its top bit, and polls for that. */
const deviceBarrier = (site: number): string =>
  oneLine(`bar.sync 0;
    mov.u32 %stf_a, %tid.x; setp.ne.u32 %stf_p, %stf_a, 0; @%stf_p bra $stf_passed${site};
    mov.u32 %stf_a, %ctaid.x; mov.u32 %stf_b, %nctaid.x; sub.u32 %stf_b, 0x80000001, %stf_b;
    setp.eq.u32 %stf_p, %stf_a, 0; selp.u32 %stf_b, %stf_b, 1, %stf_p;
    atom.add.release.gpu.u32 %stf_a, [%stf_status+${4 * Status.barrier}], %stf_b;
    $stf_poll${site}: ld.acquire.gpu.u32 %stf_b, [%stf_status+${4 * Status.barrier}];
    xor.b32 %stf_b, %stf_b, %stf_a; setp.ge.s32 %stf_p, %stf_b, 0; @%stf_p bra $stf_poll${site};
    $stf_passed${site}: bar.sync 0;`);

/** A thread waits for other devices by saving its registers and exiting. The next launch jumps to the label. */
const systemBarrier = (site: number): string => `mov.u32 %stf_site, ${site}; bra $stf_park; $stf_resume${site}:`;

/** A frame's first word is the sync that its thread waits at, or 0 once the thread has finished. */
const findFrame = (hierarchy: string, frameBytes: number): string =>
  oneLine(`ld.param.u64 %stf_frame, [${hierarchy}+${FIELD_OFFSETS.frames}];
    mov.u32 %stf_a, %ctaid.x; mov.u32 %stf_b, %ntid.x; mul.lo.u32 %stf_a, %stf_a, %stf_b;
    mov.u32 %stf_b, %tid.x; add.u32 %stf_a, %stf_a, %stf_b; mad.wide.u32 %stf_frame, %stf_a, ${frameBytes}, %stf_frame;
    ld.param.u32 %stf_a, [${hierarchy}+${FIELD_OFFSETS.round}]; setp.ne.u32 %stf_p, %stf_a, 0; @%stf_p bra $stf_wake;`);

/** All syncs share one copy of this, since shader compilers are slow over many loads and stores. */
function parkAndWake(sites: readonly number[], registers: readonly Register[]): string {
  const slot = (index: number): string => `[%stf_frame+${SLOT_BYTES * (index + 1)}]`;
  const saves = registers.map(({ name, type }, index) =>
    type === "pred"
      ? `selp.u32 %stf_a, 1, 0, ${name}; st.u32 ${slot(index)}, %stf_a;`
      : `st.${type} ${slot(index)}, ${name};`,
  );
  const loads = registers.map(({ name, type }, index) =>
    type === "pred"
      ? `ld.u32 %stf_a, ${slot(index)}; setp.ne.u32 ${name}, %stf_a, 0;`
      : `ld.${type} ${name}, ${slot(index)};`,
  );
  const jumps = sites.map((site) => `setp.eq.u32 %stf_p, %stf_site, ${site}; @%stf_p bra $stf_resume${site};`);
  return oneLine(`ret;
    $stf_park: ${saves.join(" ")} st.u32 [%stf_frame], %stf_site;
    st.volatile.u32 [%stf_status+${4 * Status.waiting}], ${Waiting.forSystem}; ret;
    $stf_wake: ld.u32 %stf_site, [%stf_frame]; st.u32 [%stf_frame], 0; ${loads.join(" ")} ${jumps.join(" ")} ret;`);
}

export class EntryText {
  readonly #before: string;
  readonly #body: string;
  readonly #after: string;
  readonly #file: string;
  readonly #entry: string;
  readonly #firstParameter: string;
  readonly #marks = new Map<string, Set<number>>();
  readonly #specialised = new Map<string, Specialised>();

  constructor(ptx: string, file: string, entry: string, firstParameter = "") {
    // Every compiler writes some comment. A kernel that has lost its marks would run, as if it had one thread.
    if (!/\/\/[ \t]*\w/.test(ptx)) {
      throw new UsageError(`${file} has lost its comments, which stf.cuh needs; load the PTX as the compiler wrote it`);
    }
    const bodiesOf = (head: string): [number, number][] =>
      [...ptx.matchAll(new RegExp(`^[^/\n]*${head}`, "gm"))].map(({ index }) => bodyFrom(ptx, index));
    const [start, end] = bodiesOf(`\\.entry\\s+${escaped(entry)}\\s*\\(`).find(([from, to]) => from < to) ?? [0, 0];
    this.#before = ptx.slice(0, start);
    this.#body = ptx.slice(start, end);
    this.#after = ptx.slice(end);
    this.#file = file;
    this.#entry = entry;
    this.#firstParameter = firstParameter;
    if (bodiesOf("\\.func\\b").some((range) => /\/\/ stf::(sync|storage|level|axes)/.test(ptx.slice(...range)))) {
      throw new UsageError(
        `${file}: a function that syncs, or uses storage, inner or for_each, was not inlined; mark it __forceinline__ and compile without -G`,
      );
    }
    for (const [, , mark, operand] of this.#body.matchAll(MARKED_LINE)) {
      getOrAdd(this.#marks, mark, () => new Set<number>()).add(Number(operand));
    }
  }

  /** Whether it has a stack frame, which is lost when it exits. */
  get hasLocalMemory(): boolean {
    return /^\s*\.local\b/m.test(this.#body);
  }

  /** The levels, or numbers of axes, that the kernel uses in one way. */
  operandsOf(mark: Mark): number[] {
    return [...(this.#marks.get(mark) ?? [])];
  }

  /** `reaches` says what a sync of each level waits for. */
  specialise(constants: Constants, reaches: readonly Reach[] = []): Specialised {
    return getOrAdd(this.#specialised, JSON.stringify([constants, reaches]), () => this.#rewrite(constants, reaches));
  }

  #rewrite(constants: Constants, reaches: readonly Reach[]): Specialised {
    const answer = (text: string): string =>
      text.replace(MARKED_LINE, (line, instruction: string, mark: string, level: number) => {
        const value = constants[mark as keyof Constants]?.[level];
        return value === undefined ? line : instruction.replace(/\d+;\s*$/, `${value};`);
      });
    const spansDevices = this.operandsOf("sync").some((level) => reaches[level] === "system");
    const marked = (line: string, _: string, mark: string, level: number): string =>
      mark === "sync" && reaches[level] === "system" ? "park;" : line;
    const registers = spansDevices
      ? liveRegisters(this.#body.replace(MARKED_LINE, marked).replace(COMMENT, ""), "park")
      : [];
    const frameBytes = spansDevices ? SLOT_BYTES * (registers.length + 1) : 0;
    const systemSites: number[] = [];
    let sites = 0;
    const body = answer(this.#body).replace(MARKED_LINE, (line, _, mark: string, level: number) => {
      if (mark !== "sync" || reaches[level] === "workgroup") return line;
      if (reaches[level] === "device") return deviceBarrier(++sites);
      systemSites.push(++sites);
      return systemBarrier(sites);
    });
    const prologue = [
      sites > 0 && ".reg .pred %stf_p; .reg .b32 %stf_a, %stf_b, %stf_site; .reg .b64 %stf_status, %stf_frame;",
      sites > 0 && `ld.param.u64 %stf_status, [${this.#firstParameter}+${FIELD_OFFSETS.status}];`,
      spansDevices && findFrame(this.#firstParameter, frameBytes),
    ];
    const epilogue = spansDevices ? parkAndWake(systemSites, registers) : "";
    const text = answer(this.#before) + prologue.filter(Boolean).join(" ") + body + epilogue + answer(this.#after);
    return { program: { language: "ptx", text, entry: this.#entry, file: this.#file }, frameBytes };
  }
}
