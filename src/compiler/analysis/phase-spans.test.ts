import { describe, expect, test } from "vitest";
import { type Setting, shaderOf } from "../test-kernels.ts";

/** The numbers that the kernel stores to `%b` in phases, and how many warp operations park there. */
function inPhases(body: string, setting?: Setting) {
  const stages = new Map<string, string>();
  shaderOf(body, setting, (name, ir) => stages.set(name, ir));
  const spans = [...(stages.get("choose-schedule") ?? "").matchAll(/beginPhases.*?(?:endPhases sequel|$)/gs)];
  return {
    stores: spans.map(([span]) => [...span.matchAll(/store array1:4\(\S+, (\d+)\)/g)].map(([, n]) => Number(n))),
    parks: (stages.get("phase-loop") ?? "").match(/write wait_mask/g)?.length ?? 0,
    votes: (stages.get("guard-barriers") ?? "").match(/voteResult/g)?.length ?? 0,
  };
}

const mark = (number: number) => `st.global.u32 [%b], ${number};`;
const poll = "ld.volatile.global.u32 %r0, [%a]; setp.eq.u32 %p0, %r0, 0;";
const wait = `L: ${mark(1)} ${poll} @%p0 bra L;`;
const signal = "st.volatile.global.u32 [%a], 1;";
const shuffle = "shfl.sync.bfly.b32 %r1, %r1, 1, 31, -1;";
const onlyIf = (bound: number, body: string) => `setp.ge.u32 %p1, %t, ${bound}; @%p1 bra SKIP; ${body} SKIP:`;

describe("a span", () => {
  test("holds a wait and no more", () => {
    expect(inPhases(`${signal} ${mark(0)} bar.sync 0; ${wait} ${mark(2)}`).stores).toEqual([[1]]);
  });

  test("goes on past a signal that a waiting thread may need, but not past a barrier", () => {
    expect(inPhases(`${wait} ${mark(2)} ${signal} bar.sync 0; ${mark(3)} ${signal}`).stores).toEqual([[1, 2]]);
  });

  test("lasts to the exit if some threads skip a barrier in it", () => {
    expect(inPhases(`${signal} ${onlyIf(32, `${wait} bar.sync 0;`)} ${mark(2)}`).stores).toEqual([[1, 2]]);
  });

  test("lasts for as long as lanes may be a shuffle apart, and needs no vote of the block", () => {
    const body = `${onlyIf(7, shuffle)} ${mark(1)} ${shuffle} bar.sync 0; ${mark(2)} ${shuffle}`;
    expect(inPhases(body)).toEqual({ stores: [[1]], parks: 2, votes: 0 });
  });

  test("has one vote in a round, though its block has padding", () => {
    expect(inPhases(`${wait} ${shuffle} ${signal}`, { variant: { block: [40, 1, 1] } }).votes).toBe(1);
  });
});

test("a block exits as one after a timeout, where a guard on what follows would be costly", () => {
  const rounds = "R: bar.sync 0; sub.u32 %n, %n, 1; setp.ne.u32 %p2, %n, 0; @%p2 bra R;";
  const { generalForms } = shaderOf(`${wait} ${signal} ${rounds}`);
  expect(generalForms.map(({ form }) => form)).toEqual(["phase-loop"]);
});

describe("warp operations in a span", () => {
  const asWarp = onlyIf(32, `L: ${poll} vote.sync.any.pred %p0, %p0, -1; @%p0 bra L; ${shuffle} ${signal}`);

  test("do not park where a warp waits as one", () => {
    expect(inPhases(asWarp).parks).toBe(0);
  });

  test("all park without subgroups", () => {
    expect(inPhases(asWarp, { target: { warpSubgroups: false } }).parks).toBe(2);
  });

  test("park until the first has gathered lanes that waited apart", () => {
    expect(inPhases(`${wait} ${shuffle} ${shuffle} ${shuffle} ${signal}`).parks).toBe(1);
  });
});

test("an assertion between barriers needs no phases", () => {
  const body = `L: bar.sync 0;
    ${onlyIf(1, `ld.shared.u32 %r0, [tile]; setp.eq.u32 %p0, %r0, 0; @%p0 trap; ${mark(1)}`)}
    bar.sync 0; sub.u32 %n, %n, 1; setp.ne.u32 %p2, %n, 0; @%p2 bra L;`;
  expect(inPhases(body).stores).toEqual([]);
});
