const KiB = 1024;
const MiB = 1024 * KiB;

/** What one module may ask for. All lie well above real use, and keep hostile text from exhausting memory. */
export const limits = {
  /** Characters of text. */
  moduleSize: 32 * MiB,
  /** Instructions and declarations, counted by their semicolons before parsing begins. */
  statements: 400_000,
  /** Different mnemonics. */
  mnemonics: 5000,
  /** Statements, labels, blocks and declared names together; a register of a range counts once it is used. */
  items: 1_000_000,
  /** Operands and vector elements, not counting the first of each list. */
  operands: 2_000_000,
  /** Blocks, parentheses or braces within each other. */
  nesting: 32,
  /** Characters of one name, number or string. */
  tokenLength: 64 * KiB,
  /** Operands of a statement, elements of a vector, or parameters of a function. */
  listLength: 8192,
  /** Registers in one range, such as `%r<100>`. */
  registerRange: 16_777_216,
  alignment: 64 * KiB,
  /** Bytes in each state space: the module's for `global` and `const`, otherwise a function's. */
  memory: { global: 1024 * MiB, const: MiB, shared: 16 * MiB, local: 16 * MiB, param: 16 * MiB },
  /** Bytes that initialisers cover. */
  initialisedMemory: 64 * MiB,
  /** Parsing stops at this many errors. */
  errors: 50,
} as const;
