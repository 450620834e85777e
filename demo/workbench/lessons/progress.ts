/** How the open lesson stands, and which lessons have been passed in this browser. */
import { computed, effect, signal } from "@preact/signals";
import { recall, remember } from "../../app/storage.ts";
import { project } from "../project/state.ts";
import { transcript } from "../run/console.ts";
import { freshOutcome } from "../run/runner.ts";
import { judge } from "./lesson.ts";
import { lessons } from "./lessons.ts";

export const currentLesson = computed(() => lessons.find(({ id }) => id === project.value.lesson));

/** For each goal, if Check has run the code as it stands. */
export const verdicts = computed(() => {
  const [lesson, result] = [currentLesson.value, freshOutcome.value];
  if (!lesson || result?.mode !== "Check" || result.status === "stopped" || !result.device) return undefined;
  return judge(lesson, { ...result, printed: transcript.value.passages.map(({ text }) => text).join("") });
});

export const isPassed = computed(() => verdicts.value?.every((verdict) => verdict === true) ?? false);

export const passedLessons = signal(recall("localStorage", "lessons")?.split(" ") ?? []);

export function recordPasses(): () => void {
  return effect(() => {
    if (!isPassed.value || !currentLesson.value) return;
    const elsewhere = recall("localStorage", "lessons")?.split(" ") ?? [];
    passedLessons.value = [...new Set([...elsewhere, ...passedLessons.peek(), currentLesson.value.id])];
    remember("localStorage", "lessons", passedLessons.peek().join(" "));
  });
}
