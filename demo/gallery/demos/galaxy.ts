import { clamp, formatCount } from "../../ui/format.ts";
import { choice, slider } from "../controls.ts";
import { cover, type Demo, type Scene, type Setting } from "../demo.ts";
import cuda from "./galaxy.cu?raw";
import ptx from "./galaxy.ptx?raw";
import { type Disc, scatterStars } from "./galaxy-stars.ts";

const BLOCK = 128;
/** After this long the stars have scattered, and the show begins again. */
const LIFETIME = 18;

const scenario = choice("Scene", ["Collision", "Spiral"]);
const speed = slider("Speed", 1, { min: 0.1, max: 3 });
const zoom = slider("Zoom", 1, { min: 0.3, max: 3 });

const scenarios: Record<typeof scenario.state.value, readonly Disc[]> = {
  Collision: [
    { centre: [-0.85, 0.3, 0], velocity: [0.03, -0.27, 0], mass: 1, radius: 1.05, tilt: 0.15 },
    { centre: [1.42, -0.5, 0], velocity: [-0.05, 0.45, 0], mass: 0.6, radius: 0.75, tilt: 0.75 },
  ],
  Spiral: [{ centre: [0, 0, 0], velocity: [0, 0, 0], mass: 2, radius: 1.8, tilt: 0 }],
};

function start({ context, module, detail, pixels, width, height }: Setting): Scene {
  const { queue } = context;
  const count = [4096, 24_576, 65_536, 131_072, 262_144][detail];
  const sources = [64, 64, 512, 1024, 4096][detail];
  const coarse = [4, 8, 8, 12, 20][detail];
  const bodies = context.allocate(Float32Array, 4 * count);
  const velocities = context.allocate(Float32Array, 4 * count);
  const sharp = context.allocate(Uint32Array, 4 * width * height);
  const glow = context.allocate(Uint32Array, (4 * width * height) / coarse ** 2);
  const eachStar = { grid: count / BLOCK, block: BLOCK };
  let [yaw, pitch, age, shown] = [0, 0.75, 0, ""];

  return {
    frame({ playing }) {
      if (shown !== scenario.state.value || age > LIFETIME) {
        const stars = scatterStars(scenarios[scenario.state.value], count, sources);
        queue.write(bodies, stars.bodies);
        queue.write(velocities, stars.velocities);
        [age, shown] = [0, scenario.state.value];
      }
      const dt = playing ? speed.state.value * (detail < 2 ? 0.035 : 0.008) : 0;
      age += dt;
      const scale = 0.33 * zoom.state.value;
      const exposure = (0.0055 * (scale * height) ** 2) / count;
      const film = [sharp, glow, width, height, coarse];
      queue.fill(sharp, 0);
      queue.fill(glow, 0);
      queue.launch(module.kernel("gravitate"), eachStar, [bodies, velocities, sources, dt]);
      queue.launch(module.kernel("shine"), eachStar, [bodies, velocities, dt, ...film, yaw, pitch, scale]);
      queue.launch(module.kernel("expose"), cover(width, height), [pixels, ...film, exposure]);
      return { more: playing, caption: `${formatCount(count)} stars, ${formatCount(count * sources)} forces` };
    },
    drag({ dx, dy }) {
      yaw += 3 * dx;
      pitch = clamp(pitch - 3 * dy, 0, Math.PI / 2);
    },
  };
}

export const galaxy: Demo = {
  id: "galaxy",
  title: "Galaxies",
  shows: "Shared memory, atomics",
  about:
    "An N-body simulation. Blocks pass bodies through shared memory between barriers, and every star adds its light to the picture with atomics.",
  hint: "Drag to turn",
  cuda,
  ptx,
  spotlight: "rsqrtf(dot(r, r)",
  blocks: { gravitate: [BLOCK], shine: [BLOCK] },
  widths: [192, 512, 768, 1152, 1600],
  controls: [scenario, speed, zoom],
  start,
};
