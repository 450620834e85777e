import "../../styles/debugger.css";
import { signal } from "@preact/signals";
import { ArrowDownToDot, ArrowUpFromDot, Pause, Play, RedoDot, StepForward } from "lucide-preact";
import type { VNode } from "preact";
import { Button, Segmented } from "../../ui/controls.tsx";
import { running, runningBuild } from "../run/runner.ts";
import { BreakpointList } from "./breakpoint-list.tsx";
import { Lanes } from "./lanes.tsx";
import { Registers } from "./registers.tsx";
import { type Focus, focus, pause, resume } from "./session.ts";
import { SharedMemory } from "./shared-memory.tsx";
import { Variables } from "./variables.tsx";
import { Whereabouts } from "./whereabouts.tsx";

const parts = {
  Variables,
  Lanes,
  Shared: SharedMemory,
  Registers,
  Breakpoints: BreakpointList,
} satisfies Record<string, (focus: Focus) => VNode>;

const part = signal<keyof typeof parts>("Variables");

export const steps = [
  { how: "over", label: "Next line", key: "F10", icon: RedoDot },
  { how: "line", label: "Step in", key: "F11", icon: ArrowDownToDot },
  { how: "out", label: "Step out", key: "Shift+F11", icon: ArrowUpFromDot },
  { how: "instruction", label: "Next instruction", key: "Shift+F10", icon: StepForward },
] as const;

export function DebuggerView(): VNode {
  const at = focus.value;
  if (running.value !== "Debug" || !runningBuild.value) return <BreakpointList />;
  const Part: (focus: Focus) => VNode = parts[part.value];
  return (
    <>
      <div class="row tools steps">
        {at ? (
          <Button icon={Play} label="Continue" hint="F8" onClick={() => resume("continue")} />
        ) : (
          <Button icon={Pause} label="Pause" hint="Stop the kernel wherever it is" onClick={pause} />
        )}
        {steps.map(({ how, label, key, icon }) => (
          <Button
            key={how}
            {...{ icon, label }}
            iconOnly={how !== "over"}
            hint={`${label} (${key})`}
            onClick={() => resume(how)}
          />
        ))}
        <Segmented
          label="Look at"
          options={Object.keys(parts) as (keyof typeof parts)[]}
          value={part.value}
          onChange={(chosen) => {
            part.value = chosen;
          }}
        />
      </div>
      {at && <Whereabouts focus={at} />}
      {at ? <Part {...at} /> : <BreakpointList />}
    </>
  );
}
