// An application's code, which declarations.test.ts type-checks against the declarations written with `layouts`.
import { type Context, type DeviceArray, defineStruct, type Module } from "warploom";

import simulation, { type Kernels, type Sim, type Types } from "./sim.cu";

declare const context: Context;
const module = await context.loadModule(simulation);
const { kernels, symbols, structs } = module;
const { queue } = context;
const one = { grid: 1, block: 1 };
const sim: Sim = { dt: 1, gravity: [1, 2] };
const particles = context.allocate(structs.Particle, 2);
const floats = context.upload(Float32Array.of(1, 2));
const ints = context.allocate(Int32Array, 2);

queue.launch(kernels.step, one, [sim, particles, floats, 2]);
queue.launch(kernels.step, one, [
  { dt: 1, gravity: { x: 1, y: 2 } },
  particles.subarray(1),
  floats.address,
  { i32: 1 },
]);
queue.launch(kernels.step, one, [{ struct: [] }, context.allocate(Uint8Array, 32), null, 0]);
queue.launch(kernels.gather, one, [{ values: floats, texture: 0n }, floats, [1, 2], ints, null]);
queue.launch(kernels.sum, one, [ints, { cells: new Int16Array(2) }, 1, 2]);
const first = (await particles.read()).get(0);
first.at.x += first.colour.w;
particles.write(structs.Particle.of(first));
(await symbols.weights.read()) satisfies Float32Array;
(await symbols["scene::presets"].read()).get(0).gravity.y satisfies number;
(await context.allocate(structs.Node, 1).read()).get(0).next satisfies bigint;
module.symbol("steps", Uint32Array) satisfies DeviceArray<Uint32Array>;
void (module satisfies Module);
particles satisfies DeviceArray;
(await context.loadModule<Kernels, Types>([simulation, ""])).kernels.step satisfies typeof kernels.step;

// @ts-expect-error: a wrong element type
queue.launch(kernels.step, one, [sim, particles, context.allocate(Float64Array, 2), 2]);
// @ts-expect-error: an array of another struct
queue.launch(kernels.step, one, [sim, context.allocate(structs.Sim, 2), floats, 2]);
// @ts-expect-error: a wrong element type, within a struct
queue.launch(kernels.gather, one, [{ values: ints, texture: 0n }, floats, [1, 2], null, null]);
// @ts-expect-error: a missing field
queue.launch(kernels.step, one, [{ dt: 1 }, particles, floats, 2]);
// @ts-expect-error: a missing element of a vector
queue.launch(kernels.step, one, [{ dt: 1, gravity: [1] }, particles, floats, 2]);
// @ts-expect-error: a field too many
queue.launch(kernels.step, one, [{ dt: 1, gravity: [1, 2], drag: 3 }, particles, floats, 2]);
// @ts-expect-error: a missing field of an element
structs.Particle.of({ at: [1, 2, 3], alive: 1 });
// @ts-expect-error: a misspelt symbol
symbols.wieghts;
// @ts-expect-error: a misspelt symbol
module.symbol("wieghts");
// @ts-expect-error: a symbol of another type
symbols.weights.write(new Int32Array(4));
// @ts-expect-error: structs of another type
particles.write(structs.Sim.of(sim));

const Vector = defineStruct("Vector", { data: { pointer: Float32Array }, length: "u32", stride: "u64" });
const Body = defineStruct("Body", { at: "f32x3", path: { array: Vector, length: 1 }, id: { type: "u8", align: 8 } });
const bodies = Body.of({ at: [1, 2, 3], path: [{ data: floats, length: 2, stride: 4 }], id: 1 });
(bodies.get(0).path[0].stride + 1n) satisfies bigint;
bodies.get(0).at.z satisfies number;
// @ts-expect-error: a wrong element type
Vector.of({ data: ints, length: 2, stride: 4 });
// @ts-expect-error: a missing field
Body.of({ at: [1, 2, 3], id: 1 });
// @ts-expect-error: an unknown type
defineStruct("Bad", { at: "f32x5" });
