/** Launches hand-written WGSL, whose bindings are its parameters. */
import { CompileError, type Diagnostic } from "../ptx/diagnostics.ts";
import { alignUp } from "../ptx/types.ts";
import type { Job, Launch, Translation, WgslCode } from "../runtime/backend.ts";
import { LaunchError } from "../runtime/errors.ts";
import type { WgslBinding } from "../runtime/wgsl-reflection.ts";
import type { GpuAllocation } from "./allocation.ts";
import { volumeOf } from "./dispatches.ts";
import { capturing } from "./error-scopes.ts";
import { BINDING_ALIGNMENT, COMPUTE_STAGE, MAX_WORKGROUPS } from "./flags.ts";
import type { Pipeline } from "./pipelines.ts";
import { PlanCache } from "./plan-cache.ts";
import type { GpuPlan, LaunchPlanner, Services } from "./services.ts";
import type { Submission } from "./submission.ts";
import { type Box, row } from "./transfers.ts";

export interface WgslModule {
  readonly wgsl: string;
  /** It still compiles with its read-only arrays declared writable, as they must be beside a writer in one buffer. */
  readonly canWiden: boolean;
  createPlanner(code: WgslCode): LaunchPlanner;
}

/** Declares read-only storage variables writable: those that `includes` accepts. */
const widen = (wgsl: string, includes: (name: string) => boolean): string =>
  wgsl.replace(/\bvar\s*<\s*storage\s*(?:,\s*read\s*)?,?\s*>(\s*)([^\s:]+)/g, (text, gap, name) =>
    includes(name) ? `var<storage, read_write>${gap}${name}` : text,
  );

async function errorsIn(device: GPUDevice, code: string, file: string): Promise<Diagnostic[]> {
  const [module] = capturing(device, ["validation"], () => device.createShaderModule({ label: file, code }));
  const { messages } = await module.getCompilationInfo();
  return messages
    .filter(({ type }) => type === "error")
    .map(({ message, offset, length, lineNum, linePos }) => {
      const span = { start: offset, end: offset + length, line: lineNum, column: linePos };
      return { code: "invalid-wgsl", message, file, span, notes: [] };
    });
}

export async function loadWgsl(services: Services, wgsl: string, file: string): Promise<WgslModule> {
  const { device } = services;
  const widened = widen(wgsl, () => true);
  const [errors, widenedErrors] = await Promise.all([
    errorsIn(device, wgsl, file),
    widened === wgsl ? [] : errorsIn(device, widened, file),
  ]);
  if (errors.length > 0) throw new CompileError(errors);
  return {
    wgsl,
    canWiden: widened !== wgsl && widenedErrors.length === 0,
    createPlanner: (code) => new WgslPlanner(services, code),
  };
}

/** A storage binding's argument. */
interface View {
  readonly binding: WgslBinding;
  readonly box: Box;
  /** How the shader declares it. */
  writable: boolean;
  /** WebGPU cannot bind it where it is, so the kernel gets a copy. */
  isCopied: boolean;
  /** `box`, or its latest copy. */
  bound: Box;
}

const overlap = (a: Box, b: Box): boolean =>
  a.buffer === b.buffer && a.offset < b.offset + b.width && b.offset < a.offset + a.width;

/** WebGPU binds a buffer either read-only or writable, and never two writable ranges that overlap. */
function resolveConflicts(kernel: string, views: readonly View[], canWiden: boolean): void {
  const writers = views.filter(({ binding }) => binding.writable);
  for (const [index, writer] of writers.entries()) {
    const other = writers.slice(0, index).find(({ box }) => overlap(box, writer.box));
    if (other)
      throw new LaunchError(
        `${other.binding.name} and ${writer.binding.name} of ${kernel} overlap, and WGSL lets only one be writable`,
      );
  }
  const inPlace = writers.filter(({ isCopied }) => !isCopied);
  for (const view of views) {
    if (view.writable || view.isCopied || !inPlace.some(({ box }) => box.buffer === view.box.buffer)) continue;
    view.writable = canWiden && !inPlace.some(({ box }) => overlap(box, view.box));
    view.isCopied = !view.writable;
    if (view.writable) inPlace.push(view);
  }
}

interface Group {
  readonly bindings: readonly WgslBinding[];
  readonly uniforms: readonly WgslBinding[];
  /** Where the uniforms of the launch that is being encoded lie. */
  readonly offsets: number[];
  /** The last `GPUBindGroup`, and the buffer of uniforms in it. */
  last?: { readonly group: GPUBindGroup; readonly staged: GPUBuffer | undefined };
}

class WgslPlan implements GpuPlan {
  readonly iterative = false;
  readonly volatile = false;
  readonly translation: Translation;
  readonly #pipeline: Pipeline;
  readonly #views = new Map<WgslBinding, View>();
  readonly #copies: readonly View[];
  readonly #groups: readonly Group[];

  constructor(
    private readonly services: Services,
    { entry, module }: WgslCode,
    { allocations, parameters, block }: Launch,
  ) {
    const { wgsl: source, canWiden } = module as WgslModule;
    entry.bindings
      .filter(({ space }) => space === "storage")
      .forEach((binding, index) => {
        const allocation = allocations[index] as GpuAllocation;
        const [start, , bytes] = parameters.subarray(binding.offset / 4);
        const isCopied = start % BINDING_ALIGNMENT !== 0 || (bytes % 4 !== 0 && start + bytes < allocation.bytes);
        const box = row(allocation.store.buffer, allocation.offset + start, bytes);
        this.#views.set(binding, { binding, box, writable: binding.writable, isCopied, bound: box });
      });
    const views = [...this.#views.values()];
    resolveConflicts(entry.name, views, canWiden);
    this.#copies = views.filter(({ isCopied }) => isCopied);
    this.#groups = Array.from({ length: (entry.bindings.at(-1)?.group ?? -1) + 1 }, (_, group) => {
      const bindings = entry.bindings.filter((each) => each.group === group);
      return { bindings, uniforms: bindings.filter(({ space }) => space === "uniform"), offsets: [] };
    });
    const wgsl = widen(source, (name) => views.some((view) => view.writable && view.binding.name === name));
    this.translation = { wgsl, ptxLines: [], generalForms: [] };
    this.#pipeline = services.pipelines.get({
      label: entry.name,
      wgsl,
      entryPoint: entry.name,
      groups: this.#groups.map(({ bindings }) => bindings.map((binding) => this.#layoutEntry(binding))),
      constants: Object.fromEntries(
        entry.workgroupSize.flatMap((size, axis) => (typeof size === "string" ? [[size, block[axis]]] : [])),
      ),
      explain: (message) => new LaunchError(`${entry.name} cannot run on this device: ${message}`),
    });
  }

  obstacle(): Promise<unknown> | undefined {
    return this.#pipeline.obstacle();
  }

  /** The shader's own `workgroup_id` starts at zero in each dispatch, so its grid cannot be sliced. */
  encode(submission: Submission, launch: Launch, job: Job): void {
    this.services.watchdog.pace(submission, launch, job, volumeOf(launch.grid), (ms) => {
      submission.spend(ms);
      this.#dispatch(submission, launch);
    });
  }

  #dispatch(submission: Submission, { parameters, grid }: Launch): void {
    const { transfers, pools } = this.services;
    for (const view of this.#copies) {
      view.bound = row(submission.borrow(pools.storage, view.box.width), 0, view.box.width);
      transfers.copyBoxes(submission, view.bound, view.box);
    }
    const pass = submission.passFor(this.#pipeline.built, undefined);
    for (let index = 0; index < this.#groups.length; index++) this.#bind(submission, pass, index, parameters);
    pass.dispatchWorkgroups(grid[0], grid[1], grid[2]);
    for (const { binding, box, bound } of this.#copies)
      if (binding.writable) transfers.copyBoxes(submission, box, bound);
  }

  #bind({ staging }: Submission, pass: GPUComputePassEncoder, index: number, parameters: Uint32Array): void {
    const group = this.#groups[index];
    const { uniforms, offsets } = group;
    let staged: GPUBuffer | undefined;
    staging.reserve(4 * parameters.length + BINDING_ALIGNMENT * uniforms.length);
    for (let at = 0; at < uniforms.length; at++) {
      staged = staging.addWords(parameters, uniforms[at].offset / 4, Math.ceil(uniforms[at].bytes / 4));
      offsets[at] = staging.offset;
    }
    if (!group.last || group.last.staged !== staged || this.#copies.length > 0) {
      const entries = group.bindings.map((each) => {
        const { buffer, offset, width } = this.#views.get(each)?.bound ?? row(staged as GPUBuffer, 0, each.bytes);
        const size = alignUp(width, each.space === "uniform" ? 16 : 4);
        return { binding: each.binding, resource: { buffer, offset, size } };
      });
      const layout = this.#pipeline.layouts[index];
      group.last = { group: this.services.device.createBindGroup({ layout, entries }), staged };
    }
    pass.setBindGroup(index, group.last.group, offsets);
  }

  #layoutEntry(each: WgslBinding): GPUBindGroupLayoutEntry {
    const view = this.#views.get(each);
    const type = view ? (view.writable ? "storage" : "read-only-storage") : "uniform";
    return { binding: each.binding, visibility: COMPUTE_STAGE, buffer: { type, hasDynamicOffset: !view } };
  }
}

class WgslPlanner implements LaunchPlanner {
  readonly #plans = new PlanCache<WgslPlan>();

  constructor(
    private readonly services: Services,
    private readonly code: WgslCode,
  ) {}

  plan(launch: Launch): GpuPlan {
    const { grid, block, cooperative, control, parameters, pointerOffsets, allocations } = launch;
    const { name } = this.code.entry;
    if (grid[0] > MAX_WORKGROUPS) {
      throw new LaunchError(
        `${name} is WGSL, whose grid is at most ${MAX_WORKGROUPS} (maxComputeWorkgroupsPerDimension), not ${grid[0]}`,
      );
    }
    if (cooperative || control?.onProgress || control?.sliceMs) {
      throw new LaunchError(`${name} is WGSL, which cannot be launched cooperatively or in slices`);
    }
    const key = [block[0], block[1], block[2]];
    for (let index = 0; index < pointerOffsets.length; index++) {
      const word = pointerOffsets[index] / 4;
      key.push((allocations[index] as GpuAllocation).serial, parameters[word], parameters[word + 2]);
    }
    return this.#plans.get(key, () => new WgslPlan(this.services, this.code, launch));
  }
}
