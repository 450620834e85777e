import { afterAll, beforeAll, describe, expect, expectTypeOf, test } from "vitest";
import { type Context, createContext, OutOfMemoryError, UsageError } from "warploom";
import { devices } from "./devices.ts";

const ramp = (length: number) => Uint8Array.from({ length }, (_, index) => (index * 7) % 251);
const same = (a: Uint8Array, b: Uint8Array) => Buffer.compare(a, b) === 0;

describe.each([devices.webgpu, devices.emulator])("on $device", (options) => {
  let context: Context;
  beforeAll(async () => {
    context = await createContext(options);
  });
  afterAll(() => context.dispose());

  test("the element type flows to read, and an array of any length keeps its bytes", async () => {
    const doubles = await context.upload(Float64Array.of(0.1, -2)).read();
    expectTypeOf(doubles).toExtend<Float64Array>();
    expect(doubles).toEqual(Float64Array.of(0.1, -2));
    for (const length of [0, 1, 7]) expect(await context.upload(ramp(length)).read()).toEqual(ramp(length));
    expect(await context.upload(Buffer.from("ab")).read()).toEqual(Uint8Array.of(97, 98));
  });

  test.each([1, 2, 3, 4, 16, 128])(
    "a pattern of %i bytes fills a long unaligned range and nothing else",
    async (size) => {
      using array = context.upload(ramp(10_000));
      const pattern = ramp(size + 1).slice(1);
      array.subarray(3, 9_997).fill(pattern);
      const expected = ramp(10_000).map((byte, index) =>
        index < 3 || index >= 9_997 ? byte : pattern[(index - 3) % size],
      );
      expect(await array.read()).toEqual(expected);
    },
  );

  test("large transfers at odd offsets keep their order", async () => {
    const data = ramp(600_001);
    using array = context.allocate(Uint8Array, 700_000);
    const expected = new Uint8Array(700_000).fill(9);
    array.fill(9);
    array.subarray(5).write(data);
    expected.set(data, 5);
    context.queue.copy(array.subarray(2), array.subarray(1, 650_000));
    expected.copyWithin(2, 1, 650_000);
    array.region({ offset: 1, width: 999, height: 300, rowPitch: 1001 }).write(data.subarray(0, 999 * 300));
    for (let y = 0; y < 300; y++) expected.set(data.subarray(999 * y, 999 * (y + 1)), 1 + 1001 * y);
    expect(same(await array.subarray(1, 699_999).read(), expected.subarray(1, 699_999))).toBe(true);
  });

  test("shared memory of the host is uploaded, written and read into", async () => {
    const shared = new Uint8Array(new SharedArrayBuffer(300_001)).subarray(1);
    shared.set(ramp(300_000));
    using array = context.upload(shared);
    shared.reverse();
    array.subarray(4).write(shared.subarray(4));
    await array.read(shared.fill(0));
    expect(same(shared.slice(), ramp(300_000).reverse().with(0, 0).with(1, 7).with(2, 14).with(3, 21))).toBe(true);
  });

  test("boxes of an image are read, written and copied", async () => {
    const image = context.createImage({ width: 3, height: 2, depth: 2, channels: 2, type: "u16" });
    image.region({ x: 1, y: 1 }).write(Uint16Array.of(1, 2, 3, 4, 5, 6, 7, 8));
    context.queue.copy(image.region({ width: 1, depth: 1 }), image.region({ x: 1, y: 1, z: 1 }));
    expect([...(await image.read())]).toEqual([5, 6, 0, 0, 0, 0, 7, 8, 1, 2, 3, 4, 0, 0, 0, 0, 0, 0, 0, 0, 5, 6, 7, 8]);
    expect(() => image.region({ x: 2, width: 2 })).toThrow(UsageError);
  });

  test("a mapping is written back when it is unmapped", async () => {
    const array = context.upload(Int32Array.of(1, 2, 3));
    {
      using mapping = await context.queue.map(array.subarray(1));
      mapping.data[0] += 10;
    }
    const readOnly = await context.queue.map(array, "read");
    readOnly.data[0] = 99;
    readOnly.unmap();
    expect(await array.read()).toEqual(Int32Array.of(1, 12, 3));
  });

  test("freed memory comes back zeroed", async () => {
    for (let round = 0; round < 4; round++) {
      using array = context.allocate(Uint32Array, 1000);
      expect(new Set(await array.read())).toEqual(new Set([0]));
      await array.fill(0xdeadbeef);
    }
  });

  test("retain and release count, dispose counts once, and a view holds nothing", async () => {
    const before = context.memoryUsage;
    const array = context.upload(Uint8Array.of(1, 2), { label: "pair" }).retain();
    const view = array.subarray(1);
    view.dispose();
    array.dispose();
    array.dispose();
    expect(await view.read()).toEqual(Uint8Array.of(2));
    expect(context.memoryUsage).toEqual({ allocations: before.allocations + 1, bytes: before.bytes + 2 });
    array.release();
    expect(context.memoryUsage).toEqual(before);
    expect(() => view.read()).toThrow("pair was used after it was disposed");
  });

  test("bad ranges and types throw, and change nothing", async () => {
    const array = context.upload(Float32Array.of(1, 2));
    using other = await createContext(devices.emulator);
    expect(() => array.write(new Float32Array(3))).toThrow(/12 bytes do not fit the 8/);
    expect(() => array.write(Int32Array.of(1))).toThrow(/holds Float32Array elements, not Int32Array/);
    expect(() => array.write([1, 2])).toThrow(/not an Array/);
    expect(() => array.subarray(1, 3)).toThrow(UsageError);
    expect(() => array.as(Uint8Array).subarray(1).as(Uint16Array)).toThrow(/not whole Uint16Array elements/);
    expect(() => array.as(Uint8Array).fill(256)).toThrow(/256 is not an element/);
    expect(() => array.fill(new Uint8Array(129))).toThrow(/1 to 128 bytes/);
    expect(() => other.queue.fill(array, 0)).toThrow(/belongs to another context/);
    expect(() => context.allocate(Float32Array, 2 ** 31)).toThrow(OutOfMemoryError);
    expect(await array.read()).toEqual(Float32Array.of(1, 2));
  });
});
