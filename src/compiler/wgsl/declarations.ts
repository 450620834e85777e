/** Declares a shader's resources at module scope, and numbers its bindings. */
import { FIRST_ALLOCATION_ID } from "../../ptx/addresses.ts";
import { alignUp } from "../../ptx/types.ts";
import { arrayFunction } from "../ir/array-routines.ts";
import type { SystemResource } from "../ir/callee.ts";
import { intrinsics } from "../ir/intrinsics.ts";
import type { Exchange, MemoryArray } from "../ir/regions.ts";
import { type Binding, DEFAULT_WAIT_LIMIT } from "../plan.ts";
import { elementTypeOf, wordsOf } from "./elements.ts";
import { u32Literal } from "./literals.ts";
import type { ModuleScope } from "./module-scope.ts";

type Bind = (binding: Binding, name: string, element: string) => string;

interface Declaration {
  /** What WGSL calls it. A function that mentions one of these must list the resource, which a test checks. */
  readonly names: readonly string[];
  readonly workgroupBytes?: number | ((scope: ModuleScope) => number);
  /** Absent where `shaders/` declares it. */
  readonly write?: (scope: ModuleScope, bind: Bind) => string[];
}

const constant = (name: string, value: number): string => `const ${name} = ${u32Literal(value)};`;

const privateVariable = (name: string, type: string): Declaration => ({
  names: [name],
  write: () => [`var<private> ${name}: ${type};`],
});

function declareExchange({ exchange, compilation, linker }: ModuleScope): string[] {
  const { array, wordRows, rows, banks } = exchange as Exchange;
  linker.link(arrayFunction(array, { routine: "load" }));
  linker.link(arrayFunction(array, { routine: "store" }));
  return [
    constant("EXCHANGE_ROW_WORDS", alignUp(compilation.threads, 32)),
    constant("EXCHANGE_WORD_ROWS", wordRows),
    constant("EXCHANGE_ROWS", rows),
    constant("EXCHANGE_BANKS", banks),
  ];
}

/** Lanes that share a lock take turns, so there are as many as is useful where workgroup memory is plentiful. */
function sharedLockCount({ resources, compilation }: ModuleScope): number {
  const bytes = resources.arrays.reduce((sum, array) => sum + (array.home === "workgroup" ? array.bytes : 0), 0);
  return bytes > 256 && bytes <= compilation.target.maxWorkgroupBytes / 2 ? 256 : 32;
}

function declareLockTimeout({ compilation: { report, target }, linker }: ModuleScope): string[] {
  const site = report.faultSite("timeout", undefined, "timed out on the lock of an atomic");
  return [
    constant("LOCK_PATIENCE", target.software ? 256 : 1),
    `fn report_lock_timeout() {\n  ${linker.call(intrinsics.report_fault, u32Literal(site))};\n}`,
  ];
}

function declarePeer({ schedule, linker }: ModuleScope): string[] {
  const peer = schedule.kind === "subgroups" ? intrinsics.subgroup_peer : intrinsics.exchange_peer;
  return [`fn peer(own: u32, row: u32, lane: u32) -> u32 {\n  return ${linker.call(peer, "own", "row", "lane")};\n}`];
}

export const systemDeclarations: Readonly<Record<SystemResource, Declaration>> = {
  allocationTable: {
    names: ["allocation_table", "FIRST_ALLOCATION_ID"],
    write: (_, bind) => [
      bind({ kind: "table", writable: false }, "allocation_table", "vec4u"),
      constant("FIRST_ALLOCATION_ID", FIRST_ALLOCATION_ID),
    ],
  },
  status: {
    names: ["status"],
    write: (_, bind) => [bind({ kind: "status", writable: true }, "status", "atomic<u32>")],
  },
  scratch: {
    names: ["scratch", "scratch_slot"],
    write: ({ elements }, bind) => [
      bind({ kind: "scratch", writable: true }, "scratch", elements.scratchIsAtomic ? "atomic<u32>" : "u32"),
      "var<private> scratch_slot: u32;",
    ],
  },
  globalLocks: {
    names: ["global_locks"],
    write: (_, bind) => [bind({ kind: "locks", writable: true }, "global_locks", "atomic<u32>")],
  },
  sharedLocks: {
    names: ["shared_locks", "SHARED_LOCK_COUNT"],
    workgroupBytes: (scope) => 4 * sharedLockCount(scope),
    write: (scope) => [
      constant("SHARED_LOCK_COUNT", sharedLockCount(scope)),
      "var<workgroup> shared_locks: array<atomic<u32>, SHARED_LOCK_COUNT>;",
    ],
  },
  lockTimeout: { names: ["report_lock_timeout", "LOCK_PATIENCE"], write: declareLockTimeout },
  waitLimit: {
    names: ["WAIT_LIMIT"],
    write: ({ compilation }) => [constant("WAIT_LIMIT", compilation.options.waitLimit ?? DEFAULT_WAIT_LIMIT)],
  },
  progress: { names: ["block_progress"], workgroupBytes: 32 },
  strayAccess: { names: ["note_stray_access"] },
  runTimeZero: {
    names: ["run_time_zero"],
    write: ({ args }) => [`fn run_time_zero() -> u32 {\n  return ${args.read({ kind: "zero" })};\n}`],
  },
  fusedFma: {
    names: ["FMA_IS_FUSED"],
    write: ({ compilation }) => [`const FMA_IS_FUSED = ${compilation.target.fusedMultiplyAdd};`],
  },
  currentBlock: privateVariable("current_block", "vec3u"),
  currentThread: privateVariable("current_thread", "u32"),
  blockThreads: {
    names: ["BLOCK_THREADS"],
    write: ({ compilation }) => [constant("BLOCK_THREADS", compilation.threads)],
  },
  meetings: { names: ["meetings"] },
  fence: { names: ["fence_pending", "fence_offset", "fence_sink"], workgroupBytes: 16 },
  warpOffset: { names: ["warp_offset"] },
  lastBusyMeeting: { names: ["phase_last_busy"], workgroupBytes: 16 },
  vote: { names: ["last_vote_won", "last_vote_claimed", "last_vote"], workgroupBytes: 48 },
  subgroups: {
    names: [
      "Ballot",
      "Any",
      "Shuffle",
      "ShuffleDown",
      "ShuffleXor",
      "Add",
      "ExclusiveAdd",
      "And",
      "Or",
      "Xor",
      "Min",
      "Max",
    ]
      .map((operation) => `subgroup${operation}`)
      .concat("quadSwapX"),
  },
  halves: { names: ["vec2h", "halves_from_word", "halves_from_words"] },
  wideExtremes: { names: ["atomicStoreMin", "atomicStoreMax"] },
  matrixUnits: { names: ["subgroupMatrixLoad"] },
  exchange: {
    names: [
      "exchange_load",
      "exchange_store",
      "EXCHANGE_ROW_WORDS",
      "EXCHANGE_WORD_ROWS",
      "EXCHANGE_ROWS",
      "EXCHANGE_BANKS",
    ],
    write: declareExchange,
  },
  peer: { names: ["peer"], write: declarePeer },
};

function declareArray(array: MemoryArray, { compilation }: ModuleScope, bind: Bind): string[] {
  const { region, home, width, halves, writable } = array;
  const { name, allocation } = region;
  const element = elementTypeOf(array);
  switch (home) {
    case "uniform":
      return [bind({ kind: "allocation", allocation, writable, uniform: true }, name, `vec4u, ${array.bytes / 16}`)];
    case "storage": {
      const binding: Binding =
        region.kind === "table"
          ? { kind: "slab", index: region.buffer, writable }
          : { kind: "allocation", allocation, writable };
      return [bind(binding, name, element)];
    }
    case "private":
      return [`var<private> ${name}: array<u32, ${wordsOf(array) * compilation.threadsPerInvocation}>;`];
    case "workgroup":
      return [`var<workgroup> ${name}: array<${element}, ${Math.ceil(wordsOf(array) / (halves / 2 || width))}>;`];
    default:
      return [];
  }
}

export interface Declared {
  readonly declarations: readonly string[];
  readonly bindings: readonly Binding[];
  readonly workgroupBytes: number;
}

export function declareResources(scope: ModuleScope): Declared {
  const { arrays, system } = scope.resources;
  const bindings: Binding[] = [];
  const bind: Bind = (binding, name, element) => {
    const space = binding.uniform ? "uniform" : `storage, ${binding.writable ? "read_write" : "read"}`;
    return `@group(0) @binding(${bindings.push(binding) - 1}) var<${space}> ${name}: array<${element}>;`;
  };
  const used = Object.entries(systemDeclarations).flatMap(([name, declaration]) =>
    system.has(name as SystemResource) ? [declaration] : [],
  );
  const declarations = [
    ...arrays.flatMap((array) => declareArray(array, scope, bind)),
    ...used.flatMap(({ write }) => write?.(scope, bind) ?? []),
  ];
  for (const { names, write } of used) if (!write) scope.linker.linkMentioned(names.join(" "));
  const sizes = [
    ...arrays.map((array) => (array.home === "workgroup" ? alignUp(4 * wordsOf(array), 16) : 0)),
    ...used.map(({ workgroupBytes: bytes = 0 }) => (typeof bytes === "number" ? bytes : bytes(scope))),
  ];
  return { declarations, bindings, workgroupBytes: sizes.reduce((sum, bytes) => sum + bytes, 0) };
}
