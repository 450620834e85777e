import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { StopReason } from "warploom/emulator";
import { Select } from "../../ui/controls.tsx";
import { goTo } from "./go-to.ts";
import { isBeside } from "./lane-table.tsx";
import { type Focus, focusOn, frames } from "./session.ts";

const reasons: Record<StopReason, string> = {
  entry: "At the start of",
  breakpoint: "At a breakpoint in",
  watchpoint: "At a watchpoint in",
  step: "In",
  pause: "Paused in",
  report: "A checker stopped",
  fault: "A fault stopped",
};

/** Without the axes that the launch does not use. */
const formatIndex = (index: readonly number[], sizes: readonly number[]): string =>
  index
    .slice(
      0,
      Math.max(
        0,
        sizes.findLastIndex((size) => size > 1),
      ) + 1,
    )
    .join(", ");

/** Fields that say which block and thread are in focus, and go to any other. */
function ThreadForm({ focus }: { readonly focus: Focus }): VNode {
  const form = useRef<HTMLFormElement>(null);
  const refusal = useSignal<string | undefined>(undefined);
  const { grid, block } = focus.stop.launch;
  const fields = [
    { label: "Block", index: focus.thread.id.block, sizes: grid },
    { label: "Thread", index: focus.thread.id.thread, sizes: block },
  ];
  const inputs = (): HTMLInputElement[] => [...(form.current?.querySelectorAll("input") ?? [])];
  useLayoutEffect(() => {
    for (const [at, input] of inputs().entries()) input.value = formatIndex(fields[at].index, fields[at].sizes);
    refusal.value = undefined;
  }, [focus]);
  const submit = (event: Event): void => {
    event.preventDefault();
    const [toBlock, toThread] = inputs().map(({ value }) =>
      value
        .split(/[\s,()]+/)
        .filter(Boolean)
        .map(Number),
    );
    refusal.value = goTo(focus, toBlock, toThread);
  };
  return (
    <form class="row thread-form" ref={form} onSubmit={submit}>
      {fields.map(({ label, sizes }) => (
        <label class="row" key={label}>
          {label}
          <input type="text" aria-label={label} required spellcheck={false} />
          <small>of {formatIndex(sizes, sizes).replaceAll(", ", "×")}</small>
        </label>
      ))}
      <button type="submit" class="button" title="Run until that thread is at this line">
        Go
      </button>
      {refusal.value && (
        <small class="bad" role="alert">
          {refusal.value}
        </small>
      )}
    </form>
  );
}

/** Why the launch has stopped, and which thread of it is on show. */
export function Whereabouts({ focus }: { readonly focus: Focus }): VNode {
  const { stop, thread, frameIndex } = focus;
  const lanes = stop.lanes(thread.warp).map((lane) => isBeside(stop, thread, lane));
  const calls = frames.value.map((call, depth) => `${depth + 1}. ${call.function}`);
  const trouble = stop.report?.message ?? stop.conditionError;
  return (
    <div class="whereabouts">
      <div class="row" role="status">
        <span class="threads" role="img" aria-label={`${lanes.filter(Boolean).length} of ${lanes.length} lanes active`}>
          {lanes.map((isActive, lane) => (
            <i key={lane} data-active={isActive} aria-current={lane === thread.lane} />
          ))}
        </span>
        <span>
          {frames.value.length > 0 ? reasons[stop.reason] : "This thread has exited"}{" "}
          {calls.length > 1 ? (
            <Select
              label="Call"
              options={calls}
              value={calls[frameIndex]}
              onChange={(_, index) => focusOn(stop, thread, index)}
            />
          ) : (
            <code>{frames.value[0]?.function}</code>
          )}
        </span>
        <small>
          launch {stop.launchNumber}, warp {thread.warp}, lane {thread.lane}
        </small>
      </div>
      {trouble && <p class="bad">{trouble}</p>}
      <ThreadForm focus={focus} />
    </div>
  );
}
