import type { Locator } from "@playwright/test";

export type Colour = [red: number, green: number, blue: number];

const WIDTH = 160;
const HEIGHT = 100;
/** The frame time is written over the rest. */
const CLEAR_ROWS = 88;

/** What a canvas shows on the screen, sampled on a coarse grid. Places run from 0 to 1. */
export class Picture {
  readonly pixels: Colour[];

  private constructor(bytes: number[]) {
    this.pixels = Array.from(
      { length: WIDTH * CLEAR_ROWS },
      (_, index) => bytes.slice(4 * index, 4 * index + 3) as Colour,
    );
  }

  static async of(canvas: Locator): Promise<Picture> {
    const png = (await canvas.screenshot()).toString("base64");
    const bytes = await canvas.page().evaluate(
      async ([png, width, height]) => {
        const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
        const painter = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
        painter?.drawImage(image, 0, 0, width, height);
        return [...(painter?.getImageData(0, 0, width, height).data ?? [])];
      },
      [png, WIDTH, HEIGHT] as const,
    );
    return new Picture(bytes);
  }

  /** The mean of the 5 by 5 samples around a place. */
  at(x: number, y: number): Colour {
    const centre = Math.round(y * HEIGHT) * WIDTH + Math.round(x * WIDTH);
    const around = [-2, -1, 0, 1, 2].flatMap((row, _, steps) =>
      steps.map((column) => this.pixels[centre + row * WIDTH + column]),
    );
    return [0, 1, 2].map((channel) => around.reduce((sum, colour) => sum + colour[channel], 0) / 25) as Colour;
  }

  /** The share of the samples that pass. */
  share(passes: (colour: Colour, index: number) => boolean): number {
    return this.pixels.filter(passes).length / this.pixels.length;
  }

  /** The share of the samples that visibly differ. */
  changeFrom(other: Picture): number {
    return this.share((colour, index) => distance(colour, other.pixels[index]) > 12);
  }

  /** The share of the samples that visibly differ from the one before. */
  get detail(): number {
    return this.share((colour, index) => distance(colour, this.pixels[index - 1] ?? colour) > 12);
  }
}

export const distance = (a: Colour, b: Colour): number =>
  Math.max(...a.map((value, channel) => Math.abs(value - b[channel])));
export const brightness = ([red, green, blue]: Colour): number => (red + green + blue) / 3;
