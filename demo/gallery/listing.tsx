import { useSignal } from "@preact/signals";
import { RotateCcw } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { Editor } from "../code/editor.tsx";
import { type Cursor, cudaLinesOf, linkedLines, type Pane, readersOf } from "../code/line-links.ts";
import type { Translated } from "../code/translate.ts";
import { Translator } from "../code/translator.ts";
import { Button, Tabs } from "../ui/controls.tsx";
import { type Demo, TILE } from "./demo.ts";

const translator = new Translator();

/** A demo's CUDA, over the PTX that nvcc made of it or the WGSL that Warploom makes of that. */
export function Listing({ demo }: { readonly demo: Demo }): VNode {
  const spotlight = demo.cuda.split("\n").findIndex((line) => line.includes(demo.spotlight)) + 1;
  const cursor = useSignal<Cursor>({ pane: "CUDA", line: spotlight });
  const lower = useSignal<"PTX" | "WGSL">("PTX");
  const translated = useSignal<Translated | undefined>(undefined);
  const maps = useMemo(() => ({ cudaLines: cudaLinesOf(demo.ptx), readers: readersOf(demo.ptx) }), []);
  const wantsWgsl = lower.value === "WGSL" && !translated.value;
  useEffect(() => {
    if (!wantsWgsl) return;
    const launches = Object.entries(demo.blocks ?? {}).map(([kernel, block]) => ({ kernel, block }));
    translator.translate({ ptx: demo.ptx, launches, otherBlock: TILE }).then((result) => {
      translated.value = result;
    });
  }, [wantsWgsl]);

  const linked = linkedLines({ ...maps, ptxLines: translated.value?.ptxLines ?? [] }, cursor.value);
  const failure = translated.value?.failure ?? translated.value?.diagnostics[0]?.message;
  const texts = { CUDA: demo.cuda, PTX: demo.ptx, WGSL: translated.value?.wgsl ?? "// Translating…" };
  const editor = (pane: Pane): VNode => (
    <Editor
      language={pane}
      text={texts[pane]}
      linked={linked[pane]}
      reveal={cursor.value.pane === pane ? cursor.value.line : linked[pane][0]}
      onCursor={(line) => {
        cursor.value = { pane, line };
      }}
    />
  );
  return (
    <aside class="listing" aria-label="Source">
      <section class="panel">
        <header>
          <h3>{demo.id}.cu</h3>
          <small>Pick a line to see what it becomes</small>
        </header>
        {editor("CUDA")}
      </section>
      <section class="panel">
        <header>
          <Tabs
            label="Compiled form"
            options={["PTX", "WGSL"]}
            value={lower.value}
            onChange={(pane) => {
              lower.value = pane;
            }}
          />
          <small>{lower.value === "PTX" ? "As nvcc wrote it" : "As Warploom translates it"}</small>
        </header>
        {lower.value === "WGSL" && failure ? (
          <div class="empty" role="alert">
            <p>The WGSL cannot be shown: {failure}.</p>
            <Button
              icon={RotateCcw}
              label="Try again"
              onClick={() => {
                translated.value = undefined;
              }}
            />
          </div>
        ) : (
          editor(lower.value)
        )}
      </section>
    </aside>
  );
}
