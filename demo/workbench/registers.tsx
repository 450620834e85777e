import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { RegisterValue, Stop, Thread } from "warploom/emulator";
import { decodeElements } from "warploom/launch";
import { Select } from "../ui/controls.tsx";
import { range } from "../ui/format.ts";
import { describeAddress } from "./runner.ts";
import { formatValue } from "./values.tsx";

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
  return (type !== "f64" && describeAddress(bits)) || formatValue(value, type === "f32");
}

/** A column for each lane. The instruction's own registers come first, and those that are still zero are left out. */
export function Registers({ stop }: { readonly stop: Stop }): VNode {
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

  const cellsOf = (name: string): VNode | VNode[] => {
    const texts = banks.map((bank) => bank.get(name)).map((held) => (held ? formatRegister(held, format.value) : ""));
    if (texts.every((text) => text === texts[0])) {
      return (
        <td class="uniform" colSpan={lanes.length}>
          {texts[0]} <small>in every lane</small>
        </td>
      );
    }
    return lanes.map((thread) => (
      <td key={thread.lane} data-active={isActive(thread)}>
        {texts[thread.lane]}
      </td>
    ));
  };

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
              {cellsOf(name)}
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
