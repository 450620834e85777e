/** What the page has to say about the last thing that was done. */
import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { VNode } from "preact";
import { Button } from "../ui/controls.tsx";

interface Action {
  readonly label: string;
  readonly onClick: () => void;
}

const latest = signal<{ text: string; action?: Action } | undefined>(undefined);

export function say(text: string, action?: Action): void {
  latest.value = { text, action };
}

export function dismiss(): void {
  latest.value = undefined;
}

export function Toast(): VNode {
  const { text, action } = latest.value ?? {};
  const act = (): void => {
    dismiss();
    action?.onClick();
  };
  return (
    <div class="toast" role="status" hidden={!text}>
      <span>{text}</span>
      {action && <Button label={action.label} onClick={act} />}
      <Button icon={X} label="Dismiss" iconOnly onClick={dismiss} />
    </div>
  );
}
