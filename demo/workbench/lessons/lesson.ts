import { newProject, type Project } from "../project/project.ts";
import { isAllClear, type Outcome } from "../run/outcome.ts";

/** What Check found out about an attempt. */
export interface Evidence extends Outcome {
  readonly printed: string;
}

export interface Goal {
  readonly text: string;
  /** `true`, or else what falls short. */
  judge(evidence: Evidence): true | string;
}

/** A program with something to mend. In its prose, backticks mark code. */
export interface Lesson {
  /** Its program is `programs/ID.cu`. Kept projects and links hold this, so it never changes. */
  readonly id: string;
  readonly title: string;
  readonly summary: string;
  readonly idea: string;
  readonly task: string;
  readonly hint: string;
  /** One way to mend it: pieces of the program, and what takes the place of each. */
  readonly answer: readonly (readonly [before: string, after: string])[];
  readonly goals: readonly Goal[];
}

const programs = import.meta.glob<string>("./programs/*.cu", { eager: true, query: "?raw", import: "default" });

export function projectOf({ id, title }: Lesson): Project {
  return newProject(`Lesson: ${title}`, [{ name: "main.cu", content: programs[`./programs/${id}.cu`] }], {
    lesson: id,
  });
}

const passesCheckers: Goal = {
  text: "The checkers find nothing",
  judge(evidence) {
    if (isAllClear(evidence)) return true;
    if (evidence.problems.length > 0) return "see Problems";
    return evidence.launchCount ? `the program exits with status ${evidence.exitStatus}` : "no kernel ran";
  },
};

export const goalsOf = ({ goals }: Lesson): readonly Goal[] => [...goals, passesCheckers];

/** What each of `goalsOf` makes of an attempt. */
export const judge = (lesson: Lesson, evidence: Evidence): (true | string)[] =>
  goalsOf(lesson).map((goal) => goal.judge(evidence));
