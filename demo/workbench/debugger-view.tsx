import { useSignal } from "@preact/signals";
import { ArrowDownToDot, ArrowUpFromDot, Play, RedoDot } from "lucide-preact";
import type { VNode } from "preact";
import type { Stop, Thread } from "warploom/emulator";
import { decodeElements, type ElementType } from "warploom/launch";
import { Button, Segmented, Select } from "../ui/controls.tsx";
import { Empty } from "../ui/feedback.tsx";
import { range } from "../ui/format.ts";
import { scalarTypes } from "./buffers-form.tsx";
import { resume } from "./debugging.ts";
import { Registers } from "./registers.tsx";
import { cursor, displayName } from "./session.ts";
import { ValueTable } from "./values.tsx";

function SharedMemory({ thread }: { readonly thread: Thread }): VNode {
  const chosen = useSignal({ index: 0, type: "i32" as ElementType });
  const variables = thread.variables().filter(({ space }) => space === "shared");
  if (variables.length === 0) return <Empty>This kernel has no shared memory.</Empty>;
  const { type, index } = chosen.value;
  const { name, address, size } = variables[index] ?? variables[0];
  const choose = (change: Partial<typeof chosen.value>): void => {
    chosen.value = { ...chosen.value, ...change };
  };
  return (
    <>
      <div class="row tools">
        <Select
          label="Variable"
          options={variables.map((each) => each.name)}
          value={name}
          onChange={(_, index) => choose({ index })}
        />
        <Select label="Element type" options={scalarTypes} value={type} onChange={(type) => choose({ type })} />
      </div>
      <ValueTable label="Shared memory" values={decodeElements(type, thread.read("shared", address, size))} />
    </>
  );
}

function Calls({ thread }: { readonly thread: Thread }): VNode {
  return (
    <ol class="entries scroller" aria-label="Calls">
      {thread.backtrace().map(({ place }, depth) => (
        <li key={depth}>
          <button
            type="button"
            onClick={() => {
              cursor.value = { pane: "PTX", line: place.ptxLine };
            }}
          >
            PTX {place.ptxLine}
          </button>
          <pre>{`${displayName(place.function)}: ${place.text}`}</pre>
        </li>
      ))}
    </ol>
  );
}

export function DebuggerView({ stop }: { readonly stop: Stop }): VNode {
  const part = useSignal<"Registers" | "Shared" | "Calls">("Registers");
  const { thread, place, reason, report, active } = stop;
  return (
    <>
      <div class="row tools">
        <Button icon={Play} label="Continue" hint="F8" onClick={() => resume("continue")} />
        <Button icon={RedoDot} label="Next line" hint="F10" onClick={() => resume("over")} />
        <Button icon={ArrowDownToDot} label="Next instruction" hint="Shift+F10" onClick={() => resume("instruction")} />
        {thread.backtrace().length > 1 && (
          <Button icon={ArrowUpFromDot} label="Step out" onClick={() => resume("out")} />
        )}
        <small />
        <Segmented
          label="Look at"
          options={["Registers", "Shared", "Calls"]}
          value={part.value}
          onChange={(chosen) => {
            part.value = chosen;
          }}
        />
      </div>
      <p class="row whereabouts" role="status">
        <span
          class="threads"
          role="img"
          aria-label={`${active.toString(2).replaceAll("0", "").length} of 32 lanes active`}
        >
          {range(32).map((lane) => (
            <i key={lane} data-active={((active >>> lane) & 1) === 1} />
          ))}
        </span>
        <code>{place.text}</code>
        <small>
          {report?.message ?? reason} · block ({thread.id.block.join(", ")}), warp {thread.warp}
        </small>
      </p>
      {part.value === "Registers" && <Registers stop={stop} />}
      {part.value === "Shared" && <SharedMemory thread={thread} />}
      {part.value === "Calls" && <Calls thread={thread} />}
    </>
  );
}
