import { signal } from "@preact/signals";
import { clamp } from "../../ui/format.ts";
import { choice, slider } from "../controls.ts";
import { cover, type Demo, type Scene, type Setting } from "../demo.ts";
import cuda from "./filters.cu?raw";
import ptx from "./filters.ptx?raw";

const filter = choice("Filter", ["Weave", "Oil", "Ink", "Halftone"]);
const size = slider("Size", 8, { min: 3, max: 24, step: 1 });
const divide = slider("Divide", 0.38, { min: 0, max: 1 });
const dropped = signal<ImageBitmap | undefined>(undefined);

/** The middle of an image, scaled to fill the picture. */
function crop(image: ImageBitmap, width: number, height: number): Uint32Array {
  const painter = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
  const scale = Math.max(width / image.width, height / image.height);
  const [w, h] = [scale * image.width, scale * image.height];
  painter.imageSmoothingQuality = "high";
  painter.drawImage(image, (width - w) / 2, (height - h) / 2, w, h);
  return new Uint32Array(painter.getImageData(0, 0, width, height).data.buffer);
}

function start({ context, module, pixels, width, height }: Setting): Scene {
  const { queue } = context;
  const photo = context.allocate(Uint32Array, width * height);
  let uploaded: ImageBitmap | undefined;
  queue.launch(module.kernel("landscape"), cover(width, height), [photo, width, height]);

  return {
    frame() {
      if (dropped.value && dropped.value !== uploaded) queue.write(photo, crop(dropped.value, width, height));
      uploaded = dropped.value;
      queue.launch(module.kernel(`apply<${filter.state.value}>`), cover(width, height), [
        pixels,
        { struct: [photo, { i32: width }, { i32: height }] },
        size.state.value * Math.sqrt(width / 1152),
        Math.round(divide.state.value * (width + 1)) - 1,
      ]);
      return { more: false, caption: uploaded ? "your image never leaves this device" : "a kernel drew the landscape" };
    },
    drag({ x }) {
      divide.state.value = clamp((x * height) / width, 0, 1);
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
  async openImage(file) {
    dropped.value = await createImageBitmap(file);
  },
};
