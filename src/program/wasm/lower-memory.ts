/**
 * Turns a program with a 64-bit memory into one with a 32-bit memory, which every engine runs. Pointers stay 64 bits
 * wide, and each access checks its address as `addressing.ts` describes. It takes the modules that wasm-ld writes.
 */
import { helperFunctions, helperNames, type Indices, LOCATE, Op, type Signature, ValueType } from "./addressing.ts";
import { customSection, notAProgram, PREAMBLE, Reader, Section, sectionsOf, Writer } from "./binary.ts";
import { type Lowering, lowerFunction } from "./lower-function.ts";

/** The globals that a lowered module exports. */
export const CACHE_EXPORT = "warploom.cache";
export const STACK_EXPORT = "warploom.stack";

const Kind = { function: 0, global: 3 } as const;
const Limits = { hasMaximum: 1, isWide: 4 } as const;
const FUNCTION_TYPE = 0x60;
const FUNCTION_NAMES = 1;
const MAX_PAGES = 2 ** 16;

/** The calls that give out far addresses which the host may follow. */
const SHARING_CALLS = ["cudaMallocManaged", "cudaMallocHost", "cudaHostAlloc"];

type Rewrite = (reader: Reader, out: Writer) => void;

/** Keeps a section's items, and adds more. */
const append =
  <T>(items: readonly T[], write: (item: T, out: Writer, index: number) => void): Rewrite =>
  (reader, out) => {
    out.number(reader.number() + items.length).bytes(reader.rest());
    for (const [index, item] of items.entries()) write(item, out, index);
  };

/** Rewrites each of a section's items, and leaves room in the count for `more`. */
function each(reader: Reader, out: Writer, rewrite: (index: number) => void, more = 0): void {
  const count = reader.number();
  out.number(count + more);
  for (let index = 0; index < count; index++) rewrite(index);
}

function narrowLimits(reader: Reader, out: Writer, ceiling: number): void {
  const flags = reader.byte();
  out.byte(flags & ~Limits.isWide).number(reader.number());
  if (flags & Limits.hasMaximum) out.number(Math.min(reader.number(), ceiling));
}

/** The start of an active segment: its flags, its table or memory if it names one, and its constant offset. */
function narrowSegment(reader: Reader, out: Writer): number {
  const flags = reader.number();
  if (flags !== 0 && flags !== 2) throw notAProgram("it has a passive segment");
  out.number(flags);
  if (flags === 2) out.number(reader.number());
  reader.byte();
  out.byte(Op.const32).signed(reader.number() | 0);
  out.byte(reader.byte());
  return flags;
}

function readImport(reader: Reader): string {
  const [, name, kind] = [reader.name(), reader.name(), reader.byte(), reader.number()];
  if (kind !== Kind.function) throw notAProgram(`it imports ${name}, which is not a function`);
  return name;
}

function readSignature(reader: Reader): Signature {
  reader.byte();
  return { parameters: [...reader.sized()], results: [...reader.sized()] };
}

/** Crash reports name functions, so their names are kept. */
function functionNames(wasm: Uint8Array, { renumber }: Lowering): Uint8Array {
  const section = new Writer().name("name");
  for (const parts = new Reader(customSection(wasm, "name") ?? new Uint8Array()); !parts.done; ) {
    const [id, reader, out] = [parts.byte(), new Reader(parts.sized()), new Writer()];
    if (id !== FUNCTION_NAMES) continue;
    each(reader, out, () => out.number(renumber(reader.number())).sized(reader.sized()));
    section.byte(id).sized(out.result);
  }
  return section.result;
}

export function lowerMemory(wasm: Uint8Array): Uint8Array<ArrayBuffer> {
  const sections = sectionsOf(wasm).filter(({ id }) => id !== Section.custom);
  const read = (wanted: keyof typeof Section): Reader => {
    const section = sections.find(({ id }) => id === Section[wanted]);
    if (!section) throw notAProgram(`it has no ${wanted} section`);
    return new Reader(section.body);
  };
  if (!(read("memory").bytes[1] & Limits.isWide)) throw notAProgram("its pointers are not 64 bits wide");
  const types = read("type").list(readSignature);
  const imports = read("import").list(readImport);
  const functionTypes = read("function").list((reader) => reader.number());
  const fault = imports.length;
  const firstHelper = fault + 1 + functionTypes.length;
  const lowering: Lowering = {
    fault,
    helpers: Object.fromEntries(helperNames.map((name, index) => [name, firstHelper + index])) as Indices["helpers"],
    cache: read("global").number(),
    sharesMemory: imports.some((name) => SHARING_CALLS.includes(name)),
    hasWideTable: (read("table").bytes[2] & Limits.isWide) !== 0,
    renumber: (index) => (index < fault ? index : index + 1),
  };
  const { renumber } = lowering;
  const helpers = helperFunctions(lowering);

  const rewrites: Record<number, Rewrite | undefined> = {
    [Section.type]: append([LOCATE, ...helpers.map(({ signature }) => signature)], (signature, out) =>
      out.byte(FUNCTION_TYPE).sized(signature.parameters).sized(signature.results),
    ),
    [Section.import]: append(["fault"], (name, out) =>
      out.name("warploom").name(name).byte(Kind.function).number(types.length),
    ),
    [Section.function]: append(helpers, (_, out, index) => out.number(types.length + 1 + index)),
    [Section.table]: (reader, out) => each(reader, out, () => narrowLimits(reader, out.byte(reader.byte()), Infinity)),
    [Section.memory]: (reader, out) => each(reader, out, () => narrowLimits(reader, out, MAX_PAGES)),
    [Section.global]: append([[ValueType.i32, 1, Op.const32, 0, Op.end]], (global, out) => out.bytes(global)),
    [Section.export](reader, out) {
      const keep = (): void => {
        const [name, kind, index] = [reader.sized(), reader.byte(), reader.number()];
        out.sized(name).byte(kind);
        out.number(kind === Kind.function ? renumber(index) : index);
      };
      each(reader, out, keep, 2);
      out.name(CACHE_EXPORT).byte(Kind.global).number(lowering.cache);
      // The linker makes the stack pointer the first global.
      out.name(STACK_EXPORT).byte(Kind.global).number(0);
    },
    [Section.start]: (reader, out) => out.number(renumber(reader.number())),
    [Section.element]: (reader, out) =>
      each(reader, out, () => {
        if (narrowSegment(reader, out) === 2) out.byte(reader.byte());
        each(reader, out, () => out.number(renumber(reader.number())));
      }),
    [Section.code](reader, out) {
      const parametersOf = (index: number): number => types[functionTypes[index]]?.parameters.length ?? 0;
      each(
        reader,
        out,
        (index) => out.sized(lowerFunction(reader.sized(), parametersOf(index), lowering)),
        helpers.length,
      );
      for (const { body } of helpers) out.sized(body);
    },
    [Section.data]: (reader, out) =>
      each(reader, out, () => {
        narrowSegment(reader, out);
        out.sized(reader.sized());
      }),
  };

  const module = new Writer().bytes(PREAMBLE);
  for (const { id, body } of sections) {
    const out = new Writer();
    rewrites[id]?.(new Reader(body), out);
    module.byte(id).sized(rewrites[id] ? out.result : body);
  }
  return module.byte(Section.custom).sized(functionNames(wasm, lowering)).result;
}
