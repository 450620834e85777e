/** Turns a policy into a launch shape. */
import { type Context, UsageError } from "../index.ts";
import { indexIn, type Partition, partOf } from "./partition.ts";
import { type Grid, gridOf } from "./places.ts";
import { type LevelChanges, levelsOf, nest, Policy, SCOPES, type Scope } from "./policy.ts";
import { extentsOf, MAX_INDEX, product, roundUp, type Shape } from "./shape.ts";

/** What a place offers. All but `devices` are for each device. */
export interface PlaceLimits {
  readonly devices: number;
  /** The automatic number of workgroups. */
  readonly workgroups: number;
  /** The automatic size of a workgroup. */
  readonly invocations: number;
  readonly maxInvocations: number;
  /** Caps the automatic number of workgroups that synchronise with each other. */
  readonly computeUnits: number;
  /** The most memory that a workgroup can share. */
  readonly workgroupBytes: number;
}

/** What a CUDA kernel demands of its launch. A runtime `Kernel` and the result of `loadKernel` both serve. */
export interface KernelNeeds {
  readonly maxBlockThreads: number;
  readonly requiredBlock?: readonly number[];
  readonly staticSharedBytes: number;
}

/** The smallest unit of hardware that holds all the threads under a level. */
export type Reach = "workgroup" | "device" | "system";

export interface MappedLevel {
  readonly width: number;
  /** The factors of `width`, from the outermost. */
  readonly scopes: readonly { readonly scope: Scope; readonly width: number }[];
  readonly synchronizable: boolean;
  readonly memory: number;
  /** What `sync` waits for, and where `storage` lives. */
  readonly reach: Reach;
}

export interface ThreadLocation {
  readonly device: number;
  readonly workgroup: number;
  readonly invocation: number;
  /** Which member of each level it belongs to. */
  readonly members: readonly number[];
}

type Widths = Record<Scope, number>;

/** A policy as a place will run it. */
export class Mapping {
  /** What it was interpreted from, to launch with. */
  readonly policy: Policy;
  readonly levels: readonly MappedLevel[];
  readonly devices: number;
  /** On each device. */
  readonly workgroups: number;
  /** In each workgroup. */
  readonly invocations: number;
  /** All the threads. */
  readonly size: number;
  readonly memory: Readonly<Record<Reach, number>>;
  /** Whether a `con` level is wider than a workgroup. */
  readonly cooperative: boolean;
  /** How the first axis of a shape is shared among the devices. */
  readonly partition: Partition;
  readonly #interpret: (policy: Policy) => Mapping;

  /** @internal */
  constructor(
    policy: Policy,
    levels: readonly MappedLevel[],
    widths: Widths,
    partition: Partition,
    interpret: (policy: Policy) => Mapping,
  ) {
    const memoryAt = (reach: Reach): number =>
      levels.reduce((bytes, level) => bytes + (level.reach === reach ? level.memory : 0), 0);
    this.policy = policy;
    this.#interpret = interpret;
    this.levels = levels;
    this.devices = widths.device;
    this.workgroups = widths.workgroup;
    this.invocations = widths.invocation;
    this.size = this.devices * this.workgroups * this.invocations;
    this.memory = { system: memoryAt("system"), device: memoryAt("device"), workgroup: memoryAt("workgroup") };
    this.cooperative = levels.some((level) => level.synchronizable && level.reach !== "workgroup");
    this.partition = partition;
  }

  /** The scope of the innermost level, or the innermost of them if it is spread over several. */
  get lastLevelScope(): Scope {
    const { scopes } = this.levels[this.levels.length - 1];
    return scopes[scopes.length - 1].scope;
  }

  /** A new mapping at the same place, with `inner`'s levels inside its own. Automatic choices are made afresh. */
  withInner(inner: Policy): Mapping {
    if (!(inner instanceof Policy)) throw new UsageError("a level is made by par(…) or con(…)");
    return this.#interpret(nest([...levelsOf(this.policy), ...levelsOf(inner)]));
  }

  /** A new mapping at the same place, with changes to one level. Level 0 is the outermost. */
  withLevel(level: number, changes: LevelChanges): Mapping {
    const levels = levelsOf(this.policy);
    if (!Number.isInteger(level) || !levels[level]) throw new UsageError(`${this.policy} has no level ${level}`);
    const stray = Object.keys(changes).find((name) => name === "inner" || !Object.hasOwn(levels[level], name));
    if (stray) throw new UsageError(`a level has a width, synchronizable, memory and scopes; not ${stray}`);
    return this.#interpret(nest(levels.map((each, index) => (index === level ? { ...each, ...changes } : each))));
  }

  /** Where the thread with this `th.rank()` runs. */
  locate(rank: number): ThreadLocation {
    if (!Number.isInteger(rank) || rank < 0 || rank >= this.size) {
      throw new UsageError(`there is no thread ${rank} among ${this.size}`);
    }
    return {
      device: Math.floor(rank / (this.workgroups * this.invocations)),
      workgroup: Math.floor(rank / this.invocations) % this.workgroups,
      invocation: rank % this.invocations,
      members: this.levels.map(({ width }, level) => Math.floor(rank / spanOf(this, level + 1)) % width),
    };
  }

  /** The row-major indices that `th.partition` gives to a thread, with one partition for each level or the default. */
  indicesOf(rank: number, shape: Shape, partitions: readonly Partition[] = defaultPartitions(this)): number[] {
    if (partitions.length !== this.levels.length) {
      throw new UsageError(`${this.levels.length} levels need as many partitions, not ${partitions.length}`);
    }
    const [rows, ...others] = extentsOf(shape);
    const rowLength = product(others);
    const { device, members } = this.locate(rank);
    const ownRows = partOf(this.partition, rows, device, this.devices);
    let count = ownRows.count * rowLength;
    const parts = partitions.map((partition, level) => {
      const width = widthOnDevice(this, level);
      const part = partOf(partition, count, members[level] % width, width);
      count = part.count;
      return part;
    });
    return Array.from({ length: count }, (_, position) => {
      const local = parts.reduceRight((index, part) => indexIn(part, index), position);
      return indexIn(ownRows, Math.floor(local / rowLength)) * rowLength + (local % rowLength);
    });
  }
}

/** The threads under one instance of a level; 1 beyond the innermost. */
export const spanOf = ({ levels }: Mapping, level: number): number =>
  product(levels.slice(level).map(({ width }) => width));

/** Only the outermost level can be spread over devices. */
export const widthOnDevice = ({ levels, devices }: Mapping, level: number): number =>
  levels[level].width / (level === 0 ? devices : 1);

const defaultPartitions = ({ levels }: Mapping): Partition[] =>
  levels.map((_, level) => (level < levels.length - 1 ? "blocked" : "cyclic"));

/** Levels that share a workgroup's memory start at multiples of this. */
export const MEMORY_ALIGNMENT = 16;
const AUTOMATIC_INVOCATIONS = 256;
const CUDA_BLOCK_THREADS = 1024;
const CUDA_SHARED_BYTES = 48 * 1024;
/** A compute unit hides the latency of memory by running this many at once. */
const WORKGROUPS_PER_UNIT = 8;

/** A CUDA kernel may exceed what the device runs natively, since the compiler makes up the difference. WGSL may not. */
export function limitsOf({ devices }: Grid, isCuda: boolean): PlaceLimits {
  const least = (limit: keyof Context["limits"]): number => Math.min(...devices.map(({ limits }) => limits[limit]));
  return {
    devices: devices.length,
    workgroups: least("computeUnits") * WORKGROUPS_PER_UNIT,
    invocations: Math.min(AUTOMATIC_INVOCATIONS, least("nativeBlockThreads")),
    maxInvocations: isCuda ? CUDA_BLOCK_THREADS : least("nativeBlockThreads"),
    computeUnits: least("computeUnits"),
    workgroupBytes: Math.max(isCuda ? CUDA_SHARED_BYTES : 0, least("nativeSharedBytes")),
  };
}

type Refusal = (reason: string) => never;

/** Levels that name no scope share those that lie between their neighbours': one each, and the outermost the rest. */
function assignScopes(levels: readonly Policy[], refuse: Refusal): Scope[][] {
  const assigned: Scope[][] = [];
  let free: Scope[] = [...SCOPES];
  levels.forEach(({ scopes }, level) => {
    let taken = [...scopes];
    const missing = scopes.find((scope) => !free.includes(scope));
    if (missing) {
      refuse(
        `level ${level} asks for the scope "${missing}", but lies inside a level that is already spread over ${assigned[level - 1].at(-1)}s`,
      );
    }
    if (scopes.length === 0) {
      const scoped = levels.findIndex((later, index) => index > level && later.scopes.length > 0);
      const bound = scoped < 0 ? SCOPES.length : SCOPES.indexOf(levels[scoped].scopes[0]);
      const open = free.filter((scope) => SCOPES.indexOf(scope) < bound);
      const rivals = (scoped < 0 ? levels.length : scoped) - level - 1;
      if (open.length <= rivals) {
        refuse(`no scope is left for level ${level}; each level needs one of ${SCOPES.join(", ")}, in that order`);
      }
      taken = open.slice(0, open.length - rivals);
    }
    free = free.slice(free.indexOf(taken[taken.length - 1]) + 1);
    assigned.push(taken);
  });
  return assigned;
}

function largestDivisor(value: number, bound: number): number {
  let divisor = Math.min(value, bound);
  while (value % divisor !== 0) divisor--;
  return divisor;
}

/** Factors a width that was asked for over a level's scopes. */
function spread(width: number, scopes: readonly Scope[], automatic: Widths, refuse: Refusal): Partial<Widths> {
  const [outermost, ...inner] = scopes;
  if (inner.length === 0) return { [outermost]: width };
  if (outermost === "workgroup") {
    const invocation = largestDivisor(width, automatic.invocation);
    return { workgroup: width / invocation, invocation };
  }
  const { device } = automatic;
  if (width % device !== 0) refuse(`a width of ${width} cannot be shared equally by ${device} devices`);
  return { device, ...spread(width / device, inner, automatic, refuse) };
}

/** Chooses the launch shape of `policy` at a place, for a CUDA `kernel` or, with none, for a WGSL body. */
export function interpret(policy: Policy, place: Context | Grid | PlaceLimits, kernel?: KernelNeeds): Mapping {
  if (!(policy instanceof Policy)) throw new UsageError("a policy is made by par(…) or con(…)");
  const refuse: Refusal = (reason) => {
    throw new UsageError(`${policy} cannot be mapped: ${reason}`);
  };
  const isLimits = typeof place === "object" && place !== null && "maxInvocations" in place;
  const limits = isLimits ? place : limitsOf(gridOf(place), kernel !== undefined);
  const maxInvocations = Math.min(limits.maxInvocations, kernel?.maxBlockThreads ?? MAX_INDEX);
  const required = kernel?.requiredBlock && product(kernel.requiredBlock);
  const levels = levelsOf(policy);
  const scopes = assignScopes(levels, refuse);
  const joinsWorkgroups = levels.some((level, index) => level.synchronizable && scopes[index][0] !== "invocation");
  const automatic: Widths = {
    device: limits.devices,
    workgroup: Math.min(limits.workgroups, joinsWorkgroups ? limits.computeUnits : MAX_INDEX),
    invocation: required ?? Math.min(limits.invocations, maxInvocations),
  };
  if (!Object.values(automatic).every((width) => Number.isInteger(width) && width > 0)) {
    refuse("the limits of the place must be positive integers");
  }

  const widths: Widths = { device: 1, workgroup: 1, invocation: 1 };
  levels.forEach(({ width }, level) => {
    if (width > 0) Object.assign(widths, spread(width, scopes[level], automatic, refuse));
    else for (const scope of scopes[level]) widths[scope] = automatic[scope];
  });
  if (widths.device > limits.devices) refuse(`it needs ${widths.device} devices, and the place has ${limits.devices}`);
  if (widths.invocation > maxInvocations) {
    refuse(
      `it needs ${widths.invocation} invocations in a workgroup, and the limit is ${maxInvocations}; narrow the level, or give it the scopes "workgroup" and "invocation"`,
    );
  }
  if (required && widths.invocation !== required) {
    refuse(`it has ${widths.invocation} invocations in a workgroup, and the kernel requires ${required}`);
  }

  const mapped = levels.map(({ synchronizable, memory }, level): MappedLevel => {
    const crosses = (scope: Scope): boolean => widths[scope] > 1 && scopes.slice(level).flat().includes(scope);
    return {
      width: product(scopes[level].map((scope) => widths[scope])),
      scopes: scopes[level].map((scope) => ({ scope, width: widths[scope] })),
      synchronizable,
      memory,
      reach: crosses("device") ? "system" : crosses("workgroup") ? "device" : "workgroup",
    };
  });
  const sharedBytes = mapped
    .filter(({ reach }) => reach === "workgroup")
    .reduce((bytes, { memory }) => bytes + roundUp(memory, MEMORY_ALIGNMENT), kernel?.staticSharedBytes ?? 0);
  if (sharedBytes > limits.workgroupBytes) {
    refuse(`a workgroup would share ${sharedBytes} bytes, and the limit is ${limits.workgroupBytes}`);
  }
  const partition = isLimits ? "blocked" : gridOf(place).partition;
  const mapping = new Mapping(policy, mapped, widths, partition, (changed) => interpret(changed, place, kernel));
  if (mapping.size > MAX_INDEX) refuse(`it has ${mapping.size} threads, and the limit is ${MAX_INDEX}`);
  return mapping;
}
