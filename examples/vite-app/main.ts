import { createContext } from "warploom";
import mandelbrot from "./mandelbrot.cu";

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const { width, height } = canvas;
const context = await createContext();
const pixels = context.allocate(Uint32Array, width * height);

async function draw(source: typeof mandelbrot): Promise<void> {
  const module = await context.loadModule(source);
  const grid = [Math.ceil(width / 16), Math.ceil(height / 16)] as const;
  context.queue.launch(module.kernels.mandelbrot, { grid, block: [16, 16] }, [pixels, width, height, 100]);
  await context.queue.present(pixels, canvas);
  module.dispose();
}

await draw(mandelbrot);
import.meta.hot?.accept("./mandelbrot.cu", (updated) => updated && draw(updated.default));
