import "../../styles/lesson.css";
import { useSignal } from "@preact/signals";
import {
  ArrowRight,
  ChevronDown,
  ChevronUp,
  Circle,
  CircleCheck,
  CircleX,
  Lightbulb,
  RotateCcw,
  ShieldCheck,
} from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Button } from "../../ui/controls.tsx";
import { openLesson, startLesson } from "../documents.ts";
import { say } from "../notices.tsx";
import { textOf } from "../project/project.ts";
import { keptId } from "../project/state.ts";
import { run, running } from "../run/runner.ts";
import { showLibrary } from "../views/library.tsx";
import { goalsOf, type Lesson, projectOf } from "./lesson.ts";
import { lessons } from "./lessons.ts";
import { currentLesson, isPassed, recordPasses, verdicts } from "./progress.ts";

const prose = (text: string): ComponentChildren =>
  text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));

function Goals({ lesson }: { readonly lesson: Lesson }): VNode {
  return (
    <ul class="goals" aria-label="Goals">
      {goalsOf(lesson).map(({ text }, index) => {
        const verdict = verdicts.value?.[index];
        const [state, Icon] =
          verdict === true ? ["met", CircleCheck] : verdict ? ["unmet", CircleX] : ["unchecked", Circle];
        return (
          <li key={text} data-state={state}>
            <Icon size={15} aria-label={state} />
            <span>
              {text}
              {typeof verdict === "string" && <em>: {verdict}</em>}
            </span>
          </li>
        );
      })}
    </ul>
  );
}

/** Whole lines, as the lesson gave them and as they are once mended. */
function Answer({ lesson }: { readonly lesson: Lesson }): VNode {
  const lines = textOf(projectOf(lesson).files[0]).split("\n");
  return (
    <pre class="answer">
      {lesson.answer.flatMap(([before, after]) => {
        const line = lines.find((each) => each.includes(before)) ?? "";
        return [<del key={before}>{line}</del>, <ins key={after}>{line.replace(before, after)}</ins>];
      })}
    </pre>
  );
}

function startAgain(lesson: Lesson): void {
  startLesson(lesson);
  say("Your earlier attempt is kept under Projects.");
}

export function LessonCard(): VNode | null {
  const help = useSignal(0);
  const folded = useSignal<boolean | undefined>(undefined);
  useEffect(recordPasses, []);
  const lesson = currentLesson.value;
  if (!lesson) return null;
  const number = lessons.indexOf(lesson) + 1;
  const next = lessons.at(number);
  // The debugger needs the room.
  const isFolded = folded.value ?? running.value === "Debug";
  return (
    <section class="panel lesson" aria-label="Lesson" data-passed={isPassed.value}>
      <div class="row heading">
        <h2>{lesson.title}</h2>
        <small>
          Lesson {number} of {lessons.length}
        </small>
        {keptId.value && (
          <Button icon={RotateCcw} label="Start this lesson again" iconOnly onClick={() => startAgain(lesson)} />
        )}
        <Button
          icon={isFolded ? ChevronDown : ChevronUp}
          label={isFolded ? "Unfold the lesson" : "Fold the lesson"}
          iconOnly
          onClick={() => {
            folded.value = !isFolded;
          }}
        />
      </div>
      {!isFolded && (
        <div class="text scroller">
          <p>{prose(lesson.idea)}</p>
          <p class="task">{prose(lesson.task)}</p>
          {help.value > 0 && <p class="hint">{prose(lesson.hint)}</p>}
          {help.value > 1 && <Answer lesson={lesson} />}
        </div>
      )}
      {!isFolded && (
        <footer>
          <Goals lesson={lesson} />
          {isPassed.value ? (
            <div class="row">
              <b role="status">That is right.</b>
              <Button
                icon={ArrowRight}
                label={next ? `Next: ${next.title}` : "All lessons"}
                primary
                onClick={() => (next ? openLesson(next) : showLibrary("Lessons"))}
              />
            </div>
          ) : (
            <div class="row">
              {help.value < 2 && (
                <Button icon={Lightbulb} label={help.value ? "Show the answer" : "Hint"} onClick={() => help.value++} />
              )}
              <Button icon={ShieldCheck} label="Check my work" onClick={() => run("Check")} />
            </div>
          )}
        </footer>
      )}
    </section>
  );
}
