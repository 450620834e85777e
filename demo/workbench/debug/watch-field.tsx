import { Eye } from "lucide-preact";
import type { VNode } from "preact";
import { LineForm } from "../../ui/fields.tsx";
import { watches } from "./session.ts";

export function WatchField(): VNode {
  const add = (typed: string): void => {
    if (typed.trim()) watches.value = [...new Set([...watches.value, typed.trim()])];
  };
  return (
    <LineForm
      icon={Eye}
      label="Watch an expression"
      placeholder="Watch an expression, such as in[i] * 2"
      onSubmit={add}
    />
  );
}
