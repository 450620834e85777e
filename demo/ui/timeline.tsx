import "../styles/timeline.css";
import { Download } from "lucide-preact";
import type { VNode } from "preact";
import type { Trace } from "warploom";
import { Button } from "./controls.tsx";
import { download } from "./files.ts";
import { formatTime, plural } from "./format.ts";

const MOST_SPANS = 600;
const MOST_NAMES = 12;

interface TimelineProps {
  readonly trace: Trace;
  /** Leaves out what ended before this time, on the clock of `performance.now()`. */
  readonly since?: number;
  readonly nameOf?: (label: string) => string;
}

/** Each name once, in order of appearance, with its count and its total time. */
function summarise(spans: readonly { readonly name: string; readonly ms: number }[]): string[] {
  const names = [...new Set(spans.map(({ name }) => name))];
  const entries = names.slice(0, MOST_NAMES).map((name) => {
    const own = spans.filter((span) => span.name === name);
    const ms = own.reduce((sum, span) => sum + span.ms, 0);
    return `${name}${own.length > 1 ? ` ×${own.length}` : ""}: ${formatTime(ms)}`;
  });
  return names.length > MOST_NAMES ? [...entries, `and ${names.length - MOST_NAMES} more`] : entries;
}

/** A queue's trace: a row for each stream, and one for the batches that carried their commands. */
export function Timeline({ trace, since = 0, nameOf = (label) => label }: TimelineProps): VNode {
  const spans = trace.traceEvents
    .filter(({ ph, name, ts = 0 }) => ph === "X" && name !== "finish" && name !== "marker" && ts >= 1000 * since)
    .map(({ name, tid, cat, ts = 0, dur = 0 }) => ({ name: nameOf(name), tid, cat, from: ts / 1000, ms: dur / 1000 }))
    .filter(({ cat }) => cat !== "nothing")
    .sort((a, b) => a.from - b.from);
  const shown = spans.slice(0, MOST_SPANS);
  const start = shown[0]?.from ?? 0;
  const total = Math.max(0.001, ...shown.map(({ from, ms }) => from + ms - start));
  const tracks = trace.traceEvents.filter(({ ph, tid }) => ph === "M" && shown.some((span) => span.tid === tid));
  const batches = spans.filter(({ cat }) => cat === "batch").length;
  return (
    <figure class="timeline" aria-label="Timeline">
      {tracks.map(({ tid, args }) => (
        <div class="track" key={tid}>
          <span>{args.name}</span>
          <ol aria-label={String(args.name)}>
            {shown
              .filter((span) => span.tid === tid)
              .map(({ name, cat, from, ms }, index) => (
                <li
                  key={index}
                  data-kind={cat}
                  title={`${name}: ${formatTime(ms)}`}
                  style={{ left: `${(100 * (from - start)) / total}%`, width: `${(100 * ms) / total}%` }}
                >
                  <span>{name}</span>
                </li>
              ))}
          </ol>
          <p class="key">
            {summarise(shown.filter((span) => span.tid === tid)).map((text) => (
              <span key={text}>{text}</span>
            ))}
          </p>
        </div>
      ))}
      <div class="track axis">
        <span />
        <div>
          {[0, 0.5, 1].map((part) => (
            <span key={part}>{part === 0 ? "0" : formatTime(part * total)}</span>
          ))}
        </div>
      </div>
      <figcaption>
        {plural(spans.length - batches, "command")} in {batches} {batches === 1 ? "batch" : "batches"}
        {spans.length > MOST_SPANS && `; the first ${MOST_SPANS} are drawn`}
        <Button icon={Download} label="Perfetto trace" onClick={() => download("trace.json", JSON.stringify(trace))} />
      </figcaption>
    </figure>
  );
}
