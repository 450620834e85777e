import { clamp } from "../../ui/format.ts";
import { choice, slider } from "../controls.ts";
import { cover, type Demo, type Drag, type Scene, type Setting } from "../demo.ts";
import cuda from "./fluid.cu?raw";
import ptx from "./fluid.ptx?raw";

const swirl = slider("Swirl", 0.3, { min: 0, max: 1 });
const fade = slider("Fade", 0.15, { min: 0, max: 1 });
const stirring = choice("Paddles", ["On", "Off"]);

const inks = [
  [1.7, 0.36, 0.14],
  [0.14, 0.5, 1.7],
  [1.6, 0.95, 0.2],
  [0.1, 1.1, 0.95],
];
/** A paddle is a position, a velocity and an ink. */
const PADDLE_FLOATS = 8;
const MOST_PADDLES = 4;

function wanderingPaddle(index: number, time: number, step: number): number[] {
  const at = (t: number): number[] => [
    0.8 + 0.56 * Math.sin((0.8 + 0.13 * index) * t + 2.1 * index),
    0.5 + 0.32 * Math.sin((1.3 - 0.2 * index) * t + 4 * index),
  ];
  const [now, next] = [at(time), at(time + 1.6 * step)];
  return [...now, next[0] - now[0], next[1] - now[1], ...inks[index], 0];
}

/** Ribbons of ink, so that the tank is never empty. */
function ribbons(width: number, height: number): Float32Array {
  const ink = new Float32Array(4 * width * height);
  for (let index = 0; index < width * height; index++) {
    const [x, y] = [(index % width) / height, Math.floor(index / width) / height];
    const band = 9 * (y + 0.13 * Math.sin(4.5 * x + 3 * y) + 0.04 * Math.sin(11 * x)) + 9;
    const strength = 0.6 * Math.sin(Math.PI * band) ** 2 * Math.sin(Math.PI * y) * Math.sin((Math.PI * x) / 1.6);
    const colour = inks[Math.floor(band) % inks.length];
    for (let channel = 0; channel < 3; channel++) ink[4 * index + channel] = strength * colour[channel];
  }
  return ink;
}

function start({ context, module, detail, pixels, width, height }: Setting): Scene {
  const { queue } = context;
  const fine = 4;
  const [columns, rows] = [width / fine, height / fine];
  const sweeps = [3, 6, 10, 14, 20][detail];
  const step = detail < 2 ? 0.03 : 0.012;
  const eachCell = cover(columns, rows);
  const [flow, pushed, calm] = [0, 1, 2].map(() => context.allocate(Float32Array, 2 * columns * rows));
  const [pressure, relaxed] = [0, 1].map(() => context.allocate(Float32Array, columns * rows));
  const ink = [context.upload(ribbons(width, height)), context.allocate(Float32Array, 4 * width * height)];
  const paddles = context.allocate(Float32Array, PADDLE_FLOATS * MOST_PADDLES);
  const solve = context.record((graph) => {
    for (let sweep = 0; sweep < sweeps; sweep++) {
      graph.launch(module.kernel("relax"), eachCell, [relaxed, pressure, pushed, columns, rows]);
      graph.launch(module.kernel("relax"), eachCell, [pressure, relaxed, pushed, columns, rows]);
    }
    graph.launch(module.kernel("project"), eachCell, [flow, pushed, pressure, columns, rows]);
  });
  let time = 0;
  let hand: Drag | undefined;

  return {
    frame({ playing }) {
      const moving =
        playing && stirring.state.value === "On" ? [0, 1, 2].map((i) => wanderingPaddle(i, time, step)) : [];
      if (hand) {
        const push = [hand.dx, hand.dy].map((distance) => clamp(1.5 * distance, -0.05, 0.05));
        moving.push([hand.x, hand.y, ...push, ...inks[Math.floor(time + 3) % inks.length], 0]);
      }
      hand = undefined;
      queue.write(
        paddles,
        Float32Array.from({ length: paddles.length }, (_, i) => moving[i >> 3]?.[i & 7] ?? 0),
      );
      const stirrers = [paddles, moving.length];
      if (playing) {
        time += step;
        const eddies = 0.25 * swirl.state.value;
        queue.launch(module.kernel("advect"), eachCell, [pushed, flow, columns, rows, ...stirrers, eddies]);
        queue.replay(solve);
      }
      ink.reverse();
      // Paused water carries nothing and fades nothing, but a hand still leaves ink in it.
      const [current, keep] = playing ? [flow, 1 - 0.6 * step * fade.state.value] : [calm, 1];
      const dyeing = [pixels, ...ink, width, height, current, fine, ...stirrers, keep];
      queue.launch(module.kernel("dye"), cover(width, height), dyeing);
      return {
        more: playing,
        caption: `${columns} × ${rows} cells, ${playing ? `${2 * sweeps + 3} launches` : "paused"}`,
      };
    },
    drag({ x, y, dx, dy }) {
      hand = { x, y, dx: dx + (hand?.dx ?? 0), dy: dy + (hand?.dy ?? 0) };
    },
  };
}

export const fluid: Demo = {
  id: "fluid",
  title: "Ink in water",
  shows: "Stencils, graph replay",
  about:
    "Stable fluids with vorticity confinement. The pressure solver's many small launches are recorded once and replayed as a graph.",
  hint: "Drag to stir",
  cuda,
  ptx,
  spotlight: "0.2495f",
  widths: [160, 384, 768, 1152, 1600],
  controls: [stirring, swirl, fade],
  start,
};
