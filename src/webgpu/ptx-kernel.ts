/** Compiles a PTX kernel for each pattern of arguments that it is launched with. */
import { layOutArguments } from "../compiler/arguments.ts";
import { buildShader } from "../compiler/build-shader.ts";
import type { Extras } from "../compiler/extras.ts";
import type { PointerArgument, Variant } from "../compiler/plan.ts";
import type { Launch, PtxCode } from "../runtime/backend.ts";
import { LaunchError } from "../runtime/errors.ts";
import { Usage } from "./flags.ts";
import type { GpuAllocation, Store } from "./memory.ts";
import { Program } from "./program.ts";
import { PtxPlan } from "./ptx-plan.ts";
import { remember } from "./remember.ts";
import type { GpuKernel, Services } from "./services.ts";
import { type Knowledge, Specializer } from "./specialization.ts";

const KEPT_PLANS = 512;
const KEPT_VARIANTS = 64;

/** A variant before it is known how many buffers stored pointers can reach. */
export type Pattern = Omit<Variant, "reachableBuffers" | keyof Knowledge>;

function sharesPlan(a: Launch, b: Launch): boolean {
  if (a.block[0] !== b.block[0] || a.block[1] !== b.block[1] || a.block[2] !== b.block[2]) return false;
  if (a.dynamicSharedBytes !== b.dynamicSharedBytes || a.cooperative !== b.cooperative) return false;
  if (!a.control !== !b.control || a.pointerOffsets.length !== b.pointerOffsets.length) return false;
  for (let index = 0; index < a.pointerOffsets.length; index++) {
    if (a.allocations[index] !== b.allocations[index] || a.pointerOffsets[index] !== b.pointerOffsets[index])
      return false;
  }
  return true;
}

/** The item's number in order of appearance. */
const numberIn = <T>(seen: T[], item: T): number => (seen.includes(item) ? seen.indexOf(item) : seen.push(item) - 1);

export class PtxKernel implements GpuKernel {
  readonly #hidden: { readonly offset: number; readonly allocation: GpuAllocation }[] = [];
  readonly #plans = new Map<string, PtxPlan>();
  readonly #variants = new Map<string, Specializer>();
  #last: { readonly launch: Launch; readonly plan: PtxPlan } | undefined;

  constructor(
    readonly services: Services,
    readonly code: PtxCode,
    private readonly extras: Extras | undefined,
  ) {
    for (const { role, offset } of layOutArguments(code.module, code.entry).hidden) {
      const allocation = role === "globals" || role === "constants" ? code[role].allocation : services.shared(role);
      if (allocation) this.#hidden.push({ offset, allocation: allocation as GpuAllocation });
    }
  }

  plan(launch: Launch): PtxPlan {
    if (this.#last && sharesPlan(launch, this.#last.launch)) return this.#last.plan;
    const { block, dynamicSharedBytes, cooperative, control, pointerOffsets, allocations } = launch;
    let key = `${block[0]} ${block[1]} ${block[2]} ${dynamicSharedBytes} ${cooperative} ${!control}`;
    for (let index = 0; index < pointerOffsets.length; index++) {
      key += ` ${pointerOffsets[index]}:${(allocations[index] as GpuAllocation).serial}`;
    }
    const plan = remember(this.#plans, key, KEPT_PLANS, () => this.#makePlan(launch));
    this.#last = { launch, plan };
    return plan;
  }

  /** The programs for a pattern. Only those that use slabs depend on `reachableBuffers`. */
  variant(pattern: Pattern, reachableBuffers: number, parameterWords: number): Specializer {
    const key = JSON.stringify(pattern);
    const known = this.#variants.get(key) ?? this.#variants.get(key + reachableBuffers);
    if (known) return known;
    const compile = (knowledge: Knowledge): Program =>
      this.#compile({ ...pattern, reachableBuffers, ...knowledge }, parameterWords);
    const general = compile({});
    const isPointer = (offset: number): boolean =>
      pattern.pointers.some((pointer) => pointer.offset === offset - (offset % 8));
    const scalars = general.shader.words.flatMap((word) =>
      word.kind === "argument" && word.offset < 4 * parameterWords && !isPointer(word.offset) ? [word.offset / 4] : [],
    );
    const { background, host } = this.services;
    const variant = new Specializer(general, scalars, host.settings.specialize ? background : undefined, compile);
    return remember(this.#variants, general.usesSlabs ? key + reachableBuffers : key, KEPT_VARIANTS, () => variant);
  }

  #makePlan(launch: Launch): PtxPlan {
    const given = launch.pointerOffsets.map((offset, index) => ({
      offset,
      allocation: launch.allocations[index] as GpuAllocation,
    }));
    const allocations: GpuAllocation[] = [];
    const stores: Store[] = [];
    const pointers = [...given, ...this.#hidden].map(({ offset, allocation }): PointerArgument => {
      if (
        allocation.store.kind === "adopted" &&
        allocations.some((other) => other !== allocation && other.store === allocation.store)
      ) {
        throw new LaunchError(
          `${this.code.entry.name} is given two adoptions of one GPUBuffer; pass views of one array`,
        );
      }
      const { store } = allocation;
      const uniform = allocation === this.code.constants.allocation && (store.buffer.usage & Usage.uniform) !== 0;
      return { offset, allocation: numberIn(allocations, allocation), buffer: numberIn(stores, store), uniform };
    });
    const { block, dynamicSharedBytes, cooperative } = launch;
    return new PtxPlan(this, { block, dynamicSharedBytes, cooperative, pointers }, allocations, stores, launch);
  }

  #compile(variant: Variant, parameterWords: number): Program {
    const { services, code } = this;
    const { exact, generalForms, loopBudget, stackBytes } = services.host.settings;
    const shader = buildShader(code.module, code.entry, services.target, variant, {
      exact,
      generalForms,
      loopBudget,
      stackBytes,
      extras: this.extras,
    });
    const hiddenWords = new Map(this.#hidden.map(({ offset, allocation }) => [offset + 4, allocation.id]));
    return new Program(services, code.entry.name, shader, parameterWords, hiddenWords);
  }
}
