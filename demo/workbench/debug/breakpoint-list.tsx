import { X } from "lucide-preact";
import type { VNode } from "preact";
import { Button } from "../../ui/controls.tsx";
import { Empty } from "../../ui/feedback.tsx";
import { TextField } from "../../ui/fields.tsx";
import { textOf } from "../project/project.ts";
import { project } from "../project/state.ts";
import { PlaceLink } from "../views/place-link.tsx";
import { breakpoints, type LineBreakpoint, setCondition, toggleBreakpoint } from "./breakpoints.ts";
import { refusedConditions } from "./session.ts";

function Entry({ breakpoint }: { readonly breakpoint: LineBreakpoint }): VNode {
  const { file, line, condition, movedFrom, isIdle } = breakpoint;
  const source = project.value.files.find(({ name }) => name === file);
  const refusal = refusedConditions.value.get(condition);
  return (
    <li>
      <PlaceLink place={breakpoint} />
      <code>{source && textOf(source).split("\n")[line - 1]?.trim()}</code>
      <TextField
        label={`Condition at line ${line}`}
        placeholder="Condition, such as threadIdx.x == 5"
        value={condition}
        onChange={(typed) => setCondition(breakpoint, typed)}
      />
      <Button
        icon={X}
        label={`Remove the breakpoint at line ${line}`}
        iconOnly
        onClick={() => toggleBreakpoint(file, line)}
      />
      {movedFrom && <small>Moved here from line {movedFrom}, which has no device code.</small>}
      {isIdle && <small>No device code is on or after this line. Host code runs without stopping.</small>}
      {refusal && <small class="bad">Every thread stops here, as the condition cannot be used: {refusal}</small>}
    </li>
  );
}

export function BreakpointList(): VNode {
  if (breakpoints.value.length === 0) {
    return (
      <Empty>
        Click beside a line's number, or press F9, to set a breakpoint in a kernel. With none, Debug stops as the first
        kernel starts.
      </Empty>
    );
  }
  return (
    <ol class="breakpoint-list scroller" aria-label="Breakpoints">
      {breakpoints.value.map((breakpoint) => (
        <Entry key={`${breakpoint.line} ${breakpoint.file}`} breakpoint={breakpoint} />
      ))}
    </ol>
  );
}
