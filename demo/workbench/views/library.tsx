/** The dialog that opens things: kept projects, examples and lessons. */
import "../../styles/library.css";
import { signal } from "@preact/signals";
import { Check, Download, FileUp, Plus, Trash2, X } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, FileButton, Tabs } from "../../ui/controls.tsx";
import { deleteProject, downloadProject, openExample, openFiles, openKept, openLesson, openNew } from "../documents.ts";
import { examples, templates } from "../examples.ts";
import { lessons } from "../lessons/lessons.ts";
import { passedLessons } from "../lessons/progress.ts";
import { Toast } from "../notices.tsx";
import { keptId } from "../project/state.ts";
import { type KeptProject, keptProjects, refresh } from "../project/store.ts";

const shelves = ["Projects", "Examples", "Lessons"] as const;

export const shelf = signal<(typeof shelves)[number] | undefined>(undefined);

export function showLibrary(wanted: (typeof shelves)[number]): void {
  shelf.value = wanted;
  refresh();
}

function close(): void {
  shelf.value = undefined;
}

function closeAnd(open: () => void): () => void {
  return () => {
    close();
    open();
  };
}

function Kept({ record }: { readonly record: KeptProject }): VNode {
  const { project, savedAt, id } = record;
  const when = new Date(savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return (
    <li aria-current={id === keptId.value}>
      <button type="button" aria-label={project.name} onClick={closeAnd(() => openKept(record))}>
        <b>{project.name}</b>
        <small>
          {when} · {project.files.map(({ name }) => name).join(", ")}
        </small>
      </button>
      <Button icon={Download} label={`Download ${project.name}`} iconOnly onClick={() => downloadProject(project)} />
      <Button icon={Trash2} label={`Delete ${project.name}`} iconOnly onClick={() => deleteProject(record)} />
    </li>
  );
}

function Projects(): VNode {
  return (
    <>
      <div class="row">
        <Button icon={Plus} label="New program" primary onClick={closeAnd(() => openNew(templates.program))} />
        <Button
          icon={Plus}
          label="New kernel"
          hint="A kernel with no main"
          onClick={closeAnd(() => openNew(templates.kernel))}
        />
        <FileButton icon={FileUp} label="Open files" onFiles={(files) => closeAnd(() => openFiles(files))()} />
      </div>
      <ul class="kept" aria-label="Your projects">
        {keptProjects.value.map((record) => (
          <Kept key={record.id} record={record} />
        ))}
      </ul>
      <small>
        Whatever you edit is kept here as you type, in this browser only. Download a project to have it safe from the
        browser's clearing of site data.
      </small>
    </>
  );
}

function Examples(): VNode {
  return (
    <ul class="cards">
      {examples.map(({ project: { name }, about }) => (
        <li key={name}>
          <button type="button" aria-label={name} onClick={closeAnd(() => openExample(name))}>
            <b>{name}</b>
            <small>{about}</small>
          </button>
        </li>
      ))}
    </ul>
  );
}

function Lessons(): VNode {
  return (
    <>
      <p>Each lesson is a short program with something to mend. Check says when it is right.</p>
      <ol class="cards">
        {lessons.map((lesson, index) => (
          <li key={lesson.id}>
            <button type="button" aria-label={lesson.title} onClick={closeAnd(() => openLesson(lesson))}>
              <span class="numeral" data-passed={passedLessons.value.includes(lesson.id)}>
                {passedLessons.value.includes(lesson.id) ? <Check size={15} aria-label="Passed" /> : index + 1}
              </span>
              <b>{lesson.title}</b>
              <small>{lesson.summary}</small>
            </button>
          </li>
        ))}
      </ol>
    </>
  );
}

export function Library({ shown }: { readonly shown: (typeof shelves)[number] }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.setAttribute("closedby", "any");
    element?.showModal();
    // Closing it, unlike removing it, gives the focus back.
    return () => element?.close();
  }, []);
  const Shelf = { Projects, Examples, Lessons }[shown];
  return (
    <dialog class="panel library" aria-label="Library" ref={dialog} onCancel={close}>
      <header>
        <Tabs label="Library" options={shelves} value={shown} onChange={showLibrary} />
        <Button icon={X} label="Close" iconOnly onClick={close} />
      </header>
      <div class="contents scroller">
        <Shelf />
      </div>
      <Toast />
    </dialog>
  );
}
