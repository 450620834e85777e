/** Rewrites the lines that `stf.cuh` marks in a kernel's PTX. Every line keeps its number. */
import { UsageError } from "../../index.ts";
import type { FunctionBody, PtxFunction, PtxModule, Register, Statement } from "../../ptx/ast.ts";
import { registersLiveAt } from "../../ptx/liveness.ts";
import { reachFrom } from "../../ptx/reach.ts";
import { getOrAdd } from "../get-or-add.ts";
import type { Reach } from "../mapping.ts";
import { type KernelSource, Status, Waiting } from "../work.ts";
import { type Edit, edited, findMarks, type Mark } from "./marks.ts";

/** The header's `STF_CONSTANT`s, each by its operand. */
export type Constants = Partial<
  Record<"devices" | "device_tile" | "depth" | "span" | "storage" | "unrolls", readonly number[]>
>;

export interface Specialised {
  readonly source: KernelSource;
  /** What each thread needs to wait for other devices. */
  readonly frameBytes: number;
}

/** The marks that mean something only in a kernel's own body. */
const KERNEL_MARKS = ["storage", "sync", "level", "axes"] as const;

/** Where `hierarchy_fields` has them. */
const FIELD_OFFSETS = { status: 0, frames: 8, round: 16 };
const SLOT_BYTES = 8;

const oneLine = (ptx: string): string => ptx.replaceAll("\n", " ");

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

const replacing = ({ span: { start, end } }: Statement, text: string): Edit => ({ start, end, text });
const inserting = (at: number, text: string): Edit => ({ start: at, end: at, text });

/** Puts the mapping's value in the place of the 1 that a marked `mov` loads. */
function answer({ name, operand, statement }: Mark, constants: Constants): Edit[] {
  const value = constants[name as keyof Constants]?.[operand];
  const result = statement?.kind === "instruction" ? statement.operands[0] : undefined;
  if (!statement || value === undefined || result?.kind !== "register") return [];
  return [replacing(statement, `mov.u32 ${result.register.name}, ${value};`)];
}

export class EntryText {
  readonly #module: PtxModule;
  readonly #entry: PtxFunction;
  readonly #body: FunctionBody;
  readonly #marks: readonly Mark[];
  readonly #specialised = new Map<string, Specialised>();

  constructor(module: PtxModule, entry: PtxFunction) {
    const { text, file } = module;
    // Every compiler writes some comment. A kernel that has lost its marks would run, as if it had one thread.
    if (!text.includes("// ")) {
      throw new UsageError(`${file} has lost its comments, which stf.cuh needs; load the PTX as the compiler wrote it`);
    }
    this.#module = module;
    this.#entry = entry;
    this.#body = entry.body as FunctionBody;
    this.#marks = findMarks(module);
    const { functions } = reachFrom(module, entry);
    const called = this.#marks.filter(({ owner }) => owner !== entry && functions.has(owner));
    if (called.some(({ name }) => KERNEL_MARKS.some((each) => each === name))) {
      throw new UsageError(
        `${file}: a function that syncs, or uses storage, inner or for_each, was not inlined; mark it __forceinline__ and compile without -G`,
      );
    }
  }

  /** Whether it has a stack frame, which is lost when it exits. */
  get hasLocalMemory(): boolean {
    return this.#body.variables.some(({ space }) => space === "local");
  }

  /** The levels, or numbers of axes, that the kernel uses in one way. */
  operandsOf(name: (typeof KERNEL_MARKS)[number]): number[] {
    return [...new Set(this.#ownMarks(name).map(({ operand }) => operand))];
  }

  /** `reaches` says what a sync of each level waits for. */
  specialise(constants: Constants, reaches: readonly Reach[] = []): Specialised {
    return getOrAdd(this.#specialised, JSON.stringify([constants, reaches]), () => this.#rewrite(constants, reaches));
  }

  #ownMarks(name: string): Mark[] {
    return this.#marks.filter((mark) => mark.owner === this.#entry && mark.name === name);
  }

  #rewrite(constants: Constants, reaches: readonly Reach[]): Specialised {
    const syncs = this.#ownMarks("sync")
      .flatMap(({ statement, operand }) =>
        statement && reaches[operand] !== "workgroup" ? [{ statement, operand }] : [],
      )
      .map(({ statement, operand }, index) => ({ statement, site: index + 1, parks: reaches[operand] !== "device" }));
    const parking = syncs.filter(({ parks }) => parks);
    const spansDevices = parking.length > 0;
    // Those of a nested scope do not outlive it.
    const registers = registersLiveAt(this.#body, new Set(parking.map(({ statement }) => statement))).filter(
      ({ isNested }) => !isNested,
    );
    const frameBytes = spansDevices ? SLOT_BYTES * (registers.length + 1) : 0;
    const hierarchy = this.#entry.parameters[0]?.name;
    const prologue = [
      syncs.length > 0 && ".reg .pred %stf_p; .reg .b32 %stf_a, %stf_b, %stf_site; .reg .b64 %stf_status, %stf_frame;",
      syncs.length > 0 && `ld.param.u64 %stf_status, [${hierarchy}+${FIELD_OFFSETS.status}];`,
      spansDevices && findFrame(hierarchy, frameBytes),
    ];
    const sites = parking.map(({ site }) => site);
    const { span } = this.#body;
    const text = edited(this.#module.text, [
      inserting(span.start + 1, prologue.filter(Boolean).join(" ")),
      ...this.#marks.flatMap((mark) => answer(mark, constants)),
      ...syncs.map(({ statement, site, parks }) => replacing(statement, (parks ? systemBarrier : deviceBarrier)(site))),
      inserting(span.end - 1, spansDevices ? parkAndWake(sites, registers) : ""),
    ]);
    return { source: { language: "ptx", text, entry: this.#entry.name, file: this.#module.file }, frameBytes };
  }
}
