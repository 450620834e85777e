import { signal } from "@preact/signals";
import { clamp } from "../../ui/format.ts";
import { choice, slider } from "../controls.ts";
import { ASPECT, cover, type Demo, type Scene, type Setting } from "../demo.ts";
import cuda from "./filters.cu?raw";
import ptx from "./filters.ptx?raw";

const FIRST_DIVIDE = 0.38;

const filter = choice("Filter", ["Weave", "Oil", "Ink", "Halftone"]);
const size = slider("Size", 8, { min: 3, max: 24, step: 1 });
const divide = slider("Divide", FIRST_DIVIDE, { min: 0, max: 1 });
const dropped = signal<ImageBitmap | undefined>(undefined);

const PAPER = "#f7f3ea";

function paper(width: number, height: number): OffscreenCanvasRenderingContext2D {
  const painter = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
  painter.imageSmoothingQuality = "high";
  painter.fillStyle = PAPER;
  painter.fillRect(0, 0, width, height);
  return painter;
}

/** The whole image on paper, which shows where it is transparent. A blur of its colours fills the margins. */
function mount(image: ImageBitmap, width: number, height: number): Uint32Array {
  const [blur, painter] = [paper(4, 3), paper(width, height)];
  blur.drawImage(image, 0, 0, 4, 3);
  painter.drawImage(blur.canvas, 0, 0, width, height);
  const scale = Math.min(width / image.width, height / image.height);
  const [w, h] = [Math.ceil(scale * image.width), Math.ceil(scale * image.height)];
  const area = [(width - w) >> 1, (height - h) >> 1, w, h] as const;
  painter.fillRect(...area);
  painter.drawImage(image, ...area);
  return new Uint32Array(painter.getImageData(0, 0, width, height).data.buffer);
}

function start({ context, module, pixels, width, height }: Setting): Scene {
  const { queue } = context;
  const photo = context.allocate(Uint32Array, width * height);
  let uploaded: ImageBitmap | undefined;
  queue.launch(module.kernel("landscape"), cover(width, height), [photo, width, height]);

  return {
    frame() {
      if (dropped.value && dropped.value !== uploaded) queue.write(photo, mount(dropped.value, width, height));
      uploaded = dropped.value;
      queue.launch(module.kernel(`apply<${filter.state.value}>`), cover(width, height), [
        pixels,
        { struct: [photo, { i32: width }, { i32: height }] },
        size.state.value * Math.sqrt(width / 1152),
        Math.round(divide.state.value * (width + 1)) - 1,
      ]);
      return { more: false, caption: uploaded ? "your image never leaves this device" : "a kernel drew the landscape" };
    },
    drag({ x, dx, isByKey }) {
      divide.state.value = clamp(isByKey ? divide.state.value + dx / ASPECT : x / ASPECT, 0, 1);
    },
  };
}

export const filters: Demo = {
  id: "filters",
  title: "Photo filters",
  shows: "Structs, functors",
  about: "One kernel template and four functors. The photo travels as a by-value struct with a pointer inside it.",
  hint: "Drop in a photo",
  cuda,
  ptx,
  spotlight: "float round =",
  widths: [320, 768, 960, 1152, 1600],
  controls: [filter, size, divide],
  start,
  restart() {
    divide.state.value = FIRST_DIVIDE;
    dropped.value = undefined;
  },
  async openImage(file) {
    dropped.value = await createImageBitmap(file);
  },
};
