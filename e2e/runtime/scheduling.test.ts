/** The scheduler's promises, on a device that records its submissions. */
import { describe, expect, test, vi } from "vitest";
import { OutOfMemoryError } from "warploom";
import { gate, one } from "./devices.ts";
import ptx from "./kernels.ptx?raw";
import { type Delays, openPlainDevice } from "./plain-device.ts";

async function open(delays?: Delays) {
  const device = await openPlainDevice(delays);
  const { kernels } = await device.context.loadModule(ptx);
  const array = (label?: string) => device.context.allocate(Uint32Array, 1, { label });
  const bump = (target, x, options = {}) => target.launch(kernels.mix, { ...one, ...options }, [x, x, 1, 1]);
  return { ...device, kernels, array, bump, queue: device.context.queue };
}

describe("batching", () => {
  test("an idle device gets the first command at once, and the rest before the task ends", async () => {
    const { queue, array, bump, submissions } = await open();
    const x = array();
    const events = [bump(queue, x), bump(queue, x), bump(queue, x)];
    expect(events.map(({ status }) => status)).toEqual(["submitted", "queued", "queued"]);
    await undefined;
    expect(submissions).toEqual([["launch"], ["launch", "launch"]]);
  });

  test("batches grow under a long burst, and an immediate queue makes none", async () => {
    const { context, queue, array, bump, submissions } = await open();
    const x = array();
    for (let launch = 0; launch < 3000; launch++) bump(queue, x);
    const sizes = submissions.slice(1).map(({ length }) => length);
    expect(sizes).toEqual(sizes.toSorted((a, b) => a - b));
    expect(sizes.at(-1)).toBeGreaterThan(sizes[0]);
    await queue.finish();
    const immediate = context.createQueue({ immediate: true });
    expect([bump(immediate, x), bump(immediate, x)].map(({ status }) => status)).toEqual(["submitted", "submitted"]);
  });

  test("the uploads, launches and reads of many streams are grouped by kind in one submission", async () => {
    const { queue, array, bump, submissions } = await open();
    bump(queue, array());
    const streams = [1, 2, 3].map(() => ({ stream: queue.createStream(), x: array() }));
    const reads = streams.map(({ stream, x }) => {
      stream.write(x, Uint32Array.of(1));
      bump(stream, x);
      return stream.read(x);
    });
    await Promise.all(reads);
    expect(submissions[1]).toEqual(["write", "write", "write", "launch", "launch", "launch", "read", "read", "read"]);
  });
});

describe("streams", () => {
  test("one that waits on the host or on a pipeline holds no other back", async () => {
    const [host, pipeline] = [gate(), gate()];
    const { queue, kernels, array, bump } = await open({
      compile: (name) => (name === "trap_if" ? pipeline : undefined),
    });
    const [first, second, third] = [1, 2, 3].map(() => queue.createStream());
    first.hostTask(() => host);
    second.launch(kernels.trap_if, one, [0]);
    const held = [bump(first, array()), bump(second, array())];
    await bump(third, array());
    expect(held.map(({ status }) => status)).toEqual(["queued", "queued"]);
    host.open();
    pipeline.open();
    await queue.finish();
    expect(held.map(({ status }) => status)).toEqual(["complete", "complete"]);
  });

  test("more blocked commands than streams still let a free one pass", async () => {
    const { context, array, bump } = await open();
    const queue = context.createQueue({ outOfOrder: true, computeStreams: 2 });
    const blocked = gate();
    const held = [1, 2, 3].map(() => bump(queue, array(), { waitFor: [blocked] }));
    await bump(queue, array());
    blocked.open();
    await queue.finish();
    expect(held.every(({ status }) => status === "complete")).toBe(true);
  });

  test("an out-of-order queue goes round robin, and continues a dependency's stream", async () => {
    const { context, array, bump } = await open();
    const queue = context.createQueue({ outOfOrder: true, profiling: true, computeStreams: 3 });
    const a = bump(queue, array(), { label: "a" });
    bump(queue, array(), { label: "b" });
    bump(queue, array(), { label: "after a", waitFor: [a] });
    bump(queue, array(), { label: "c" });
    bump(queue, array(), { label: "d" });
    queue.fill(array(), 1);
    await queue.finish();
    const { traceEvents } = queue.trace();
    const trackOf = (name) => {
      const { tid } = traceEvents.find((event) => event.name === name);
      return traceEvents.find((event) => event.ph === "M" && event.tid === tid).args.name;
    };
    const tracks = ["a", "b", "after a", "c", "d", "fill"].map(trackOf);
    expect(tracks).toEqual(["compute 0", "compute 1", "compute 0", "compute 2", "compute 1", "transfer 0"]);
  });

  test("events cross contexts", async () => {
    const slow = gate();
    const [first, second] = [await open({ execute: () => slow }), await open()];
    const cause = first.bump(first.queue, first.array());
    const effect = second.bump(second.queue, second.array(), { waitFor: [cause] });
    await new Promise((resolve) => setTimeout(resolve));
    expect(effect.status).toBe("queued");
    slow.open();
    await effect;
    expect(cause.status).toBe("complete");
  });
});

describe("lifetimes", () => {
  test("a waiting command keeps what it names and what stored pointers lead to, and nothing else", async () => {
    const { queue, array, bump, freed } = await open();
    const [named, pointedTo, unrelated] = ["named", "pointed to", "unrelated"].map(array);
    expect(pointedTo.address).toBeGreaterThan(0n);
    const blocked = gate();
    const stream = queue.createStream();
    bump(stream, named, { waitFor: [blocked] });
    for (const each of [named, pointedTo, unrelated]) each.dispose();
    await bump(queue, array());
    expect(freed).toEqual(["unrelated"]);
    blocked.open();
    await stream.finish();
    await bump(queue, array());
    expect(freed.toSorted()).toEqual(["named", "pointed to", "unrelated"]);
  });

  test("memory that turns out not to exist fails the commands that use it, and no others", async () => {
    const { context, array, bump } = await open({
      allocate: (label) => (label === "huge" ? Promise.reject() : undefined),
    });
    const queue = context.createQueue({ outOfOrder: true });
    const [doomed, spared] = [bump(queue, array("huge")), bump(queue, array())];
    await expect(doomed).rejects.toThrow(OutOfMemoryError);
    await spared;
    expect(spared.status).toBe("complete");
  });
});

describe("failures", () => {
  const upset = () => Promise.reject(new Error("upset"));

  test("one follows queue order until it has been reported, even long after it happened", async () => {
    const { queue, array } = await open();
    const x = array();
    const failed = queue.hostTask(upset);
    await new Promise((resolve) => setTimeout(resolve));
    await expect(x.read()).rejects.toThrow("upset");
    expect(await x.read()).toEqual(Uint32Array.of(0));
    await expect(queue.marker({ waitFor: [failed] })).rejects.toThrow("upset");
  });

  test("one that nobody awaits is announced, once", async () => {
    const { context, array, bump, unhandled } = await open();
    const [ignored, awaited] = [context.createQueue(), context.createQueue()];
    vi.useFakeTimers();
    ignored.hostTask(upset);
    await expect(awaited.hostTask(() => Promise.reject(new Error("heard")))).rejects.toThrow("heard");
    for (let frame = 0; frame < 3; frame++) {
      bump(ignored, array());
      await vi.advanceTimersByTimeAsync(1000);
    }
    vi.useRealTimers();
    expect(unhandled).toEqual([new Error("upset")]);
  });

  test("finish reports one that the round robin has long since covered", async () => {
    const { context, array, bump } = await open();
    const queue = context.createQueue({ outOfOrder: true, computeStreams: 2 });
    const x = array();
    queue.hostTask(upset);
    await new Promise((resolve) => setTimeout(resolve));
    for (let launch = 0; launch < 1000; launch++) bump(queue, x);
    await expect(queue.finish()).rejects.toThrow("upset");
    await queue.finish();
  });

  test("a long chain behind a gate is released without recursion", async () => {
    const { queue, array, bump } = await open();
    const [x, blocked] = [array(), gate()];
    queue.marker({ waitFor: [blocked] });
    const events = Array.from({ length: 30_000 }, () => bump(queue, x));
    blocked.open();
    await queue.finish();
    expect(events.every(({ status }) => status === "complete")).toBe(true);
  });
});
