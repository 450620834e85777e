import { afterAll, describe, expect, test } from "vitest";
import { createCudaCompiler } from "warploom/cuda";
import { buildProject } from "../build/compile.ts";
import { execute } from "../run/execute.ts";
import { judge, projectOf } from "./lesson.ts";
import { lessons } from "./lessons.ts";

const compiler = createCudaCompiler();
afterAll(async () => (await compiler).dispose());

/** The goals' verdicts, as Check gives them, on the lesson's program after these changes. */
async function check(lesson, changes) {
  const given = projectOf(lesson);
  const content = changes.reduce((text, [before, after]) => {
    expect(text.split(before), before).toHaveLength(2);
    return text.replace(before, after);
  }, given.files[0].content);
  const project = { ...given, files: [{ name: "main.cu", content }] };
  const build = await buildProject(project, { compiler: () => compiler });
  expect(build.problems).toEqual([]);
  let printed = "";
  const onPrint = (text) => {
    printed += text;
  };
  const outcome = await execute({ mode: "Check", project, build, signal: new AbortController().signal, onPrint });
  return judge(lesson, { ...outcome, printed });
}

const asGiven = {
  indexing: ["768 of 1,024 are wrong", true],
  bounds: ["232 of 1,000 are wrong", true],
  race: [expect.anything(), "see Problems"],
  // A warp's 32 floats would fill 4 sectors, and touch 32.
  coalescing: [true, "12% is", true],
  // Each of the 128 columns of the 4 tiles is read from one bank, in 31 extra passes.
  "bank-conflicts": [true, "it has 3,968", true],
  divergence: [true, expect.stringMatching(/^1[67]\.\d on average/), true],
  reduction: [expect.anything(), "see Problems"],
  warps: [expect.stringMatching(/of 64 are wrong/), true],
  atomics: ["6 of 10 are wrong", "see Problems"],
  streams: [true, "0 streams do", true],
};

describe.each(lessons)("$title", { timeout: 600_000 }, (lesson) => {
  test("fails as given, and passes when mended", async () => {
    expect(await check(lesson, [])).toEqual(asGiven[lesson.id]);
    expect(await check(lesson, lesson.answer)).toEqual(asGiven[lesson.id].map(() => true));
  });

  test.each(lesson.answer.length > 1 && lesson.id !== "coalescing" ? lesson.answer : [])(
    "fails with only %j mended",
    async (before, after) => {
      expect(await check(lesson, [[before, after]])).toContainEqual(expect.any(String));
    },
  );
});

test("a lesson is not passed by doing the work on the host", { timeout: 600_000 }, async () => {
  const onHost = "int h[n]; for (int i = 0; i < n; i++) h[i] = i * i; cudaMemcpy(out, h, sizeof h, cudaMemcpyDefault);";
  expect(await check(lessons[0], [["squares<<<4, 256>>>(out);", onHost]])).toEqual([true, "no kernel ran"]);
});

test("memory that the program never set is not taken for zeros", { timeout: 600_000 }, async () => {
  const lesson = lessons.find(({ id }) => id === "atomics");
  const changes = [...lesson.answer, ["cudaMemset(counts, 0, 10 * sizeof(int));", ""]];
  expect(await check(lesson, changes)).toEqual([true, "see Problems"]);
});
