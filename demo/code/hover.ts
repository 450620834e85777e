import type { Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";

/** The values to show for the pointer's place in a line. */
export type Hover = (line: string, offset: number) => readonly { name: string; type: string; text: string }[];

function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function valuesOnHover(current: () => Hover | undefined): Extension {
  return hoverTooltip(({ state }, position, side) => {
    const line = state.doc.lineAt(position);
    const values = current()?.(line.text, position - line.from - Number(side < 0)) ?? [];
    if (values.length === 0) return null;
    const rows = values.map(({ name, type, text }) =>
      element("div", `${name} = `, element("b", text), " ", element("small", type)),
    );
    const dom = Object.assign(element("div", ...rows), { className: "hovered", role: "tooltip" });
    const { from = position, to = position } = state.wordAt(position) ?? {};
    return { pos: from, end: to, above: true, create: () => ({ dom }) };
  });
}
