/** The module scope of a shader: bindings, arguments and memory, each declared when something first mentions it. */
import { FIRST_ALLOCATION_ID } from "../../ptx/addresses.ts";
import { layOutParameters } from "../../ptx/layout.ts";
import { alignUp } from "../../ptx/types.ts";
import { wordKey } from "../ir/graph.ts";
import { isGlobal, type Region } from "../ir/regions.ts";
import type { Kernel } from "../kernel.ts";
import { type Binding, DEFAULT_WAIT_LIMIT, LOCK_BYTES, type ShaderWord } from "../plan.ts";
import { libraryDeclaration } from "./library.ts";
import { Linker } from "./linker.ts";
import { u32Literal } from "./literals.ts";

const fixedWorkgroupBytes = { shared_locks: 128, fence_sink: 16, phase_last_busy: 16, last_vote_won: 16, vigil: 32 };

const snakeCase = (text: string): string => text.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const wordsOf = (region: Region): number => Math.max(Math.ceil(region.bytes / 4), 4);

export class Environment {
  readonly linker: Linker;
  readonly bindings: Binding[] = [];
  /** By the name of their field. */
  readonly words = new Map<string, ShaderWord>();
  readonly blockAxes = new Set<number>();
  readonly #kernel: Kernel;
  readonly #regions: Map<string, Region>;
  readonly #fieldNames = new Map<string, string>();
  #regionBytes = 0;

  constructor(kernel: Kernel) {
    this.#kernel = kernel;
    const { shared, local, param, counters, exchange, saved, table, allocations, variant } = kernel;
    const slabs = Array.from({ length: variant.reachableBuffers }, (_, index) => ({
      ...table,
      name: `slab${index}`,
      allocation: index,
    }));
    const regions = [shared, local, param, counters, exchange, saved, ...allocations, ...slabs];
    this.#regions = new Map(regions.map((region) => [region.name, region]));
    this.linker = new Linker([
      (name) => this.#declare(name),
      (name) => this.#fromLibrary(name),
      (name) => this.#instantiate(name),
    ]);
  }

  /** `main` has the inputs `warp` and `lane`. */
  get hasWarpIds(): boolean {
    return this.#kernel.schedule === "subgroups";
  }

  get workgroupBytes(): number {
    return Object.entries(fixedWorkgroupBytes).reduce(
      (sum, [name, bytes]) => sum + (this.linker.has(name) ? bytes : 0),
      this.#regionBytes,
    );
  }

  word(word: ShaderWord): string {
    const key = wordKey(word);
    const name =
      this.#fieldNames.get(key) ?? (word.kind === "argument" ? this.#argumentName(word.offset) : snakeCase(key));
    this.#fieldNames.set(key, name);
    this.words.set(name, word);
    return `args.${name}`;
  }

  #argumentName(offset: number): string {
    const { entry, layout } = this.#kernel;
    const starts = [
      ...layOutParameters(entry).offsets.map((start, index) => ({ start, name: `param${index}` })),
      ...layout.hidden.map(({ offset: start, role }) => ({ start, name: snakeCase(role) })),
    ];
    const { start, name } = starts.findLast((item) => item.start <= offset) ?? { start: 0, name: "param" };
    return offset === start ? name : `${name}_plus${offset - start}`;
  }

  blockIndex(axis: number): string {
    this.blockAxes.add(axis);
    return `block_${"xyz"[axis]}`;
  }

  #isCoherent(region: Region): boolean {
    return this.#kernel.coherent && isGlobal(region) && region.atomic;
  }

  #isAtomic(region: Region): boolean {
    return region.spilledAt === undefined ? region.atomic : this.#scratchIsAtomic;
  }

  get #scratchIsAtomic(): boolean {
    return [...this.#regions.values()].some(({ atomic, spilledAt }) => atomic && spilledAt !== undefined);
  }

  /** A reference to an element. No index can lead out of the block's own part of a shared buffer. */
  cell(region: Region, index: string): string {
    const { threads, invocations, threadsPerInvocation } = this.#kernel;
    const clamped = `min(${index}, ${wordsOf(region) - 1}u)`;
    let text = `${region.name}[${index}]`;
    if (region.kind === "param") return `args.parameters[${clamped} / 4u][${clamped} % 4u]`;
    if (region.spilledAt !== undefined) {
      // Threads' local words are interleaved, so that a warp's accesses coalesce.
      const word = region.kind === "local" ? `${clamped} * ${threads}u + current_thread` : clamped;
      text = `scratch[scratch_slot + ${region.spilledAt}u + ${word}]`;
      this.linker.requireMentioned(
        region.kind === "local" ? "scratch scratch_slot current_thread" : "scratch scratch_slot",
      );
      return text;
    }
    if (region.kind === "local" && threadsPerInvocation > 1) {
      this.linker.require("current_thread");
      text = `${region.name}[current_thread / ${invocations}u * ${wordsOf(region)}u + ${clamped}]`;
    }
    this.linker.require(region.name);
    return this.#isCoherent(region) ? `${region.name}[${index} + fence_offset]` : text;
  }

  load(region: Region, cell: string): string {
    return this.#isAtomic(region) ? `atomicLoad(&${cell})` : cell;
  }

  store(region: Region, cell: string, value: string): string {
    return this.#isAtomic(region) ? `atomicStore(&${cell}, ${value});` : `${cell} = ${value};`;
  }

  #bind(binding: Binding, name: string, element: string): string {
    const access = binding.writable ? "read_write" : "read";
    return `@group(0) @binding(${this.bindings.push(binding) - 1}) var<storage, ${access}> ${name}: array<${element}>;`;
  }

  #declareRegion(region: Region): string | undefined {
    const { name, kind, allocation, writable, width, spilledAt } = region;
    if (spilledAt !== undefined || kind === "param") return undefined;
    const element = region.atomic ? "atomic<u32>" : region.float ? "f32" : width > 1 ? `vec${width}u` : "u32";
    if (region.uniform) {
      const number = this.bindings.push({ kind: "allocation", allocation, writable, uniform: true }) - 1;
      return `@group(0) @binding(${number}) var<uniform> ${name}: array<vec4u, ${region.bytes / 16}>;`;
    }
    if (kind === "allocation") return this.#bind({ kind, allocation, writable }, name, element);
    if (kind === "table") return this.#bind({ kind: "slab", index: allocation, writable }, name, element);
    if (kind === "local")
      return `var<private> ${name}: array<u32, ${wordsOf(region) * this.#kernel.threadsPerInvocation}>;`;
    this.#regionBytes += alignUp(4 * wordsOf(region), 16);
    return `var<workgroup> ${name}: array<${element}, ${Math.ceil(wordsOf(region) / width)}>;`;
  }

  #declare(name: string): string | undefined {
    const kernel = this.#kernel;
    const region = this.#regions.get(name);
    if (region) return this.#declareRegion(region);
    const constant = (value: number): string => `const ${name} = ${u32Literal(value)};`;
    switch (name) {
      case "status":
        return this.#bind({ kind: "status", writable: true }, name, "atomic<u32>");
      case "global_locks":
        return this.#bind({ kind: "locks", writable: true }, name, "atomic<u32>");
      case "scratch":
        return this.#bind({ kind: "scratch", writable: true }, name, this.#scratchIsAtomic ? "atomic<u32>" : "u32");
      case "allocation_table":
        return this.#bind({ kind: "table", writable: false }, name, "vec4u");
      case "current_block":
        return `var<private> ${name}: vec3u;`;
      case "current_thread":
      case "scratch_slot":
        return `var<private> ${name}: u32;`;
      case "run_time_zero":
        return this.#wordGetter(name, { kind: "zero" });
      case "report_lock_timeout":
        return `fn ${name}() {\n  report_fault(${kernel.faultSite("timeout", undefined, "timed out on the lock of a 64-bit atomic")}u);\n}`;
      case "peer": {
        const peer = kernel.schedule === "subgroups" ? "subgroup_peer" : "exchange_peer";
        return `fn peer(own: u32, row: u32, lane: u32) -> u32 {\n  return ${peer}(own, row, lane);\n}`;
      }
      case "FIRST_ALLOCATION_ID":
        return constant(FIRST_ALLOCATION_ID);
      case "WAIT_LIMIT":
        return constant(kernel.options.waitLimit ?? DEFAULT_WAIT_LIMIT);
      case "LOCK_PATIENCE":
        return constant(kernel.target.software ? 256 : 1);
      case "BLOCK_THREADS":
        return constant(kernel.threads);
      case "EXCHANGE_ROW_WORDS":
        return constant(alignUp(kernel.threads, 32));
      case "EXCHANGE_WORD_ROWS":
        return constant(kernel.exchangeShape.wordRows);
      case "EXCHANGE_ROWS":
        return constant(kernel.exchangeShape.rows);
      case "EXCHANGE_BANKS":
        return constant(kernel.exchangeShape.banks);
      default:
        return undefined;
    }
  }

  #fromLibrary(name: string): string | undefined {
    return libraryDeclaration(name) ?? this.#kernel.options.extras?.library(name);
  }

  #wordGetter(name: string, word: ShaderWord): string {
    return `fn ${name}() -> u32 {\n  return ${this.word(word)};\n}`;
  }

  /** `<region>_<operation>` and `<function>_with_<combine>`; see shaders/atomics.wgsl. */
  #instantiate(name: string): string | undefined {
    if (!name.includes("_")) return undefined;
    const [base, combine] = name.split("_with_");
    const region = [...this.#regions.values()].find((candidate) => base.startsWith(`${candidate.name}_`));
    const operation = region ? base.slice(region.name.length + 1) : "";
    const template = this.#fromLibrary(region ? `REGION_${operation}` : base);
    const text = template?.replace(/^fn \w+/, `fn ${name}`).replaceAll("COMBINE", combine);
    if (!region) return text;
    if (operation === "id") return this.#wordGetter(name, { kind: "argument", offset: region.pointerOffset + 4 });
    if (operation === "number") return this.#wordGetter(name, { kind: "slabNumber", index: region.allocation });
    const lock = isGlobal(region)
      ? `global_locks[($1 / 2u) % ${LOCK_BYTES / 4}u]`
      : "shared_locks[($1 / 2u) % SHARED_LOCK_COUNT]";
    return (text ?? this.#primitive(name, region, operation))
      ?.replace(/REGION\[(\w+)\]/g, (_, index) => this.cell(region, index))
      .replace(/LOCK\[(\w+)\]/g, lock)
      .replace(/\n\s*OBSERVE\((\w+)\);/g, this.#isCoherent(region) ? "\n  fence_pending |= $1;" : "")
      .replaceAll("REGION", region.name);
  }

  #primitive(name: string, region: Region, operation: string): string | undefined {
    const giving = (parameters: string, result: string): string =>
      `fn ${name}(${parameters}) -> u32 {\n  let old = ${result};\n  OBSERVE(old);\n  return old;\n}`;
    if (operation === "load") return giving("at: u32", this.load(region, "REGION[at]"));
    if (operation.startsWith("atomic")) return giving("at: u32, value: u32", `${operation}(&REGION[at], value)`);
    if (operation !== "store") return undefined;
    const store = this.#isCoherent(region)
      ? "REGION_atomicExchange(at, value);"
      : this.store(region, "REGION[at]", "value");
    return `fn ${name}(at: u32, value: u32) {\n  ${store}\n}`;
  }
}
