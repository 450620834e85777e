/** Random structs: their CUDA, their declarations, values for them, and a kernel that reads every field. */
import { type Context, defineStruct, type FieldType } from "warploom";
import { Random } from "../differential/random.ts";

/** A scalar or a pointer, somewhere in a struct. */
interface Leaf {
  /** Such as `.f1[2].x`. */
  readonly path: string;
  /** CUDA that gives 64 bits for it. */
  read(place: string): string;
}

/** A value to write, what reading it gives, and what the kernel should see in each leaf. */
interface Sample {
  readonly written: unknown;
  readonly loaded: unknown;
  readonly seen: bigint[];
}

interface Type {
  declare(name: string): string;
  /** Absent for what `defineStruct` cannot express. */
  readonly field?: FieldType;
  readonly leaves: readonly Leaf[];
  sample(random: Random, context: Context): Sample;
}

export interface RandomStruct extends Type {
  readonly name: string;
  readonly source: string;
}

const bitsOf = (floats: Float32Array | Float64Array): bigint =>
  floats instanceof Float32Array ? BigInt(new Uint32Array(floats.buffer)[0]) : new BigInt64Array(floats.buffer)[0];

function leaf(cpp: string, field: FieldType, read: Leaf["read"], sample: Type["sample"]): Type {
  return { declare: (name) => `${cpp} ${name}`, field, leaves: [{ path: "", read }], sample };
}

function integer(cpp: string, field: string, bits = Number(field.slice(1))): Type {
  return leaf(cpp, field as FieldType, String, (random) => {
    const word = (BigInt(random.word()) << 32n) | BigInt(random.word());
    const exact = field.startsWith("i") ? BigInt.asIntN(bits, word) : BigInt.asUintN(bits, word);
    const value = field.endsWith("64") ? exact : Number(exact);
    return { written: value, loaded: value, seen: [BigInt.asIntN(64, exact)] };
  });
}

function float(cpp: string, field: FieldType, read: Leaf["read"]): Type {
  return leaf(cpp, field, read, (random) => {
    // Exact in every format.
    const value = (random.below(255) - 127) / 8;
    return { written: value, loaded: value, seen: [bitsOf((field === "f64" ? Float64Array : Float32Array).of(value))] };
  });
}

const scalars = {
  char: integer("signed char", "i8"),
  uchar: integer("unsigned char", "u8"),
  short: integer("short", "i16"),
  ushort: integer("unsigned short", "u16"),
  int: integer("int", "i32"),
  uint: integer("unsigned", "u32"),
  longlong: integer("long long", "i64"),
  ulonglong: integer("unsigned long long", "u64"),
  float: float("float", "f32", (place) => `__float_as_uint(${place})`),
  double: float("double", "f64", (place) => `__double_as_longlong(${place})`),
};

const others = [
  float("__half", "f16", (place) => `__float_as_uint(__half2float(${place}))`),
  integer("size_t", "u64"),
  integer("Small", "u8"),
  leaf("bool", "bool", String, (random) => {
    const value = random.chance(0.5);
    return { written: value, loaded: value, seen: [BigInt(value)] };
  }),
];

const pointer = leaf(
  "const int*",
  { pointer: Int32Array },
  (place) => `(${place} ? *${place} : -1)`,
  (random, context) => {
    if (random.chance(0.2)) return { written: null, loaded: 0n, seen: [-1n] };
    const value = random.below(1e9);
    const array = context.upload(Int32Array.of(0, value)).subarray(1);
    return { written: array, loaded: array.address, seen: [BigInt(value)] };
  },
);

const leavesUnder = (step: string, { leaves }: Type): Leaf[] =>
  leaves.map((each) => ({ ...each, path: step + each.path }));

function record(members: readonly (readonly [string, Type])[]): Pick<Type, "leaves" | "sample"> {
  return {
    leaves: members.flatMap(([name, type]) => leavesUnder(`.${name}`, type)),
    sample(random, context) {
      const samples = members.map(([, type]) => type.sample(random, context));
      const gather = (part: keyof Sample) => Object.fromEntries(members.map(([name], at) => [name, samples[at][part]]));
      return { written: gather("written"), loaded: gather("loaded"), seen: samples.flatMap(({ seen }) => seen) };
    },
  };
}

function vector(base: keyof typeof scalars, count: number): Type {
  const { leaves, sample } = record([..."xyzw".slice(0, count)].map((name) => [name, scalars[base]]));
  return {
    declare: (name) => `${base}${count} ${name}`,
    field: `${scalars[base].field}x${count}` as FieldType,
    leaves,
    sample(random, context) {
      const asObject = sample(random, context);
      return random.chance(0.5) ? asObject : { ...asObject, written: Object.values(asObject.written as object) };
    },
  };
}

function array(element: Type, length: number): Type {
  return {
    declare: (name) => element.declare(`${name}[${length}]`),
    field: element.field && { array: element.field, length },
    leaves: Array.from({ length }, (_, index) => leavesUnder(`[${index}]`, element)).flat(),
    sample(random, context) {
      const samples = Array.from({ length }, () => element.sample(random, context));
      const [written, loaded] = [samples.map((each) => each.written), samples.map((each) => each.loaded)];
      return { written, loaded, seen: samples.flatMap(({ seen }) => seen) };
    },
  };
}

function bitField(random: Random): Type {
  const [cpp, field] = random.pick([
    ["int", "i32"],
    ["unsigned", "u32"],
    ["unsigned char", "u8"],
    ["long long", "i64"],
  ]);
  const bits = 1 + random.below(Number(field.slice(1)) - 1);
  return { ...integer(cpp, field, bits), field: undefined, declare: (name) => `${cpp} ${name} : ${bits}` };
}

/** `alignas` must not weaken an alignment, so it is given 32 where that of the type is not known to be small. */
function aligned(random: Random, type: Type): Type {
  const align = Object.values(scalars).includes(type) ? random.pick([8, 16, 32]) : 32;
  return {
    ...type,
    declare: (name) => `alignas(${align}) ${type.declare(name)}`,
    field: type.field && { type: type.field, align },
  };
}

function randomType(random: Random, earlier: readonly RandomStruct[], depth = 0): Type {
  const bases = Object.keys(scalars) as (keyof typeof scalars)[];
  const small = earlier.filter(({ leaves }) => leaves.length <= 8);
  return random.choose<Type>(
    [4, () => scalars[random.pick(bases)]],
    [2, () => random.pick(others)],
    [2, () => pointer],
    [4, () => vector(random.pick(bases), 2 + random.below(3))],
    [depth < 2 && 3, () => array(randomType(random, earlier, depth + 1), 1 + random.below(3 - depth))],
    [small.length > 0 && 3, () => random.pick(small)],
  );
}

function randomStruct(random: Random, name: string, earlier: readonly RandomStruct[]): RandomStruct {
  const members = Array.from({ length: 1 + random.below(5) }, (_, index): [string, Type] => [
    `f${index}`,
    random.choose(
      [10, () => randomType(random, earlier)],
      [2, () => aligned(random, randomType(random, earlier))],
      // A struct with one cannot be declared, nor can those that contain it.
      [earlier.length > 25 && 4, () => bitField(random)],
    ),
  ]);
  const align = random.chance(0.2) ? 32 : undefined;
  const body = members.map(([field, type]) => `${type.declare(field)};`).join(" ");
  const fields = Object.fromEntries(members.map(([field, type]) => [field, type.field as FieldType]));
  return {
    name,
    source: `struct ${align ? `alignas(${align}) ` : ""}${name} { ${body} };`,
    declare: (field) => `${name} ${field}`,
    field: members.every(([, type]) => type.field) ? defineStruct(name, fields, { align }) : undefined,
    ...record(members),
  };
}

export function randomStructs(seed: number, count: number): RandomStruct[] {
  const random = new Random(seed);
  const structs: RandomStruct[] = [];
  while (structs.length < count) structs.push(randomStruct(random, `S${structs.length}`, structs));
  return structs;
}

/**
 * For each struct, a kernel that reports its size and every leaf of an argument, of an array's second element and of a
 * variable. It also copies the argument, leaf by leaf.
 */
export function sourceOf(structs: readonly RandomStruct[]): string {
  const parts = structs.map(({ name, source, leaves }) => {
    const reads = ["value", "array[1]", `of${name}`].flatMap((root) =>
      leaves.map(({ path, read }) => read(root + path)),
    );
    return `${source}
      __device__ ${name} of${name};
      __global__ void read${name}(char before, ${name} value, ${name}* array, long long* out) {
        *out++ = sizeof(${name});
        ${reads.map((read) => `*out++ = ${read};`).join("\n")}
        ${leaves.map(({ path }) => `array[2]${path} = value${path};`).join("\n")}
      }`;
  });
  return ["#include <cuda_fp16.h>", "enum Small : unsigned char { none };", ...parts].join("\n");
}
