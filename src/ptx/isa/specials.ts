/** The special registers that Warploom supplies, without their percent signs. */
const supplied = new RegExp(
  `^(?:${[
    "n?(?:tid|ctaid)\\.[xyz]",
    "laneid|n?warpid|n?smid|gridid",
    "lanemask_(?:eq|le|lt|ge|gt)",
    "clock(?:64|_hi)?|globaltimer(?:_lo|_hi)?",
    "(?:dynamic|total)_smem_size",
    "envreg(?:[12]?\\d|3[01])",
    "pm[0-7](?:_64)?",
  ].join("|")})$`,
);

export const isSpecialRegister = (name: string): boolean => supplied.test(name);

/** Special registers that PTX has and Warploom lacks. */
export const isRefusedRegister = (name: string): boolean =>
  /^(?:n?cluster|is_explicit_cluster|aggr_smem_size|reserved_smem_offset|current_graph_exec)/.test(name);
