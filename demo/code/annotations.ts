/** What the page draws on an editor's lines: links, the debugger's place, breakpoints and a profile's heat. */
import { type Extension, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter } from "@codemirror/view";

/** An `idle` one has no code to stop at. */
export type BreakpointLook = "plain" | "conditional" | "idle";

export interface Annotations {
  readonly linked?: readonly number[];
  readonly current?: number;
  readonly breakpoints?: readonly { readonly line: number; readonly look: BreakpointLook }[];
  /** Each line's share of the work, from 0 to 1. */
  readonly heat?: ReadonlyMap<number, number>;
}

export const annotate = StateEffect.define<Annotations>();

const annotations = StateField.define<Annotations>({
  create: () => ({}),
  update: (value, { effects }) => effects.findLast((effect) => effect.is(annotate))?.value ?? value,
});

export const hasLine = (doc: Text, line: number): boolean => line >= 1 && line <= doc.lines;

export const annotatedLines: Extension = [
  annotations,
  EditorView.decorations.compute([annotations, "doc"], (state) => {
    const { linked = [], current = 0, heat = [] } = state.field(annotations);
    const hottest = [...heat].reduce((most, [, share]) => Math.max(most, share), 0);
    const looks: (readonly [line: number, attributes: Record<string, string>])[] = [
      ...linked.map((line) => [line, { class: "linked" }] as const),
      [current, { class: "current" }],
      ...[...heat].map(([line, share]) => {
        const attributes = { class: "hot", style: `--heat: ${share / hottest}`, "data-share": percent(share) };
        return [line, attributes] as const;
      }),
    ];
    const ranges = looks
      .filter(([line]) => hasLine(state.doc, line))
      .map(([line, attributes]) => Decoration.line({ attributes }).range(state.doc.line(line).from));
    return Decoration.set(ranges, true);
  }),
];

const percent = (share: number): string => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;

class Breakpoint extends GutterMarker {
  constructor(look: BreakpointLook) {
    super();
    this.elementClass = `breakpoint ${look}`;
  }
}

export function breakpointGutter(toggle: (line: number) => void): Extension {
  return gutter({
    class: "breakpoints",
    renderEmptyElements: true,
    markers: ({ state }) =>
      RangeSet.of(
        (state.field(annotations).breakpoints ?? [])
          .filter(({ line }) => hasLine(state.doc, line))
          .map(({ line, look }) => new Breakpoint(look).range(state.doc.line(line).from)),
        true,
      ),
    domEventHandlers: {
      mousedown({ state }, { from }) {
        toggle(state.doc.lineAt(from).number);
        return true;
      },
    },
  });
}
