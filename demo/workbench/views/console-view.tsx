import { ChevronRight, Download } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../../ui/controls.tsx";
import { Empty } from "../../ui/feedback.tsx";
import { LineForm } from "../../ui/fields.tsx";
import { download } from "../../ui/files.ts";
import { compiling, lastGoodBuild } from "../build/builder.ts";
import { kind } from "../project/state.ts";
import { answer, transcript } from "../run/console.ts";
import type { Outcome } from "../run/outcome.ts";
import { freshOutcome, outcome, running } from "../run/runner.ts";

function Ending({ result: { status, exitStatus, written = {} } }: { readonly result: Outcome }): VNode {
  const exit = exitStatus === undefined ? undefined : `The program exited with status ${exitStatus}.`;
  const others = {
    finished: "The launches have ended.",
    failed: "It failed: see Problems.",
    stopped: "It was stopped.",
  };
  return (
    <div class="row ending">
      <small>{status === "stopped" ? others.stopped : (exit ?? others[status])}</small>
      {Object.entries(written).map(([path, bytes]) => (
        <Button
          key={path}
          icon={Download}
          label={path}
          hint="Download this file, which the program wrote"
          onClick={() => download(path, bytes.slice())}
        />
      ))}
    </div>
  );
}

function Welcome(): VNode {
  const needsCompiler = kind.value !== "ptx" && !lastGoodBuild.value;
  return (
    <Empty>
      Press Run, and what the code prints appears here.
      {needsCompiler && " It is compiled in this page, by a compiler that is downloaded once. Nothing is uploaded."}
    </Empty>
  );
}

export function ConsoleView(): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const followsEnd = useRef(true);
  const { passages, isCut } = transcript.value;
  const [result, reply] = [outcome.value, answer.value];
  useLayoutEffect(() => {
    if (followsEnd.current) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  });
  if (passages.length === 0 && !result && !reply)
    return running.value ? <Empty>{compiling.value?.step ?? "Running"}…</Empty> : <Welcome />;
  const isOld = result !== undefined && !freshOutcome.value;
  return (
    <>
      {isOld && <p class="remark">The project has changed since it printed this.</p>}
      <div
        class="console scroller"
        data-old={isOld}
        ref={scroller}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          followsEnd.current = scrollTop + clientHeight > scrollHeight - 24;
        }}
      >
        {isCut && <small>Earlier output is not kept.</small>}
        <pre role="log" aria-label="Console">
          {passages.map(({ stream, text }, index) => (
            <span key={index} data-stream={stream}>
              {text}
            </span>
          ))}
        </pre>
        {result && <Ending result={result} />}
      </div>
      {reply && (
        <LineForm
          icon={ChevronRight}
          label="Type a line of input"
          placeholder="The program is waiting for input"
          takesFocus
          onSubmit={reply}
        >
          <Button label="End the input" onClick={() => reply(undefined)} />
        </LineForm>
      )}
    </>
  );
}
