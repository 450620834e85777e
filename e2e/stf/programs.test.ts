import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { createTaskContext, grid } from "warploom/stf";
import { kernelFrom, useDevices } from "./devices.ts";

const devices = useDevices({ device: "emulator" }, { device: "emulator" }, { device: "webgpu" });
const HOST = "host";
const DATA = 3;

const anyDatum = fc.nat(DATA - 1);
const anyPlace = fc.oneof(
  fc.constant("host"),
  fc.record({ members: fc.shuffledSubarray([0, 1, 2], { minLength: 1, maxLength: 1 }) }),
  fc.record({
    members: fc.shuffledSubarray([0, 1, 2], { minLength: 2 }),
    partition: fc.constantFrom("blocked", "cyclic", { tiled: 4 }),
  }),
);
const anyStep = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      kind: fc.constant("mix"),
      place: anyPlace,
      x: anyDatum,
      y: anyDatum,
      z: anyDatum,
      c: fc.nat(99),
      offset: fc.integer({ min: -2, max: 2 }),
      replicate: fc.boolean(),
      delay: fc.nat(2),
    }),
  },
  fc.record({ kind: fc.constant("total"), place: anyPlace, x: anyDatum }),
  fc.record({ kind: fc.constant("wait"), x: anyDatum }),
  fc.record({ kind: fc.constant("flush") }),
);

/** A device on its own is the same place each time, so tasks there can be repeats. */
function placeOf({ members, partition }) {
  const chosen = members.map((member) => devices[member]);
  return chosen.length > 1 ? grid(chosen, partition) : chosen[0];
}

function ownerOf(index, length, { members, partition }) {
  const tile = partition?.tiled ?? (partition === "cyclic" ? 1 : Math.ceil(length / members.length));
  return members[Math.floor(index / tile) % members.length];
}

/** Runs a program one element at a time, and counts the elements that any runtime would have to move. */
class Model {
  moved = 0;

  constructor(initial) {
    this.values = initial.map((array) => array.slice());
    this.holders = initial.map((array) => Array.from(array, () => new Set([HOST])));
  }

  fetch(datum, index, reader) {
    const holders = this.holders[datum][index];
    if (!holders || holders.has(reader)) return;
    // One device reaches another only by way of the host.
    this.moved -= holders.size;
    this.moved += holders.add(HOST).add(reader).size;
  }

  fetchAll(datum, readers) {
    for (const reader of readers) for (const index of this.values[datum].keys()) this.fetch(datum, index, reader);
  }

  runnerOf(place, index) {
    return place === "host" ? HOST : ownerOf(index, this.values[0].length, place);
  }

  mix({ place, x, y, z, c, offset, replicate }) {
    const { values } = this;
    if (replicate) this.fetchAll(x, place.members ?? [HOST]);
    for (const index of values[z].keys()) {
      const reach = Math.abs(offset);
      for (let near = index - reach; near <= index + reach; near++) this.fetch(x, near, this.runnerOf(place, index));
      this.fetch(y, index, this.runnerOf(place, index));
    }
    values[z] = values[z].map((_, i) => mixed({ c, offset, x: values[x], y: values[y] }, i));
    this.holders[z] = Array.from(values[z], (_, index) => new Set([this.runnerOf(place, index)]));
  }

  total({ place, x }) {
    for (const index of this.values[x].keys()) this.fetch(x, index, this.runnerOf(place, index));
    const finisher = place.members?.[0] ?? HOST;
    this.fetch(DATA, 0, finisher);
    this.values[DATA][0] = this.values[x].reduce((sum, value) => sum + value, this.values[DATA][0]);
    this.holders[DATA] = [new Set([finisher])];
  }
}

const mixed = ({ c, offset, x, y }, i) => 3 * x[Math.min(Math.max(i + offset, 0), x.length - 1)] + y[i] + c;

/** Counts the bytes that reach the runtime's queues, leaving out a grid's status words and partial results. */
function watchTransfers() {
  const queues = Object.getPrototypeOf(devices[0].queue);
  const spies = ["read", "write"].map((method) => vi.spyOn(queues, method));
  return () => {
    const moved = spies.flatMap((spy) => spy.mock.calls.map(([memory]) => memory));
    for (const spy of spies) spy.mockRestore();
    return moved.filter(({ label }) => label.startsWith("data")).reduce((sum, { byteLength }) => sum + byteLength, 0);
  };
}

test.each([false, true])("random programs mean what they would in sequence (recorded: %s)", async (recorded) => {
  const [mix, total] = await Promise.all(["mix", "total"].map((name) => kernelFrom(devices[0], name)));
  const property = async (length, program) => {
    const arrays = Array.from({ length: DATA }, (_, datum) => Int32Array.from({ length }, (_, i) => 7 * i + datum));
    arrays.push(Int32Array.of(5));
    const model = new Model(arrays);
    const bytesMoved = watchTransfers();
    const tasks = createTaskContext(devices[0], { recorded });
    const data = arrays.map((array) => tasks.data(array));
    const waits = [];

    for (const step of program) {
      const place = step.place?.members && placeOf(step.place);
      if (step.kind === "flush") tasks.flush();
      if (step.kind === "wait") {
        model.fetchAll(step.x, [HOST]);
        waits.push([tasks.wait(data[step.x]), model.values[step.x]]);
      }
      if (step.kind === "total") {
        const given = { x: data[step.x].read({ halo: 0 }), sum: data[DATA].accumulate(place ? undefined : "sum") };
        const onHost = ({ x, sum }, i) => void sum.set([sum[0] + x[i]]);
        tasks.parallelFor(length, given, place ? total : onHost, { place });
        model.total(step);
      }
      if (step.kind === "mix") {
        // Reading a neighbour of what is being written would be a race.
        const offset = step.x === step.z ? 0 : step.offset;
        const x = data[step.x].read(step.replicate ? {} : { halo: Math.abs(offset) });
        const given = { c: step.c, offset, x, y: data[step.y].read({ halo: 0 }), z: data[step.z].write() };
        const onHost = async (values) => {
          if (step.delay > 0) await new Promise((resolve) => setTimeout(resolve, step.delay));
          values.z.set(values.z.map((_, i) => mixed(values, i)));
        };
        if (place) tasks.parallelFor(length, given, mix, { place });
        else tasks.host(given, onHost);
        model.mix({ ...step, offset });
      }
    }
    await tasks.finalize();
    for (const datum of arrays.keys()) model.fetchAll(datum, [HOST]);

    expect([bytesMoved(), tasks.statistics.bytesMoved]).toEqual([4 * model.moved, 4 * model.moved]);
    expect(arrays).toEqual(model.values);
    for (const [actual, expected] of waits) expect(await actual).toEqual(expected);
  };
  const anyProgram = fc.array(anyStep, { maxLength: 10, size: "max" }).map((steps) => [...steps, ...steps.slice(0, 4)]);
  await fc.assert(fc.asyncProperty(fc.integer({ min: 1, max: 30 }), anyProgram, property), { numRuns: 60 });
});
