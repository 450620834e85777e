import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Stop, Thread } from "warploom/emulator";
import { focusOn } from "./session.ts";

export interface LaneRow {
  readonly name: string;
  /** By lane. One that has exited, or is out of the name's scope, has none. */
  readonly texts: readonly (string | undefined)[];
  readonly isMarked?: boolean;
}

interface LaneTableProps {
  readonly label: string;
  readonly stop: Stop;
  readonly thread: Thread;
  readonly rows: readonly LaneRow[];
}

/** Whether a lane of the thread's warp is at the same instruction as the thread. */
export function isBeside(stop: Stop, thread: Thread, lane: Thread): boolean {
  const hasStopped = ({ warp, lane }: Thread): boolean =>
    warp === stop.thread.warp && ((stop.active >>> lane) & 1) === 1;
  return hasStopped(thread) ? hasStopped(lane) : lane.state !== "exited" && lane.place === thread.place;
}

/** A column for each lane of a thread's warp. */
export function LaneTable({ label, stop, thread, rows }: LaneTableProps): VNode {
  const head = useRef<HTMLTableRowElement>(null);
  // A value that all lanes share stays in sight, beside the names, as the lanes scroll.
  useLayoutEffect(() => {
    head.current?.closest("table")?.style.setProperty("--names", `${head.current.cells[0].offsetWidth}px`);
  });
  useLayoutEffect(() => {
    const column = head.current?.cells[thread.lane + 1];
    const scroller = column?.closest(".scroller");
    if (!head.current || !column || !scroller) return;
    const left = column.offsetLeft - scroller.scrollLeft;
    const isHidden = left < head.current.cells[0].offsetWidth || left + column.offsetWidth > scroller.clientWidth;
    if (isHidden) scroller.scrollLeft = column.offsetLeft - scroller.clientWidth / 2;
  }, [thread.lane]);
  const lanes = stop.lanes(thread.warp);
  const looks = lanes.map((lane) => ({
    "data-active": isBeside(stop, thread, lane),
    "aria-current": lane.lane === thread.lane,
  }));
  return (
    <table class="numbers lanes" aria-label={label}>
      <thead>
        <tr ref={head}>
          <th>Lane</th>
          {lanes.map((lane, index) => (
            <th key={index} scope="col" {...looks[index]}>
              <button
                type="button"
                title={`Thread (${lane.id.thread.join(", ")}): ${lane.state}`}
                onClick={() => focusOn(stop, lane)}
              >
                {index}
              </button>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, texts, isMarked }) => (
          <tr key={name} class={isMarked ? "used" : undefined}>
            <th scope="row">{name}</th>
            {texts.every((text) => text === texts[0]) ? (
              <td class="uniform" colSpan={lanes.length}>
                <span>
                  {texts[0]} {texts.length > 1 && <small>in every lane</small>}
                </span>
              </td>
            ) : (
              texts.map((text, index) => (
                <td key={index} {...looks[index]}>
                  {text ?? "·"}
                </td>
              ))
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
