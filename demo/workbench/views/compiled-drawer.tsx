import { useComputed } from "@preact/signals";
import { Pencil } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Editor } from "../../code/editor.tsx";
import { Button } from "../../ui/controls.tsx";
import { Empty } from "../../ui/feedback.tsx";
import type { PtxModule } from "../build/compile.ts";
import { focus } from "../debug/session.ts";
import { openNew } from "../documents.ts";
import { cursor, held, kind, project, showFile } from "../project/state.ts";
import { useUnderlines } from "../run/findings.ts";
import { Drawer } from "./drawer.tsx";
import { isListingFresh, keepTranslating, linked, shownModule, translated, WGSL_FILE } from "./listing.ts";
import { heatOf } from "./profile-rows.ts";
import { compiledDrawer } from "./view.ts";

const pointAt = (file: string) => (line: number) => {
  cursor.value = { file, line };
};

function Ptx({ file, ptx }: PtxModule): VNode {
  const place = focus.value?.thread.place;
  const current = place?.ptxFile === file ? place.ptxLine : undefined;
  return (
    <Editor
      language="PTX"
      text={ptx}
      linked={linked.value.PTX}
      current={current}
      heat={useComputed(() => heatOf(file)).value}
      underlines={useUnderlines(file)}
      reveal={current ?? (cursor.value?.file === file ? cursor.value.line : linked.value.PTX[0])}
      onCursor={pointAt(file)}
    />
  );
}

function Wgsl(): VNode {
  useEffect(keepTranslating, []);
  if (!translated.value) return <Empty>Translating…</Empty>;
  const { wgsl, failure, diagnostics } = translated.value;
  const why = failure ?? diagnostics[0]?.message;
  if (!wgsl) return <Empty>{why ? `The WGSL cannot be shown: ${why}.` : "This file has no kernel."}</Empty>;
  const reveal = cursor.value?.file === WGSL_FILE ? undefined : linked.value.WGSL[0];
  return (
    <Editor language="WGSL" text={wgsl} linked={linked.value.WGSL} reveal={reveal} onCursor={pointAt(WGSL_FILE)} />
  );
}

/** Edits to PTX that the compiler keeps rewriting would be lost, so they are made in a project of their own. */
function editCopy({ file, ptx }: PtxModule): void {
  const { name, files, lesson: _, ...rest } = project.peek();
  const copy = { name: file.replace(/\.cu\.ptx$/, ".ptx"), content: ptx };
  openNew({ ...rest, name: `${name} (PTX)`, files: [...files, copy] });
  showFile(copy.name);
}

/** What the compilers make of the file on show. */
export function CompiledDrawer(): VNode {
  const module = shownModule.value;
  const canCopy = module && kind.value === "kernels" && isListingFresh.value;
  const remark = module && !isListingFresh.value ? "From before your last edit" : "Pick a line to see what it becomes";
  const absent = held.value
    ? "Nothing is compiled until you ask."
    : "Once the code has compiled, what it became is shown here.";
  return (
    <Drawer
      label="Compiled code"
      state={compiledDrawer}
      tabs={["PTX", "WGSL"]}
      startsOpen={false}
      remark={
        canCopy ? <Button icon={Pencil} label="Edit a copy of the PTX" onClick={() => editCopy(module)} /> : remark
      }
    >
      {(tab) => (!module ? <Empty>{absent}</Empty> : tab === "PTX" ? <Ptx key={module.file} {...module} /> : <Wgsl />)}
    </Drawer>
  );
}
