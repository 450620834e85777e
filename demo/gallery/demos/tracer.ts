import { clamp, plural } from "../../ui/format.ts";
import { slider } from "../controls.ts";
import { cover, type Demo, type Scene, type Setting } from "../demo.ts";
import cuda from "./tracer.cu?raw";
import ptx from "./tracer.ptx?raw";

const CONVERGED = 4096;

const aperture = slider("Aperture", 0.15, { min: 0, max: 0.8 });
const bounces = slider("Bounces", 6, { min: 1, max: 12, step: 1 });

function start({ context, module, pixels, width, height }: Setting): Scene {
  const film = context.allocate(Float32Array, 4 * width * height);
  let [yaw, pitch, taken, exposed] = [0.12, 0.26, 0, ""];

  return {
    frame({ playing, effort }) {
      const camera = [bounces.state.value, yaw, pitch, aperture.state.value];
      if (exposed !== String(camera)) [taken, exposed] = [0, String(camera)];
      const samples = Math.min(Math.floor(effort), 64);
      const args = [pixels, film, width, height, taken, samples, ...camera];
      context.queue.launch(module.kernel("trace"), cover(width, height), args);
      taken += samples;
      return { more: playing && taken < CONVERGED, effort: samples, caption: `${plural(taken, "path")} a pixel` };
    },
    drag({ dx, dy }) {
      yaw -= 2.5 * dx;
      pitch = clamp(pitch + 2 * dy, 0.03, 1.4);
    },
  };
}

export const tracer: Demo = {
  id: "tracer",
  title: "Path tracer",
  shows: "Divergence, constants",
  about:
    "Each thread follows rays through glass, metal and chalk in a __constant__ scene. Every frame adds as many paths as your device has time for.",
  hint: "Drag to walk around",
  cuda,
  ptx,
  spotlight: "float inside =",
  widths: [160, 384, 768, 1152, 1600],
  controls: [aperture, bounces],
  start,
};
