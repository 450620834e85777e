import { UsageError } from "../index.ts";

/** What the members of a level are spread over, from the outermost. */
export const SCOPES = ["device", "workgroup", "invocation"] as const;
export type Scope = (typeof SCOPES)[number];

/** Scratch memory that the members of a level share. */
export interface LevelMemory {
  readonly bytes: number;
}

/** A width (0 or absent lets the device choose), a scope, `mem(bytes)`, or the next level inwards. */
export type PolicyArgument = number | Scope | LevelMemory | Policy;

/** How work is structured: one level, and the levels inside it. Made by `par` and `con`. */
export class Policy {
  readonly synchronizable: boolean;
  /** 0 is automatic. */
  readonly width: number;
  readonly memory: number;
  /** Empty is automatic. */
  readonly scopes: readonly Scope[];
  readonly inner: Policy | undefined;

  /** @internal */
  constructor(synchronizable: boolean, given: readonly PolicyArgument[]) {
    const widths = given.filter((argument) => typeof argument === "number");
    const inner = given.filter((argument) => argument instanceof Policy);
    const memories = given.filter(isMemory);
    this.synchronizable = synchronizable;
    this.width = widths[0] ?? 0;
    this.memory = memories[0]?.bytes ?? 0;
    this.scopes = SCOPES.filter((scope) => given.includes(scope));
    this.inner = inner[0];

    const known: readonly unknown[] = [...widths, ...inner, ...memories, ...SCOPES];
    const strays = given.filter((argument) => !known.includes(argument));
    if (strays.length > 0) {
      throw new UsageError(
        `a level takes a width, mem(bytes), an inner level and the scopes ${SCOPES.join(", ")}; not ${JSON.stringify(strays[0])}`,
      );
    }
    if (Math.max(widths.length, inner.length, memories.length) > 1) {
      throw new UsageError("a level takes at most one width, one mem(bytes) and one inner level");
    }
    checkCount(this.width, "a level's width");
    checkCount(this.memory, "a level's memory");
    if (levelsOf(this).length > SCOPES.length) throw new UsageError(`${this} has more than three levels`);
  }

  toString(): string {
    const scopes = this.scopes.map((scope) => `"${scope}"`);
    const parts = [this.width, ...scopes, this.memory && `mem(${this.memory})`, this.inner];
    return `${this.synchronizable ? "con" : "par"}(${parts.filter(Boolean).join(", ")})`;
  }
}

const isMemory = (argument: PolicyArgument): argument is LevelMemory =>
  typeof argument === "object" && argument !== null && "bytes" in argument;

function checkCount(count: number, what: string): void {
  if (!Number.isSafeInteger(count) || count < 0) throw new UsageError(`${what} must be a whole number, not ${count}`);
}

export const levelsOf = (policy: Policy): Policy[] => [policy, ...(policy.inner ? levelsOf(policy.inner) : [])];

/** What can be changed in one level. */
export interface LevelChanges {
  /** 0 is automatic. */
  readonly width?: number;
  readonly synchronizable?: boolean;
  /** In bytes. */
  readonly memory?: number;
  /** Empty is automatic. */
  readonly scopes?: readonly Scope[];
}

/** Nests levels, given from the outermost. */
export function nest([level, ...inner]: readonly LevelChanges[]): Policy {
  const { width = 0, synchronizable = false, memory = 0, scopes = [] } = level;
  return new Policy(synchronizable, [width, mem(memory), ...scopes, ...(inner.length > 0 ? [nest(inner)] : [])]);
}

/** A level whose members are independent. */
export const par = (...given: PolicyArgument[]): Policy => new Policy(false, given);

/** A level whose members run concurrently, and so may `sync`. */
export const con = (...given: PolicyArgument[]): Policy => new Policy(true, given);

/** Gives a level scratch memory, which a body finds with `th.storage`. */
export const mem = (bytes: number): LevelMemory => ({ bytes });
