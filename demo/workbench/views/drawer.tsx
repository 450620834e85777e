import type { Signal } from "@preact/signals";
import { ChevronDown, ChevronUp } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { Button, Tabs } from "../../ui/controls.tsx";

interface DrawerProps {
  readonly label: string;
  readonly state: Signal<{ tab?: string; isOpen?: boolean }>;
  readonly tabs: readonly string[];
  readonly startsOpen: boolean;
  readonly remark?: ComponentChildren;
  readonly children: (tab: string) => VNode;
}

/** A panel with tabs that folds down to them. */
export function Drawer({ label, state, tabs, startsOpen, remark, children }: DrawerProps): VNode {
  const { tab: wanted = "", isOpen = startsOpen } = state.value;
  const tab = tabs.includes(wanted) ? wanted : tabs[0];
  return (
    <section class="panel drawer" aria-label={label} data-open={isOpen} data-tab={tab}>
      <header>
        <Tabs
          label={label}
          options={tabs}
          value={isOpen ? tab : ""}
          onChange={(chosen) => {
            state.value = { tab: chosen, isOpen: true };
          }}
        />
        <small>{remark}</small>
        <Button
          icon={isOpen ? ChevronDown : ChevronUp}
          label={`${isOpen ? "Fold" : "Unfold"} ${label.toLowerCase()}`}
          iconOnly
          onClick={() => {
            state.value = { tab, isOpen: !isOpen };
          }}
        />
      </header>
      {isOpen && children(tab)}
    </section>
  );
}
