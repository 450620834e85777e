/** The kinds of goal that lessons have. They look at what a run did, never at the code, so any sound answer passes. */
import type { ProfileCounts } from "warploom/emulator";
import { decodeElements, type ElementType } from "warploom/launch";
import { formatCount, plural } from "../../ui/format.ts";
import { streamsOf } from "../run/outcome.ts";
import type { Goal } from "./lesson.ts";

/** Some allocation ends up holding exactly these values. */
export function holds(text: string, type: ElementType, expected: () => readonly number[]): Goal {
  return {
    text,
    judge({ allocations = [] }) {
      const wanted = expected();
      const arrays = allocations.flatMap(({ data }) => (data ? [decodeElements(type, data)] : []));
      const candidates = arrays.filter(({ length }) => length === wanted.length);
      if (candidates.length === 0) return `no allocation has ${formatCount(wanted.length)} elements`;
      const wrong = Math.min(...candidates.map((array) => wanted.filter((value, at) => array[at] !== value).length));
      return (
        wrong === 0 || `${formatCount(wrong)} of ${formatCount(wanted.length)} ${wrong === 1 ? "is" : "are"} wrong`
      );
    },
  };
}

export const prints = (text: string, expected: string): Goal => ({
  text,
  judge: ({ printed }) => printed.includes(expected) || `it should print "${expected}"`,
});

function profiled(text: string, judge: (total: ProfileCounts) => true | string): Goal {
  return {
    text,
    judge: ({ profiler }) => (profiler?.total.warpInstructions ? judge(profiler.total) : "no kernel ran"),
  };
}

export const coalesces = profiled(
  "Global memory is fully coalesced",
  ({ sectors, idealSectors }) => sectors <= idealSectors || `${Math.floor((100 * idealSectors) / sectors)}% is`,
);

export const avoidsBankConflicts = profiled(
  "Shared memory has no bank conflicts",
  ({ sharedRequests, bankConflicts }) =>
    sharedRequests === 0 ? "it is not used" : bankConflicts === 0 || `it has ${formatCount(bankConflicts)}`,
);

export const keepsLanesBusy = profiled(
  "Warps keep at least 30 lanes busy",
  ({ threadInstructions, warpInstructions }) => {
    const lanes = threadInstructions / warpInstructions;
    return lanes >= 30 || `${lanes.toFixed(1)} on average`;
  },
);

export const pipelinesTwoStreams: Goal = {
  text: "Two streams each copy in, launch and copy back",
  judge(evidence) {
    const events = evidence.trace?.traceEvents ?? [];
    const whole = streamsOf(evidence).filter((stream) => {
      const kinds = events.filter(({ tid }) => tid === stream).map(({ cat }) => cat);
      return /write.*launch.*read/.test(kinds.join());
    });
    return whole.length >= 2 || `${plural(whole.length, "stream does", "streams do")}`;
  },
};
