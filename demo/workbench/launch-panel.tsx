import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { LaunchFile } from "warploom/launch";
import { Editor } from "../code/editor.tsx";
import { Tabs } from "../ui/controls.tsx";
import { BuffersForm } from "./buffers-form.tsx";
import { useUnderlines } from "./code-panes.tsx";
import { LaunchesForm } from "./launches-form.tsx";
import { formatLaunchFile } from "./project.ts";
import { edit, launchFile, project } from "./session.ts";

/** A form with more rows than this is slower to use than the text, and slow to draw. */
const MOST_ROWS = 400;

const rowsOf = ({ buffers = {}, launches }: LaunchFile): number =>
  launches.reduce((rows, { args = [] }) => rows + 1 + args.length, Object.keys(buffers).length);

/** The launch file, as a form or as text. */
export function LaunchPanel(): VNode {
  const tab = useSignal<"Launch" | "JSON">("Launch");
  /** What the form last wrote. It stays on show even when it is wrong, so that it can be put right there. */
  const written = useSignal<{ text: string; file: LaunchFile } | undefined>(undefined);
  const underlines = useUnderlines("JSON");
  const { launch: text } = project.value;
  const file = written.value?.text === text ? written.value.file : launchFile.value.file;
  const fitsForm = file && rowsOf(file) <= MOST_ROWS;
  const onChange = (changed: object): void => {
    written.value = { text: formatLaunchFile(changed as LaunchFile), file: changed as LaunchFile };
    edit({ launch: written.value.text });
  };
  const onType = (launch: string): void => {
    tab.value = "JSON";
    edit({ launch });
  };
  return (
    <section class="panel" aria-label="Launch file">
      <header>
        <Tabs
          label="Launch file"
          options={["Launch", "JSON"]}
          value={fitsForm ? tab.value : "JSON"}
          onChange={(chosen) => {
            tab.value = chosen;
          }}
        />
        <small>{tab.value === "JSON" && "warploom run takes the same file"}</small>
      </header>
      {fitsForm && tab.value === "Launch" ? (
        <div class="form scroller">
          <BuffersForm file={file} onChange={onChange} />
          <LaunchesForm file={file} onChange={onChange} />
        </div>
      ) : (
        <Editor language="JSON" text={text} underlines={underlines} onChange={onType} />
      )}
      {launchFile.value.problems.map(({ message }) => (
        <pre class="complaint" key={message}>
          {message}
        </pre>
      ))}
    </section>
  );
}
