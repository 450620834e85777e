import { useSignal } from "@preact/signals";
import { FilePlus, FileUp, Pencil, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, FileButton, Tabs } from "../../ui/controls.tsx";
import { messageOf } from "../../ui/format.ts";
import { say } from "../notices.tsx";
import { addFiles, readFiles, removeFile, renameFile } from "../project/file-actions.ts";
import { activeFile, project, showFile } from "../project/state.ts";

interface NameProps {
  readonly name: string;
  /** Gets nothing if Escape was pressed. */
  readonly onDone: (name: string | undefined) => void;
}

function NameField({ name, onDone }: NameProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  const isDone = useRef(false);
  useLayoutEffect(() => {
    Object.assign(input.current as HTMLInputElement, { value: name }).focus();
    input.current?.select();
  }, []);
  const finish = (typed: string | undefined): void => {
    if (!isDone.current) onDone(typed?.trim());
    isDone.current = true;
  };
  return (
    <input
      ref={input}
      type="text"
      aria-label="File name"
      spellcheck={false}
      autocapitalize="off"
      onBlur={({ currentTarget }) => finish(currentTarget.value)}
      onKeyDown={({ key, currentTarget }) => {
        if (key === "Enter" || key === "Escape") finish(key === "Enter" ? currentTarget.value : undefined);
      }}
    />
  );
}

async function addChosen(chosen: readonly File[]): Promise<void> {
  try {
    if (chosen.length > 0) showFile(addFiles(await readFiles(chosen))[0]);
  } catch (error) {
    say(`The files cannot be added: ${messageOf(error)}.`);
  }
}

export function FileTabs(): VNode {
  const isNaming = useSignal(false);
  const { files } = project.value;
  const file = activeFile.value;
  const startNaming = (): void => {
    isNaming.value = true;
  };
  const create = (): void => {
    showFile(addFiles([{ name: "untitled.cuh", content: "" }])[0]);
    startNaming();
  };
  const rename = (name: string | undefined): void => {
    isNaming.value = false;
    if (name) renameFile(file.name, name);
  };
  return (
    <header>
      {isNaming.value ? (
        <NameField name={file.name} onDone={rename} />
      ) : (
        <Tabs label="Files" options={files.map(({ name }) => name)} value={file.name} onChange={showFile} />
      )}
      <div class="file-actions">
        <Button icon={Pencil} label="Rename this file" iconOnly onClick={startNaming} />
        {files.length > 1 && (
          <Button icon={Trash2} label="Remove this file" iconOnly onClick={() => removeFile(file)} />
        )}
        <Button icon={FilePlus} label="New file" iconOnly onClick={create} />
        <FileButton icon={FileUp} label="Add files" iconOnly onFiles={addChosen} />
      </div>
    </header>
  );
}
