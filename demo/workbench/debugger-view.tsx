import { useSignal } from "@preact/signals";
import { ArrowDownToDot, ArrowUpFromDot, Play, RedoDot } from "lucide-preact";
import type { VNode } from "preact";
import type { RegisterValue, Stop, Thread } from "warploom/emulator";
import { decodeElements, type ElementType } from "warploom/launch";
import { Button, Segmented, Select } from "../ui/controls.tsx";
import { Empty } from "../ui/feedback.tsx";
import { range } from "../ui/format.ts";
import { scalarTypes } from "./buffers-form.tsx";
import { resume } from "./debugging.ts";
import { cursor, displayName } from "./session.ts";
import { formatValue, ValueTable } from "./values.tsx";

const MOST_REGISTERS = 96;
const formats = ["As declared", "Signed", "Float", "Hex"] as const;

function formatRegister({ type, bits, value }: RegisterValue, format: (typeof formats)[number]): string {
  if (typeof value === "boolean") return value ? "T" : "F";
  const width = Number(/\d+/.exec(type)?.[0]);
  if (format === "Signed") return String(BigInt.asIntN(width, bits));
  if (format === "Float" && (width === 32 || width === 64)) {
    const bytes = new Uint8Array(BigUint64Array.of(bits).buffer);
    return formatValue(decodeElements(`f${width}`, bytes)[0], width === 32);
  }
  // Most plain 64-bit values are addresses.
  if (format === "Hex" || (type === "b64" && bits >> 32n)) return `0x${bits.toString(16)}`;
  return formatValue(value, type === "f32");
}

/** A column for each lane. The instruction's own registers come first, and those that are still zero are left out. */
function Registers({ stop }: { readonly stop: Stop }): VNode {
  const format = useSignal<(typeof formats)[number]>("As declared");
  const chosen = useSignal<{ stop: Stop; warp: number } | undefined>(undefined);
  const warp = chosen.value?.stop === stop ? chosen.value.warp : stop.thread.warp;
  const [x, y, z] = stop.launch.block;
  const lanes = stop.lanes(warp);
  const isActive = ({ lane, state }: Thread): boolean =>
    warp === stop.thread.warp ? ((stop.active >>> lane) & 1) === 1 : state === "ready";
  const banks = lanes.map((thread) => new Map(thread.registers().map((register) => [register.name, register])));
  const used = new Set(stop.place.text.match(/[%\w$]+/g));
  const names = [...(banks[lanes.findIndex(isActive)] ?? banks[0]).keys()]
    .filter((name) => used.has(name) || banks.some((bank) => bank.get(name)?.bits))
    .sort((a, b) => Number(used.has(b)) - Number(used.has(a)))
    .slice(0, MOST_REGISTERS);
  return (
    <div class="scroller">
      <table class="numbers lanes" aria-label="Registers">
        <thead>
          <tr>
            <th>Lane</th>
            {lanes.map((thread) => (
              <th
                key={thread.lane}
                data-active={isActive(thread)}
                title={`Thread (${thread.id.thread}): ${thread.state}`}
              >
                {thread.lane}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {names.map((name) => (
            <tr key={name} class={used.has(name) ? "used" : undefined}>
              <th scope="row">{name}</th>
              {lanes.map((thread, lane) => {
                const register = banks[lane].get(name);
                return (
                  <td key={thread.lane} data-active={isActive(thread)}>
                    {register && formatRegister(register, format.value)}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      <div class="row pager">
        <Select
          label="Warp"
          options={range(Math.ceil((x * y * z) / 32)).map((index) => `Warp ${index}`)}
          value={`Warp ${warp}`}
          onChange={(_, index) => {
            chosen.value = { stop, warp: index };
          }}
        />
        <Select
          label="Register format"
          options={formats}
          value={format.value}
          onChange={(value) => {
            format.value = value;
          }}
        />
      </div>
    </div>
  );
}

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
        <Button icon={ArrowUpFromDot} label="Leave the call" iconOnly onClick={() => resume("out")} />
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
        <span class="threads" role="img" aria-label={`${active.toString(2).replaceAll("0", "").length} lanes active`}>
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
