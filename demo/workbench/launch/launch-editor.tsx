import "../../styles/launch.css";
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { LaunchFile } from "warploom/launch";
import { Editor } from "../../code/editor.tsx";
import { LAUNCH_FILE } from "../project/project.ts";
import { edit, project } from "../project/state.ts";
import { useUnderlines } from "../run/findings.ts";
import { BuffersForm } from "./buffers-form.tsx";
import { formatLaunchFile } from "./format.ts";
import { LaunchesForm } from "./launches-form.tsx";
import { launchFile, launchProblems } from "./state.ts";

/** A form with more rows than this is slower to use than the text, and slow to draw. */
const MOST_ROWS = 400;

const rowsOf = ({ buffers = {}, launches }: LaunchFile): number =>
  launches.reduce((rows, { args = [] }) => rows + 1 + args.length, Object.keys(buffers).length);

interface LaunchEditorProps {
  readonly asText: boolean;
  readonly onType: () => void;
}

/** The launch file, as a form or as text. */
export function LaunchEditor({ asText, onType }: LaunchEditorProps): VNode {
  /** What the form last wrote. It stays on show even when it is wrong, so that it can be put right there. */
  const written = useSignal<{ text: string; file: LaunchFile } | undefined>(undefined);
  const underlines = useUnderlines(LAUNCH_FILE);
  const { launch: text } = project.value;
  const file = written.value?.text === text ? written.value.file : launchFile.value.file;
  const onChange = (changed: object): void => {
    written.value = { text: formatLaunchFile(changed as LaunchFile), file: changed as LaunchFile };
    edit({ launch: written.value.text });
  };
  const onChangeText = (launch: string): void => {
    onType();
    edit({ launch });
  };
  return (
    <>
      {file && rowsOf(file) <= MOST_ROWS && !asText ? (
        <div class="form scroller">
          <BuffersForm file={file} onChange={onChange} />
          <LaunchesForm file={file} onChange={onChange} />
        </div>
      ) : (
        <Editor language="JSON" text={text} underlines={underlines} onChange={onChangeText} />
      )}
      {launchProblems.value.map(({ message, severity }) => (
        <p class="complaint" data-severity={severity} key={message}>
          {message}
        </p>
      ))}
    </>
  );
}
