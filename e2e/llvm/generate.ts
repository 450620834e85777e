/** Generates CUDA kernels that have one right answer, and that tempt an optimiser which knows nothing of warps. */
import { Random } from "../differential/random.ts";

export const THREADS = 64;
export const WORDS_PER_THREAD = 16;

const PRELUDE = `typedef unsigned u32;
typedef unsigned long long u64;
typedef unsigned __int128 u128;
struct Record { unsigned char tag; short parts[3]; u32 word; };
__device__ __noinline__ Record turned(Record r, u32 by) { r.parts[by % 3] ^= r.tag; r.word += by; return r; }
__device__ u32 spread(u32 mask, u32 value) {
  u32 first;
  if (threadIdx.x % 32 == __ffs(mask) - 1) first = value * 3;
  return __shfl_sync(mask, first, __ffs(mask) - 1);
}
`;

const VARIABLES = { a: "u32", b: "u32", c: "unsigned char", d: "unsigned short", e: "u64", f: "u128" };
const SIGNED = ["signed char", "short", "int", "long long", "__int128"];
const WIDE = { u32: 32, u64: 64, u128: 128 };

/** Who is known to run a statement together. */
interface Company {
  readonly depth: number;
  /** The lanes of the warp, as an expression; undefined where lanes may have left a loop on their own. */
  readonly mask?: string;
  readonly isWholeBlock?: boolean;
  readonly mayBreak?: boolean;
}

class KernelWriter {
  readonly #random: Random;
  #names = 0;

  constructor(random: Random) {
    this.#random = random;
  }

  write(name: string): string {
    const declarations = Object.entries(VARIABLES).map(
      ([variable, type], index) => `${type} ${variable} = own[${index}] * (${type})0x9e3779b97f4a7c15 * own[9];`,
    );
    return `extern "C" __global__ void ${name}(u32* data, u32* alias, u32 n) {
__shared__ __align__(16) u32 tile[${THREADS} * 8], exchange[${THREADS}];
u32 t = threadIdx.x, *own = data + t * ${WORDS_PER_THREAD}, *same = alias + t * ${WORDS_PER_THREAD}, local[8];
for (u32 i = 0; i < 8; i++) tile[t * 8 + i] = local[i] = own[i + 8];
${declarations.join("\n")}
const bool p = a & 4, q = b % 3 == 0, r = t % 32 < 11;
${this.#block({ depth: 3, mask: "~0u", isWholeBlock: true }, 7)}
for (u32 i = 0; i < 8; i++) own[i + 8] ^= tile[t * 8 + i] + 3 * local[i];
own[0] ^= a; own[1] ^= b; own[2] ^= c | d << 8; own[3] ^= e; own[4] ^= e >> 32; own[5] ^= f ^ f >> 40; own[6] ^= f >> 96;
}`;
  }

  #variable(): string {
    return this.#random.pick(Object.keys(VARIABLES));
  }

  #place(): string {
    const random = this.#random;
    const index = random.chance(0.7) ? `${random.below(8)}` : `(u32)${this.#variable()} % 8`;
    return random.pick([`own[${index}]`, `same[${index}]`, `local[${index}]`, `tile[t * 8 + ${index}]`]);
  }

  #expression(depth = 2): string {
    const random = this.#random;
    if (depth === 0)
      return random.pick([this.#variable(), this.#variable(), this.#place(), `${random.word() >>> random.below(32)}u`]);
    const [[type, bits], signed] = [random.pick(Object.entries(WIDE)), random.pick(SIGNED)];
    const [x, y] = [0, 1].map(() => `(${type})${this.#expression(random.below(depth))}`);
    const amount = random.chance(0.5) ? `${1 + random.below(bits - 1)}` : `(${y} % ${bits})`;
    return `(${random.pick([
      `${x} ${random.oneOf("+ - * & | ^")} ${y}`,
      `${x} ${random.oneOf("+ - * ^")} ${y}`,
      `${x} ${random.oneOf("/ %")} (${y} | 1)`,
      `(${signed})${x} ${random.oneOf("/ %")} (int)(${y} % 1000 + 1)`,
      `${x} ${random.oneOf("<< >>")} ${amount}`,
      `${x} << ${amount} | ${x} >> (-${amount} & ${bits - 1})`,
      `(${signed})${x} >> (${amount} & 7)`,
      `(${signed})${x} ${random.oneOf("< >=")} (${signed})${y} ? ${x} : ${y}`,
      `${x} > ${y} ? ${x} - ${y} : 0`,
      `${x} + ${y} < ${x}`,
      `${random.oneOf("__popcll __clzll __ffsll __brevll")}(${x})`,
      `(long long)(${random.oneOf("float double")})((${signed})${x} % 100000)`,
    ])})`;
  }

  /** `p`, `q` and `r` come again and again, which invites jump threading and unswitching. */
  #condition(): string {
    const random = this.#random;
    return random.chance(0.7) ? random.oneOf("p q r !p !q (p&&q) (q||r)") : `(${this.#expression(1)} & 1)`;
  }

  #block(company: Company, count = 1 + this.#random.below(3)): string {
    return Array.from({ length: count }, () => this.#statement(company)).join("\n");
  }

  #statement(company: Company): string {
    const random = this.#random;
    const { depth, mask, isWholeBlock = false, mayBreak = false } = company;
    const [x, name] = [this.#variable(), `v${this.#names++}`];
    const inner = (changes: Partial<Company> = {}): string => `{\n${this.#block({ depth: depth - 1, ...changes })}\n}`;
    const alone = (): string => inner({ mayBreak });
    return random.choose(
      [4, () => `${x} ${random.oneOf("+= ^=")} ${this.#expression()};`],
      [2, () => `${this.#place()} = ${this.#expression(1)};`],
      [2, () => this.#transfer(name)],
      [mayBreak && 2, () => `if (${this.#condition()}) ${random.oneOf("break continue")};`],
      [mask !== undefined && 5, () => `${x} += ${this.#warpOperation(mask ?? "")};`],
      [
        isWholeBlock && 2,
        () =>
          `exchange[t] = ${x}; __syncthreads(); a += exchange[t ^ ${random.below(THREADS)}]; b += __syncthreads_count(${this.#condition()});`,
      ],
      [depth > 0 && 3, () => `if (${this.#condition()}) ${alone()}${random.chance(0.5) ? ` else ${alone()}` : ""}`],
      [
        depth > 0 && 1,
        () =>
          `switch (${x} % 7) { case 0: ${inner()} case 1: case 4: ${inner()} break; case 2: break; default: ${inner()} }`,
      ],
      [depth > 0 && 2, () => `for (u32 ${name} = ${x} % 5; ${name} < 6; ${name}++) ${inner({ mayBreak: true })}`],
      [
        depth > 0 && 2,
        () => `for (u32 ${name} = 0; ${name} < ${random.oneOf("n 2")}; ${name}++) ${inner({ mask, isWholeBlock })}`,
      ],
      [
        depth > 0 && mask !== undefined && 3,
        () =>
          `bool ${name}c = ${this.#condition()}; u32 ${name} = __ballot_sync(${mask}, ${name}c);\n` +
          `if (${name}c) ${inner({ mask: name })} else ${inner({ mask: `(${mask} & ~${name})` })}`,
      ],
      [
        depth > 0 && mask !== undefined && 1,
        () =>
          `for (u32 ${name} = ${mask}, ${name}i = ${x} % 4; ${name} = __ballot_sync(${name}, ${name}i), ${name}i; ${name}i--) ` +
          inner({ mask: name }),
      ],
    );
  }

  /** Accesses that can be merged into vectors, with others between them that may overlap. */
  #transfer(name: string): string {
    const random = this.#random;
    const quad = (): string => `((uint4*)${random.oneOf("own same (tile+t*8)")})[${random.below(2)}]`;
    const between = (): string => (random.chance(0.5) ? `${this.#place()} += ${this.#place()};` : "");
    const [from, to] = [quad(), quad()];
    return random.pick([
      `uint4 ${name} = ${from}; ${between()} ${to} = make_uint4(${name}.y, ${name}.x + a, ${name}.z, b);`,
      [..."xyzw"].map((field) => `${to}.${field} += ${from}.${random.oneOf("x y z w")}; ${between()}`).join(" "),
      `Record ${name}; memcpy(&${name}, (char*)own + ${random.below(20)}, 12); ${name} = turned(${name}, a); b += ${name}.parts[1] + ${name}.word;`,
      `((${random.oneOf("char short")}*)own)[${random.below(16)}] = ${this.#variable()};`,
    ]);
  }

  #warpOperation(mask: string): string {
    const random = this.#random;
    const value = `(u32)${this.#expression(1)}`;
    return random.pick([
      `__ballot_sync(${mask}, ${this.#condition()})`,
      `__shfl_sync(${mask}, ${random.oneOf("a e")}, 31 - __clz(${mask}))`,
      `__reduce_add_sync(${mask}, ${value})`,
      `__match_any_sync(${mask}, ${value} % 4)`,
      `spread(${mask}, ${value})`,
      // CUDA does not promise that lanes have met again after a branch, but programs count on it.
      "__activemask()",
      "__activemask()",
    ]);
  }
}

/** Kernels named `k0`, `k1` and so on. Each takes an array of `WORDS_PER_THREAD` words a thread, twice, and a count. */
export function generateSource(seed: number, kernels: number): string {
  const writer = new KernelWriter(new Random(seed));
  return PRELUDE + Array.from({ length: kernels }, (_, index) => writer.write(`k${index}`)).join("\n\n");
}
