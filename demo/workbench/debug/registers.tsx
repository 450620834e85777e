import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { RegisterValue, Stop, Thread } from "warploom/emulator";
import { decodeElements } from "warploom/launch";
import { Select } from "../../ui/controls.tsx";
import { formatValue } from "../views/values.tsx";
import { LaneTable } from "./lane-table.tsx";

const MOST_REGISTERS = 96;
const formats = ["As declared", "Signed", "Float", "Hex"] as const;

function formatRegister({ type, bits, value }: RegisterValue, format: (typeof formats)[number]): string {
  if (typeof value === "boolean") return value ? "T" : "F";
  const width = Number(/\d+/.exec(type)?.[0]);
  if (format === "Hex") return `0x${bits.toString(16)}`;
  if (format === "Signed") return String(BigInt.asIntN(width, bits));
  if (format === "Float" && (width === 32 || width === 64)) {
    const bytes = new Uint8Array(BigUint64Array.of(bits).buffer);
    return formatValue(decodeElements(`f${width}`, bytes)[0], width === 32);
  }
  // So large an integer is most likely an address.
  return typeof value === "bigint" && bits >= 2n ** 32n && bits < 2n ** 63n
    ? `0x${bits.toString(16)}`
    : formatValue(value, type === "f32");
}

/** The instruction's own registers come first, and those that are still zero are left out. */
export function Registers({ stop, thread }: { readonly stop: Stop; readonly thread: Thread }): VNode {
  const format = useSignal<(typeof formats)[number]>("As declared");
  const isInSameFunction = (lane: Thread): boolean => lane.place?.function === thread.place?.function;
  const banks = stop
    .lanes(thread.warp)
    .map(
      (lane) => new Map(isInSameFunction(lane) ? lane.registers().map((register) => [register.name, register]) : []),
    );
  const used = new Set(thread.place?.text.match(/[%\w$]+/g));
  const rows = [...banks[thread.lane].keys()]
    .filter((name) => used.has(name) || banks.some((bank) => bank.get(name)?.bits))
    .sort((a, b) => Number(used.has(b)) - Number(used.has(a)))
    .slice(0, MOST_REGISTERS)
    .map((name) => ({
      name,
      isMarked: used.has(name),
      texts: banks.map((bank) => bank.get(name)).map((held) => held && formatRegister(held, format.value)),
    }));
  return (
    <div class="scroller">
      <LaneTable label="Registers" {...{ stop, thread, rows }} />
      <div class="row pager">
        <Select
          label="Register format"
          options={formats}
          value={format.value}
          onChange={(value) => {
            format.value = value;
          }}
        />
        <code>{thread.place?.text}</code>
      </div>
    </div>
  );
}
