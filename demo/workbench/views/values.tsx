/** Three ways to look at an array. */
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { decodeElements } from "warploom/launch";
import { NumberField } from "../../ui/fields.tsx";
import { clamp, formatCount, range } from "../../ui/format.ts";

type Values = ReturnType<typeof decodeElements>;

const COLUMNS = 8;
const PAGE = 512;
const PLOT = { width: 800, height: 200 };
const MOST_PIXELS_A_SIDE = 4096;
/** From the least value to the greatest: indigo, through madder, to linen. */
const RAMP = [
  [16, 17, 42],
  [52, 60, 150],
  [196, 78, 70],
  [240, 176, 84],
  [253, 247, 228],
];

/** The fewest digits that tell a float from its neighbours. */
export function formatValue(value: number | bigint, isSingle: boolean): string {
  if (Object.is(value, -0)) return "-0";
  if (typeof value === "bigint" || !isSingle) return String(value);
  const roundings = range(9).map((digits) => Number(value.toPrecision(digits + 1)));
  return String(roundings.find((rounded) => Math.fround(rounded) === value) ?? value);
}

/** The least and greatest finite value; with none, infinity and its negative. */
function extremesOf(values: Values): [number, number] {
  let [least, greatest] = [Infinity, -Infinity];
  for (let index = 0; index < values.length; index++) {
    const value = Number(values[index]);
    if (!Number.isFinite(value)) continue;
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
  }
  return [least, greatest];
}

export function ValueTable({ values, label }: { readonly values: Values; readonly label: string }): VNode {
  const wanted = useSignal(0);
  const first = COLUMNS * Math.floor(clamp(wanted.value, 0, Math.max(0, values.length - 1)) / COLUMNS);
  const count = Math.min(PAGE, values.length - first);
  const isSingle = values instanceof Float32Array;
  return (
    <div class="scroller">
      <table class="numbers" aria-label={label}>
        <tbody>
          {range(Math.ceil(count / COLUMNS)).map((row) => {
            const start = first + row * COLUMNS;
            return (
              <tr key={row}>
                <th scope="row">{start}</th>
                {[...values.subarray(start, start + COLUMNS)].map((value, column) => (
                  <td key={column}>{formatValue(value, isSingle)}</td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
      {values.length > PAGE && (
        <div class="row pager">
          <small>
            {formatCount(count)} of {formatCount(values.length)}, from index
          </small>
          <NumberField
            label="First index"
            value={first}
            onChange={(index) => {
              wanted.value = Number(index) || 0;
            }}
          />
        </div>
      )}
    </div>
  );
}

/** Where values outnumber the columns, each column spans its least and greatest, so that no spike is lost. */
export function ValuePlot({ values }: { readonly values: Values }): VNode {
  const [least, greatest] = useMemo(() => extremesOf(values), [values]);
  const columns = Math.min(values.length, PLOT.width);
  const y = (value: number): number => PLOT.height * (greatest > least ? (greatest - value) / (greatest - least) : 0.5);
  const points = range(columns).flatMap((column) => {
    const [from, to] = [column, column + 1].map((edge) => Math.floor((edge * values.length) / columns));
    const x = (PLOT.width * column) / Math.max(1, columns - 1);
    return extremesOf(values.subarray(from, to)).flatMap((value) => (Number.isFinite(value) ? `${x},${y(value)}` : []));
  });
  return (
    <figure class="plot">
      <div class="scale">
        <span>{Number(greatest.toPrecision(5))}</span>
        <span>{Number(least.toPrecision(5))}</span>
      </div>
      <svg viewBox={`0 0 ${PLOT.width} ${PLOT.height}`} preserveAspectRatio="none" role="img" aria-label="Plot">
        <polyline points={points.join(" ")} />
      </svg>
      <figcaption>
        <span>0</span>
        <span>{formatCount(values.length - 1)}</span>
      </figcaption>
    </figure>
  );
}

function shade(values: Values, pixels: Uint8ClampedArray): void {
  const [least, greatest] = extremesOf(values);
  for (let index = 0; index < Math.min(values.length, pixels.length / 4); index++) {
    const position = (RAMP.length - 1) * ((Number(values[index]) - least) / (greatest - least || 1));
    // What is not finite stays transparent.
    if (!Number.isFinite(position)) continue;
    const step = Math.min(Math.floor(position), RAMP.length - 2);
    const [from, to] = [RAMP[step], RAMP[step + 1]];
    for (let channel = 0; channel < 3; channel++)
      pixels[4 * index + channel] = from[channel] + (to[channel] - from[channel]) * (position - step);
    pixels[4 * index + 3] = 255;
  }
}

interface ImageProps {
  readonly values: Values;
  readonly width: number;
  /** Takes each four bytes as a pixel, in place of shading each value. */
  readonly asRgba: boolean;
}

export function ValueImage({ values, width: wanted, asRgba }: ImageProps): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const width = clamp(Math.floor(wanted), 1, MOST_PIXELS_A_SIDE);
  const height = clamp(Math.ceil((asRgba ? values.byteLength / 4 : values.length) / width), 1, MOST_PIXELS_A_SIDE);
  useEffect(() => {
    const image = new ImageData(width, height);
    if (asRgba) {
      image.data.set(new Uint8Array(values.buffer, values.byteOffset, Math.min(values.byteLength, image.data.length)));
      for (let alpha = 3; alpha < image.data.length; alpha += 4) image.data[alpha] = 255;
    } else shade(values, image.data);
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [values, width, height, asRgba]);
  return (
    <canvas
      class={width < 200 ? "image blocky" : "image"}
      ref={canvas}
      width={width}
      height={height}
      aria-label="Image"
    />
  );
}
