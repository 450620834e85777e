import { batch, useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Editor } from "../../code/editor.tsx";
import { Button } from "../../ui/controls.tsx";
import { plural } from "../../ui/format.ts";
import { build } from "../build/builder.ts";
import { breakpoints, followEdit, moveToCode, toggleBreakpoint } from "../debug/breakpoints.ts";
import { hoverValues } from "../debug/hover.ts";
import { currentPlace, focus } from "../debug/session.ts";
import { openNew } from "../documents.ts";
import { isCode, isPtx } from "../project/project.ts";
import { activeFile, cursor, editFile, kind, project } from "../project/state.ts";
import { useUnderlines } from "../run/findings.ts";
import { running } from "../run/runner.ts";
import { FileTabs } from "./file-tabs.tsx";
import { linked, shownModule, sourceName } from "./listing.ts";
import { heatOf } from "./profile-rows.ts";
import { view } from "./view.ts";

const PREVIEW_BYTES = 4096;

/** Only the compiler knows which lines have code, so a new breakpoint asks it. */
async function toggleAt(file: string, line: number): Promise<void> {
  if (!toggleBreakpoint(file, line) || running.peek()) return;
  view.value = "Debugger";
  const built = await build({ debug: kind.peek() !== "ptx" });
  if (built) moveToCode(built);
}

function SourceEditor({ name, text }: { readonly name: string; readonly text: string }): VNode {
  const marks = useComputed(() =>
    breakpoints.value
      .filter(({ file }) => file === name)
      .map(
        ({ line, condition, isIdle }) =>
          ({ line, look: isIdle ? "idle" : condition ? "conditional" : "plain" }) as const,
      ),
  );
  // A new function for each stop closes the tooltip of the last.
  const hover = useComputed(() => focus.value && hoverValues.bind(undefined));
  const place = focus.value?.thread.place;
  const current =
    place?.ptxFile === name ? place.ptxLine : currentPlace.value?.file === name ? currentPlace.value.line : undefined;
  const lines =
    name === sourceName.value ? linked.value.CUDA : name === shownModule.value?.file ? linked.value.PTX : [];
  return (
    <Editor
      language={isPtx(name) ? "PTX" : isCode(name) ? "CUDA" : "Text"}
      label={name}
      {...{ text, current }}
      linked={current ? undefined : lines}
      breakpoints={marks.value}
      hover={hover.value}
      heat={useComputed(() => heatOf(name)).value}
      underlines={useUnderlines(name)}
      reveal={current ?? (cursor.value?.file === name ? cursor.value.line : lines[0])}
      onBreakpoint={isCode(name) ? (line) => toggleAt(name, line) : undefined}
      onChange={(content, moved) =>
        batch(() => {
          editFile(name, { content });
          followEdit(name, moved);
        })
      }
      onCursor={(line) => {
        cursor.value = { file: name, line };
      }}
    />
  );
}

function DataPreview({ name, bytes }: { readonly name: string; readonly bytes: Uint8Array }): VNode {
  const start = bytes.subarray(0, PREVIEW_BYTES);
  const hex = (): string => Array.from(start, (byte) => byte.toString(16).padStart(2, "0")).join(" ");
  return (
    <>
      <p class="remark">
        {plural(bytes.length, "byte")} of data, which the code can open as {name}.
      </p>
      <pre class="output scroller">
        {start.some((byte) => byte < 9) ? hex() : new TextDecoder().decode(start)}
        {bytes.length > PREVIEW_BYTES && " …"}
      </pre>
    </>
  );
}

function compileInstead(): void {
  const { name, files } = project.peek();
  openNew({ ...project.peek(), name: name.replace(/ \(PTX\)$/, ""), files: files.filter((file) => !isPtx(file.name)) });
}

export function SourcePanel(): VNode {
  const { name, content } = activeFile.value;
  // An editor that has been shown stays, out of sight, and with it its history.
  const visited = useRef(new Set<string>()).current.add(name);
  return (
    <section class="panel source" aria-label="Source">
      <FileTabs />
      {kind.value === "ptx" && name === sourceName.value && (
        <p class="row remark">
          This project runs its PTX as it is, whatever this file says.
          <Button label="Compile this in a new project" onClick={compileInstead} />
        </p>
      )}
      {project.value.files.map(
        (file) =>
          typeof file.content === "string" &&
          visited.has(file.name) && (
            <div class="sheet" key={file.name} hidden={file.name !== name}>
              <SourceEditor name={file.name} text={file.content} />
            </div>
          ),
      )}
      {typeof content !== "string" && <DataPreview name={name} bytes={content} />}
    </section>
  );
}
