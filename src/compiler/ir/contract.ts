/** What a pass needs of the IR, and what it leaves. `analysis/verifier.ts` checks both. */

export type Invariant =
  /** No variable is left but those that stay mutable in WGSL. */
  | "ssa"
  /** The graph is reducible and has one end, and each loop has one latch and a way out. */
  | "normalLoops"
  /** Every piece of local memory has its address. */
  | "placedLocals"
  /** Every access lists the regions where it may land. */
  | "resolvedAddresses"
  /** The stores of asynchronous copies are where they will happen. */
  | "placedCopies"
  | "expandedTextures"
  | "expandedMatrices"
  | "expandedHalves"
  | "expandedDoubles"
  /** No product is still marked as rounded by itself. */
  | "keptRounding"
  /** Memory is reached as elements of arrays, not as bytes. */
  | "elementAccesses"
  /** Integer arithmetic is on words alone. */
  | "wordArithmetic"
  /** The only waits are barriers of the whole workgroup. */
  | "loweredWaits"
  /** The IR is a tree of statements, in which every `break` has its loop and every value is defined before its uses. */
  | "structured"
  /** WGSL can see that the whole workgroup reaches each barrier. */
  | "uniformBarriers";

export interface Contract {
  readonly name: string;
  readonly needs?: readonly Invariant[];
  /** These hold from then on, until a pass `breaks` them. */
  readonly leaves?: readonly Invariant[];
  readonly breaks?: readonly Invariant[];
}

export type Pass<Inputs extends unknown[], Result> = ((...inputs: Inputs) => Result) & { readonly contract: Contract };

/** A pass is a function of the IR and of whatever else it reads, and returns what it has found out. */
export function definePass<Inputs extends unknown[], Result>(
  contract: Contract,
  run: (...inputs: Inputs) => Result,
): Pass<Inputs, Result> {
  return Object.assign(run, { contract });
}
