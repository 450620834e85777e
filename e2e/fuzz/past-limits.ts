/** Part of the message, and PTX that is past that limit once it follows a header. */
type Excess = [message: string, text: () => string];

export const HEADER = ".version 8.3\n.target sm_80\n.address_size 64\n";

const kernel = (body: string): string => `.entry k() {\n${body}\n}`;

export const numbered = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

/** Counted before parsing begins. */
export const counted: Excess[] = [
  ["33,554,432 characters", () => " ".repeat(2 ** 25)],
  ["8,000,000 words and symbols", () => `.global .b8 x[] = {${"1,".repeat(4e6)}};`],
  ["2,000,000 uses of names", () => `.global .b64 x[] = {${"x,".repeat(2e6)}};`],
  ["750,000 statements", () => kernel("ret;".repeat(750_000))],
  ["750,000 statements", () => kernel("L: {} .loc 1 1 1\n".repeat(250_000))],
  ["750,000 statements", () => `Fatbin /*\n${HEADER}${kernel("ret;".repeat(750_000))}`],
];

/** Looked for before parsing begins, in a long text. */
export const seenAhead: Excess[] = [
  ["32 levels", () => kernel("{".repeat(40))],
  ["32 levels", () => kernel(`.reg .b32 a; mov.b32 a, ${"-(".repeat(40)}`)],
  ["16,777,216 registers", () => kernel(".reg .b32 %x<4000000000>;")],
  ["this alignment", () => ".global .align 131072 .b8 x[1];"],
  [".local memory", () => kernel(".local .b64 x[2000000]; .local .b64 y[2000000];")],
  [".const memory", () => ".const .align 4 .b8 x[1048577];"],
  ["200,000 declarations", () => '.file 1 "a"\n'.repeat(200_000)],
  ["5,000 different mnemonics", () => kernel(numbered(5001, (index) => `frob.v${index};`))],
];

/** Found only by the parser. */
export const metOnTheWay: Excess[] = [
  [".global memory", () => ".global .b8 x[99999][99999];"],
  ["initialised memory", () => ".global .b8 x[][99999999] = {{}, {1}};"],
  ["65,536 characters", () => `.global .b8 ${"x".repeat(65_537)};`],
  ["200,000 declarations", () => ".global .b8 x<200000>;"],
  ["200,000 declarations", () => ".extern .global .b8 x<1000>;".repeat(200)],
  ["200,000 declarations", () => kernel("T: .branchtargets L<200000>;")],
];

/** Function `n` calls function `n - 1` twice. */
const callTree = (depth: number, leaf: string): string =>
  `.func f0() { .reg .b32 a; ${leaf} }
  ${numbered(depth, (index) => `.func f${index + 1}() { call f${index}; call f${index}; }`)}
  ${kernel(`call f${depth};`)}`;

/** Valid PTX, which the compiler refuses. */
export const untranslatable: Excess[] = [
  ["300,000 operations", () => callTree(40, "")],
  ["300,000 operations", () => callTree(6, "mad.lo.u32 a, a, a, 1;".repeat(3000))],
  ["300,000 operations", () => `.func f(.param .b8 s[1000000]) {}\n${kernel(".param .b8 s[1000000]; call f, (s);")}`],
  [
    "300,000 operations",
    () => `${numbered(3000, (index) => `.func f${index}() {}\n.global .u64 p${index} = f${index};`)}
      ${kernel(`.reg .b64 q; P: .callprototype _ (); ${"call q, P;".repeat(3000)}`)}`,
  ],
  [
    "loops nest deeper",
    () =>
      kernel(`.reg .pred p; .reg .b32 a; ${numbered(1000, (index) => `L${index}: add.u32 a, a, 1;`)}
        ${numbered(1000, (index) => `setp.lt.u32 p, a, ${index}; @p bra L${999 - index};`)}`),
  ],
];
