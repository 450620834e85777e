/** How a block's threads wait for each other. `chooseSchedule` decides. */
export interface Schedule {
  /**
   * - `subgroups`: in lockstep, and a warp is a subgroup.
   * - `exchange`: in lockstep, and lanes trade words through workgroup memory.
   * - `phases`: each thread runs until it must wait, the workgroup meets, and those whose wait is over go on.
   */
  readonly kind: "subgroups" | "exchange" | "phases";
  /** The size of the workgroup. */
  readonly invocations: number;
  /** A wait for other blocks ends the dispatch, so the block's state must outlive it. */
  readonly resumable: boolean;
}
