/** Warp operations among the lanes of a mask. */
import { integer, keep, keepPredicate, predicate } from "./expressions.ts";
import { Level, type Scope, type Writer } from "./writer.ts";

export const FULL_MASK = "0xffffffff";

export const ballot = (w: Writer, vote: string, mask: string): string =>
  w.compute(32, "vote.sync.ballot.b32", vote, mask);

function shuffle(w: Writer, mask: string): void {
  const { random } = w;
  const mode = random.oneOf("up down bfly idx");
  const segment = (32 - random.pick([32, 32, 16, 4])) << 8;
  const clamp = segment | (mode === "up" ? 0 : 31);
  const offset = random.chance(0.6) ? random.below(32) : w.compute(32, "and.b32", integer(w, 32), 31);
  const send = (value: string): string => w.compute(32, `shfl.sync.${mode}.b32`, value, offset, clamp, mask);
  const received = send(integer(w, 32));
  if (mask === FULL_MASK && w.threads % 32 === 0 && !w.features.exits) {
    keep(w, 32, received);
    return;
  }

  // What comes from a lane that takes no part is undefined, so the source lane is worked out and looked up.
  const present = ballot(w, w.compute("pred", "setp.lt.u32", "%lane", 32), mask);
  const first = w.compute(32, "and.b32", "%lane", segment >> 8);
  const last = w.compute(32, "or.b32", first, 31 & ~(segment >> 8));
  const wanted =
    mode === "idx"
      ? w.compute(32, "or.b32", first, w.compute(32, "and.b32", offset, 31 & ~(segment >> 8)))
      : w.compute(32, { up: "sub.s32", down: "add.s32" }[mode] ?? "xor.b32", "%lane", offset);
  const inRange =
    mode === "up" ? w.compute("pred", "setp.ge.s32", wanted, first) : w.compute("pred", "setp.le.s32", wanted, last);
  const source = w.compute(32, "selp.b32", wanted, "%lane", inRange);
  const isPresent = w.compute("pred", "setp.ne.u32", w.compute(32, "bfe.u32", present, source, 1), 0);
  keep(w, 32, w.compute(32, "selp.b32", received, 0, isPresent));
}

export function warpOperation(w: Writer, scope: Scope, mask: string): void {
  const { random } = w;
  const vote = (): string => predicate(w, Level.thread);
  const reduction = random.oneOf("add.s32 min.u32 max.s32 xor.b32");
  random.choose(
    [5, () => shuffle(w, mask)],
    [2, () => keep(w, 32, ballot(w, vote(), mask))],
    [scope.level >= Level.warp && 2, () => w.emit(`add.u32 %w, %w, ${ballot(w, vote(), mask)};`)],
    [2, () => keepPredicate(w, w.compute("pred", `vote.sync.${random.oneOf("all any uni")}.pred`, vote(), mask))],
    [1, () => keep(w, 32, w.compute(32, "match.any.sync.b32", w.compute(32, "and.b32", integer(w, 32), 3), mask))],
    [1, () => keep(w, 32, w.compute(32, `redux.sync.${reduction}`, integer(w, 32), mask))],
    [1, () => w.emit(`bar.warp.sync ${mask};`)],
  );
}
