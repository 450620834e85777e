import type { DeviceArray } from "warploom";
import { choice, slider } from "../controls.ts";
import { cover, type Demo, type Scene, type Setting, TILE } from "../demo.ts";
import cuda from "./mandelbrot.cu?raw";
import ptx from "./mandelbrot.ptx?raw";

const [FIRST_DEPTH, DEEPEST] = [4, 12.5];
/** Each picture of the dive is twice as close as the last. */
const OCTAVE = Math.log10(2);
const FRAMES_AN_OCTAVE = 50;

const place = choice("Place", ["Seahorse", "Wheel", "Star"]);
const precision = choice("Numbers", ["double", "float"]);
const depth = slider("Zoom", FIRST_DEPTH, { min: 0, max: DEEPEST, format: (power) => `10^${power.toFixed(1)}` });

/** Misiurewicz points: the set has detail there at every scale. `growth` is the iterations that a tenfold zoom adds. */
const places = {
  Wheel: { x: 0.05270091593784954, y: 0.6713076495841901, growth: 41 },
  Star: { x: -0.5622026215230373, y: 0.6428171490727752, growth: 18 },
  Seahorse: { x: -0.7756837680090538, y: 0.13646736829469008, growth: 61 },
};

interface View {
  readonly x: number;
  readonly y: number;
  /** The zoom, as a power of ten. */
  readonly depth: number;
}

interface Picture {
  readonly pixels: DeviceArray<Uint32Array>;
  readonly view: View;
  /** All but the depth that it was computed for. */
  readonly subject: string;
  rows: number;
}

function start({ context, module, pixels, width, height }: Setting): Scene {
  const { queue } = context;
  const pixelAt = (power: number): number => 2.5 / height / 10 ** power;
  const blank = (): Picture => ({
    pixels: context.allocate(Uint32Array, width * height),
    view: { x: 0, y: 0, depth: 0 },
    subject: "",
    rows: 0,
  });
  /** `next` is computed a few rows a frame, while `last` is stretched to stand in for it. */
  let [last, next] = [blank(), blank()];
  let centre = { ...places[place.state.value], name: place.state.value };

  function computeRows(rows: number): void {
    const { view } = next;
    const pixel = pixelAt(view.depth);
    const corner = [view.x - (pixel * width) / 2, view.y + (pixel * height) / 2];
    const limit = Math.round(centre.growth * (view.depth + 7));
    const args = [next.pixels, width, height, next.rows, ...corner, pixel, limit, 2.4 / centre.growth];
    queue.launch(module.kernel(`escape<${precision.state.value}>`), cover(width, rows), args);
    next.rows += rows;
  }

  function show({ pixels: source, view, rows }: Picture): void {
    const pixel = pixelAt(view.depth);
    const scale = pixelAt(depth.state.value) / pixel;
    const left = (centre.x - view.x) / pixel + (width / 2) * (1 - scale);
    const top = (view.y - centre.y) / pixel + (height / 2) * (1 - scale);
    queue.launch(module.kernel("stretch"), cover(width, height), [
      pixels,
      source,
      width,
      height,
      rows,
      left,
      top,
      scale,
    ]);
  }

  return {
    frame({ playing, effort }) {
      if (centre.name !== place.state.value) centre = { ...places[place.state.value], name: place.state.value };
      const subject = String([centre.x, centre.y, precision.state.value]);
      const ahead = next.view.depth - depth.state.value;
      const isCurrent = next.subject === subject && (playing ? ahead > -1e-9 && ahead < OCTAVE + 1e-9 : ahead === 0);
      const dives = playing && isCurrent && next.rows === height && depth.state.value < DEEPEST;
      if (!isCurrent || dives) {
        if (next.rows === height) [last, next] = [next, last];
        const view = { ...centre, depth: Math.min(DEEPEST, depth.state.value + (dives ? OCTAVE : 0)) };
        next = { pixels: next.pixels, view, subject, rows: 0 };
      }
      const gap = next.view.depth - depth.state.value;
      const left = (height - next.rows) / TILE[1];
      const strips = Math.min(
        Math.floor(effort),
        left,
        gap > 0 ? Math.ceil(height / TILE[1] / FRAMES_AN_OCTAVE) : left,
      );
      if (strips > 0) computeRows(strips * TILE[1]);
      if (gap > 0) depth.state.value = strips === left ? next.view.depth : depth.state.value + (gap * strips) / left;
      queue.fill(pixels, 0x0f0605);
      show(last);
      show(next);
      const more = next.rows < height || (playing && depth.state.value < DEEPEST);
      return { more, effort: strips, caption: `a pixel is ${pixelAt(depth.state.value).toExponential(1)} wide` };
    },
    drag({ dx, dy }) {
      const span = pixelAt(depth.state.value) * height;
      centre = { ...centre, x: centre.x - dx * span, y: centre.y + dy * span };
    },
  };
}

export const mandelbrot: Demo = {
  id: "mandelbrot",
  title: "Deep zoom",
  shows: "Doubles, templates",
  about:
    "WebGPU has no doubles, so Warploom computes them in integers, bit for bit. Go past a zoom of 10^6 and switch to floats to see what that buys.",
  hint: "Drag to move",
  cuda,
  ptx,
  spotlight: "Real next =",
  widths: [128, 384, 768, 1152, 1600],
  controls: [place, precision, depth],
  start,
  restart() {
    depth.state.value = FIRST_DEPTH;
  },
};
