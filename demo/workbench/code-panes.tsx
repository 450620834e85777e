import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Editor, type Underline } from "../code/editor.tsx";
import { linkedLines, type Pane } from "../code/line-links.ts";
import { Segmented } from "../ui/controls.tsx";
import { breakpoints, stop, toggleBreakpoint } from "./debugging.ts";
import type { ProblemPlace } from "./problems.ts";
import { profileRows } from "./profile-view.tsx";
import { problems, running } from "./runner.ts";
import { baseline, compiler, cudaLines, cursor, edit, held, project, translated } from "./session.ts";

const panes = ["CUDA", "PTX", "WGSL"] as const;

export function useUnderlines(wanted: Pane | ProblemPlace["pane"]): Underline[] {
  return useComputed(() =>
    problems.value.flatMap(({ places, message, severity }) =>
      places.filter(({ pane }) => pane === wanted).map((place) => ({ ...place, message, severity })),
    ),
  ).value;
}

interface CodePaneProps {
  readonly pane: Pane;
  readonly text: string;
  readonly linked: readonly number[];
  readonly current?: number;
  readonly onChange?: (text: string) => void;
  readonly children: ComponentChildren;
}

function CodePane({ pane, text, linked, current, onChange, children }: CodePaneProps): VNode {
  const rows = pane === "WGSL" ? undefined : profileRows[pane].value;
  const heat = useMemo(() => new Map(rows?.map(({ line, share }) => [line, share])), [rows]);
  return (
    <section class="panel" data-pane={pane}>
      <header>
        <h3>{pane}</h3>
        {children}
      </header>
      <Editor
        language={pane}
        {...{ text, linked, current, heat, onChange }}
        underlines={useUnderlines(pane)}
        breakpoints={breakpoints.value.filter((at) => at.pane === pane).map(({ line }) => line)}
        reveal={current || (cursor.value?.pane === pane ? cursor.value.line : linked[0])}
        onBreakpoint={pane === "WGSL" ? undefined : (line) => toggleBreakpoint({ pane, line })}
        onCursor={(line) => {
          cursor.value = { pane, line };
        }}
      />
    </section>
  );
}

/** CUDA, PTX and WGSL side by side or, on a narrow screen, one at a time. */
export function CodePanes(): VNode {
  const shown = useSignal<Pane>("CUDA");
  useSignalEffect(() => {
    if (cursor.value) shown.value = cursor.value.pane;
  });
  const { cuda, ptx } = project.value;
  const { wgsl, ptxLines } = translated.value;
  const linked = linkedLines({ cudaLines: cudaLines.value, ptxLines }, cursor.value);
  const stoppedAt = stop.value?.place.ptxLine;
  const editor = (key: "cuda" | "ptx"): ((text: string) => void) | undefined =>
    running.value === "Debug" ? undefined : (text) => edit({ [key]: text });
  return (
    <div class="panes" data-shown={shown.value}>
      <Segmented
        label="Language"
        options={panes}
        value={shown.value}
        onChange={(pane) => {
          shown.value = pane;
        }}
      />
      <CodePane
        pane="CUDA"
        text={cuda}
        linked={linked.CUDA}
        current={stoppedAt && cudaLines.value[stoppedAt - 1]}
        onChange={compiler.value ? editor("cuda") : undefined}
      >
        {compiler.value ? (
          <small>{compiler.value} compiles it as you type</small>
        ) : (
          <small title="To edit CUDA, run npm start in a checkout, with nvcc or clang installed.">
            Read-only with no compiler here: edit the PTX
          </small>
        )}
      </CodePane>
      <CodePane pane="PTX" text={ptx} linked={linked.PTX} current={stoppedAt} onChange={editor("ptx")}>
        <small>Click left of a line number to break there</small>
      </CodePane>
      <CodePane pane="WGSL" text={held.value ? "// Nothing is compiled until you ask." : wgsl} linked={linked.WGSL}>
        <label class="row" title="Use only WebGPU's default limits, and no optional feature">
          <input
            type="checkbox"
            checked={baseline.value}
            onChange={({ currentTarget }) => {
              baseline.value = currentTarget.checked;
            }}
          />
          <small>Baseline WebGPU</small>
        </label>
      </CodePane>
    </div>
  );
}
