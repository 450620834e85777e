import type { VNode } from "preact";
import type { SourceValue } from "warploom/emulator";
import { placeOf } from "../problems.ts";
import { project } from "../project/state.ts";
import { type LaneRow, LaneTable } from "./lane-table.tsx";
import { attempt, type Focus, frame, watches } from "./session.ts";
import { WatchField } from "./watch-field.tsx";

/** Thirty-two of these must fit side by side. */
const briefly = (value: SourceValue): string => (value.unavailable ? "–" : value.text.replace(/^0x\w+ <(.*)>$/, "$1"));

/** The variables of the call in focus, in each lane of its warp. */
export function Lanes({ stop, thread, frameIndex }: Focus): VNode {
  const axes = ["x", "y", "z"].filter((_, axis) => axis === 0 || stop.launch.block[axis] > 1);
  const variables = [...(frame.value?.locals() ?? []), ...(frame.value?.parameters() ?? [])];
  const isOwn = ({ memory, type }: SourceValue): boolean => memory?.space !== "shared" && !type.endsWith("]");
  const names = [
    ...axes.map((axis) => `threadIdx.${axis}`),
    ...watches.value,
    ...variables.filter(isOwn).map(({ name }) => name),
  ];
  const rows = [...new Set(names)].map((name): LaneRow => {
    const values = attempt(() => stop.evaluateLanes(name, thread, frameIndex));
    const texts = typeof values === "string" ? [values] : values.map((value) => value && briefly(value));
    return { name, texts, isMarked: watches.value.includes(name) };
  });
  const lines = stop.lanes(thread.warp).map(({ place }) => (place ? `${placeOf(project.peek(), place).line}` : "done"));
  return (
    <>
      <div class="scroller">
        <LaneTable label="Lanes" {...{ stop, thread }} rows={[{ name: "at line", texts: lines }, ...rows]} />
      </div>
      <WatchField />
    </>
  );
}
