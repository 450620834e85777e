/** Random commands over several queues and streams, which must do what running them one by one would. */
import fc from "fast-check";
import type { CommandTarget, Context, DeviceEvent, DeviceMemory, Kernel } from "warploom";
import { gate, one } from "./devices.ts";

const ARRAYS = 5;
const BYTES = 96;
/** Two in-order queues, two out-of-order ones, and two streams of the first of those. */
const LANES = 6;
const OUT_OF_ORDER = [2, 3];
const STREAMS = [4, 5];

const kinds = [
  "launch",
  "launch",
  "write",
  "copy",
  "fill",
  "read",
  "replay",
  "host",
  "barrier",
  "marker",
  "renew",
] as const;

const step = fc.record({
  kind: fc.constantFrom(...kinds),
  lane: fc.nat(LANES - 1),
  target: fc.nat(ARRAYS - 1),
  source: fc.nat(ARRAYS - 1),
  width: fc.integer({ min: 1, max: 24 }),
  height: fc.constantFrom(1, 1, 2, 3),
  targetOffset: fc.nat(20),
  sourceOffset: fc.nat(20),
  salt: fc.nat(255),
  twist: fc.constantFrom(
    "none",
    "none",
    "none",
    "none",
    "none",
    "gate",
    "gate",
    "open",
    "fallible",
    "fallible",
    "flush",
    "upset",
  ),
});

/** An upset is a failing dependency or, in a program without failures, a pause. A fallible one could fail. */
export const programs = fc.record({
  withFailures: fc.boolean(),
  steps: fc.array(step, { minLength: 1, maxLength: 60, size: "max" }),
});

type RandomCommands = typeof programs extends fc.Arbitrary<infer T> ? T : never;
type Step = RandomCommands["steps"][number];

interface Issued {
  readonly step: Step;
  readonly done: PromiseLike<unknown>;
  readonly event: DeviceEvent;
  /** All the commands that it follows, directly or not. */
  readonly after: Set<Issued>;
  readonly reads: readonly object[];
  readonly writes: readonly object[];
  readonly fails: boolean;
}

export interface Outcome {
  readonly failed: boolean[];
  readonly seen: unknown[];
}

const pitchOf = ({ width }: Step): number => width + 1;
const cells = (step: Step, offset: number): number[] =>
  Array.from(
    { length: step.width * step.height },
    (_, at) => offset + Math.floor(at / step.width) * pitchOf(step) + (at % step.width),
  );
const payload = ({ salt }: Step, length: number): Uint8Array => Uint8Array.from({ length }, (_, at) => salt * at);
const patternOf = (step: Step): Uint8Array => payload(step, 1 + (step.salt % 9));

/** What the `mix` kernel computes. */
export function mix(target: Uint32Array, source: Uint32Array, length: number, salt: number): void {
  for (let at = 0; at < length; at++) target[at] = Math.imul(target[at], 31) + source[at] + salt;
}

/** Applies a step to the model, and gives what a read would see. */
function simulate(step: Step, target: Uint8Array, source: Uint8Array): number[] | undefined {
  const at = cells(step, step.targetOffset);
  const taken = cells(step, step.sourceOffset).map((index) => source[index]);
  const store = (values: ArrayLike<number>): void => {
    for (const [index, cell] of at.entries()) target[cell] = values[index % values.length];
  };
  if (step.kind === "write") store(payload(step, at.length));
  if (step.kind === "copy") store(taken);
  if (step.kind === "fill" || step.kind === "replay") store(patternOf(step));
  if (step.kind === "launch" || step.kind === "replay")
    mix(new Uint32Array(target.buffer), new Uint32Array(source.buffer), step.width, step.salt);
  return step.kind === "read" ? taken : undefined;
}

/** The earlier commands that a step follows with no wait list. */
function impliedBy(step: Step, earlier: readonly Issued[]): Issued[] {
  const queueOf = (lane: number): number => (STREAMS.includes(lane) ? OUT_OF_ORDER[0] : lane);
  const joins = ({ kind, lane }: Step): boolean => (kind === "barrier" || kind === "marker") && !STREAMS.includes(lane);
  return earlier.filter(({ step: other }) => {
    if (queueOf(other.lane) !== queueOf(step.lane)) return false;
    if (joins(step) || (joins(other) && other.kind === "barrier")) return true;
    return other.lane === step.lane && !OUT_OF_ORDER.includes(step.lane);
  });
}

/** Runs the program, and gives what happened beside what should have. */
export async function runProgram(
  context: Context,
  kernels: Record<string, Kernel>,
  program: RandomCommands,
): Promise<{ actual: Outcome; expected: Outcome }> {
  const queues = [
    {},
    { immediate: true },
    { outOfOrder: true },
    { outOfOrder: true, computeStreams: 2, transferStreams: 1 },
  ].map((options) => context.createQueue(options));
  const lanes: CommandTarget[] = [...queues, queues[2].createStream(), queues[2].createStream()];
  const aside = context.createQueue({ outOfOrder: true });
  const arrays = Array.from({ length: ARRAYS }, () => context.allocate(Uint8Array, BYTES));
  const models = arrays.map(() => new Uint8Array(BYTES));
  const gates: ReturnType<typeof gate>[] = [];
  const issued: Issued[] = [];
  const expected: unknown[] = [];

  for (const step of program.steps) {
    const { kind, twist, width, height } = step;
    if (kind === "renew") {
      arrays[step.target].dispose();
      arrays[step.target] = context.allocate(Uint8Array, BYTES);
      models[step.target] = new Uint8Array(BYTES);
      continue;
    }
    const [target, source] = [arrays[step.target], arrays[step.source]];
    const isOrdering = kind === "barrier" || kind === "marker";
    const writes = isOrdering || kind === "read" || kind === "host" ? [] : [target];
    const reads = isOrdering || kind === "write" || kind === "fill" ? [] : [source];
    const after = new Set(impliedBy(step, issued).flatMap((each) => [each, ...each.after]));
    const waitFor: PromiseLike<unknown>[] = [];
    for (const other of issued.toReversed()) {
      const conflicts =
        writes.some((array) => other.reads.includes(array)) ||
        [...reads, ...writes].some((array) => other.writes.includes(array));
      if (!conflicts || after.has(other)) continue;
      waitFor.push(other.event);
      for (const each of [other, ...other.after]) after.add(each);
    }
    const isUpset = twist === "upset" && program.withFailures && !isOrdering;
    if (isUpset && step.salt % 2 === 0) waitFor.push(Promise.reject(new Error("upset")));
    else if (isUpset || (twist === "fallible" && !isOrdering))
      waitFor.push(aside.launch(kernels.trap_if, one, [isUpset]));
    if (twist === "gate" && !isOrdering) waitFor.push(gates[gates.push(gate()) - 1]);

    const lane = lanes[step.lane];
    const options = { waitFor };
    const box = (array: typeof target, offset: number): DeviceMemory<Uint8Array> =>
      array.region({ offset, width, height, rowPitch: pitchOf(step) });
    const [to, from] = [box(target, step.targetOffset), box(source, step.sourceOffset)];
    const shape = { grid: 1, block: 32 };
    const args = [target, source, width, step.salt];
    let done: PromiseLike<unknown> | undefined;
    const enqueue: Record<typeof kind, () => DeviceEvent> = {
      launch: () => lane.launch(kernels.mix, { ...shape, waitFor }, args),
      copy: () => lane.copy(to, from, options),
      fill: () => lane.fill(to, patternOf(step), options),
      barrier: () => lane.barrier(),
      marker: () => lane.marker(),
      write() {
        const data = payload(step, width * height);
        const event = lane.write(to, data, options);
        data.fill(0xee);
        return event;
      },
      read() {
        const read = lane.read(from, options).then((bytes) => [...bytes]);
        done = read;
        return lane.hostTask(() => read, options);
      },
      host() {
        let wasEarly = false;
        const event = lane.hostTask(() => {
          wasEarly = [...after].some((other) => other.event.status !== "complete");
        }, options);
        done = event.then(() => (wasEarly ? "ran early" : undefined));
        return event;
      },
      replay() {
        using graph = context.record((recorder) => {
          recorder.fill(to, patternOf(step));
          recorder.launch(kernels.mix, shape, args);
        });
        return lane.replay(graph, options);
      },
    };
    const event = enqueue[kind]();
    const fails = isUpset || [...after].some((other) => other.fails);
    const settled = Promise.allSettled([done ?? event]).then(([result]) => result);
    issued.push({ step, event, done: settled, after, reads, writes, fails });
    expected.push(fails ? undefined : simulate(step, models[step.target], models[step.source]));

    if (twist === "open") gates.splice(step.salt % (gates.length || 1), 1)[0]?.open();
    if (twist === "flush") lane.flush();
    if (twist === "upset" && !program.withFailures) await new Promise((resolve) => setTimeout(resolve));
  }

  for (const each of gates.reverse()) each.open();
  const results = (await Promise.all(issued.map(({ done }) => done))) as PromiseSettledResult<unknown>[];
  await Promise.allSettled(queues.map((queue) => queue.finish()));
  const contents = await Promise.all(arrays.map((array) => array.read()));
  for (const each of [...arrays, ...lanes]) each.dispose();
  return {
    actual: {
      failed: results.map(({ status }) => status === "rejected"),
      seen: [...results.map((result) => (result.status === "fulfilled" ? result.value : undefined)), ...contents],
    },
    expected: { failed: issued.map(({ fails }) => fails), seen: [...expected, ...models] },
  };
}
