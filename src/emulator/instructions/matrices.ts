import { READ, WRITE } from "../machine/access-flags.ts";
import { locate, noteAccess } from "../machine/addressing.ts";
import { forEachLane } from "../machine/lanes.ts";
import type { Step, Warp } from "../machine/state.ts";
import { TF32 } from "../numbers/formats.ts";
import { extendBits } from "./columns.ts";
import type { Decode, Decoder } from "./decoder.ts";
import { dotOf } from "./dot-products.ts";
import { formatOf, results, sources } from "./float-lanes.ts";
import { elementTypesOf, type Fragment, fragmentOf, type Role, shapeOf } from "./fragments.ts";
import { HIGH } from "./layout.ts";
import { readPart, readPayload, writePayload } from "./memory.ts";
import { wholeWarp } from "./warps.ts";

const registersOf = (x: Decoder, index: number): number[] =>
  x
    .elements(index)
    .map((element) =>
      element.kind === "sink" ? x.target(element) : x.source(element, x.types.includes("f64") ? "f64" : "b32"),
    );

function gather(warp: Warp, { type, bits, elements, positions }: Fragment, matrix: Float64Array): void {
  const format = formatOf(type);
  // Of a fragment that repeats the matrix, the hardware reads the first copy only.
  elements.slice(0, matrix.length / 32).forEach(({ column, shift }, element) => {
    const values = format && sources[0].load(warp, column, format, format === TF32 ? 32 - TF32.bits : shift);
    for (let l = 0; l < 32; l++) {
      matrix[positions[32 * element + l]] = values
        ? values[l]
        : extendBits(warp.words[column + l] >> shift, bits, type[0] === "s");
    }
  });
}

function scatter(warp: Warp, mask: number, { type, elements, positions }: Fragment, matrix: Float64Array): void {
  const format = formatOf(type);
  elements.forEach(({ column, shift }, element) => {
    for (let l = 0; l < 32; l++) results.values[l] = matrix[positions[32 * element + l]];
    if (format) results.store(warp, mask, column, format, shift);
    else for (let l = 0; l < 32; l++) if ((mask >> l) & 1) warp.words[column + l] = results.values[l];
  });
}

export const multiplyMatrices: Decode = (x) => {
  const shape = shapeOf(x);
  const named = elementTypesOf(x);
  const types = named.length === 2 ? [named[0], "f16", "f16", named[1]] : named;
  const layouts = x.modifiers.filter((modifier) => modifier === "row" || modifier === "col");
  const [d, a, b, c] = (["c", "a", "b", "c"] as const).map((role, index) =>
    fragmentOf(role, shape, types[index], registersOf(x, index), layouts[index - 1] === "row"),
  );
  const { m, n, k } = shape;
  const dot = dotOf(x, a.type, d.type);
  const [left, right, sums] = [a, b, c].map(({ rows, columns }) => new Float64Array(rows * columns));
  // Transposed, so that both factors of a sum are runs.
  const flipped = b.positions.map((at) => Math.floor(at / (k * n)) * k * n + (at % n) * k + (Math.floor(at / n) % k));
  const runsOf = (matrix: Float64Array): Float64Array[] =>
    Array.from({ length: matrix.length / k }, (_, line) => matrix.subarray(line * k, (line + 1) * k));
  const [rows, columns] = [runsOf(left), runsOf(right)];
  return wholeWarp(x, (warp, mask) => {
    gather(warp, a, left);
    gather(warp, { ...b, positions: flipped }, right);
    gather(warp, c, sums);
    for (let at = 0; at < sums.length; at++) {
      sums[at] = dot(rows[Math.floor(at / n)], columns[Math.floor(at / (m * n)) * n + (at % n)], sums[at]);
    }
    scatter(warp, mask, d, sums);
  });
};

/** `wmma.load` and `wmma.store`. */
function transferFragment(x: Decoder, stores: boolean): Step {
  const role = x.choose<Role>({ a: "a", b: "b" }) ?? "c";
  const address = x.address(stores ? 0 : 1);
  const { bits, rows, columns, elements, positions } = fragmentOf(
    role,
    shapeOf(x),
    elementTypesOf(x)[0],
    registersOf(x, stores ? 1 : 0),
  );
  const isRowMajor = x.has("row");
  const stride = x.operands[2] ? x.source(2, "u32") : x.constant(isRowMajor ? columns : rows);
  const bytes = Math.ceil(bits / 8);
  const words = bits === 64 ? [0, HIGH] : [0];
  const staging = x.temporary(2);
  const cell = { columns: words.map((word) => staging + word), partBytes: Math.min(bytes, 4), bytes, signed: false };
  const field = -1 >>> (32 - Math.min(bits, 32));
  const flags = stores ? WRITE : READ;
  return wholeWarp(x, (warp, mask) =>
    forEachLane(mask, (l) => {
      const r = warp.words;
      // Every address is found first, since a load may overwrite the register that holds the first.
      const places = elements.map((_, element) => {
        const position = positions[32 * element + l];
        const [row, col, pitch] = [Math.floor(position / columns), position % columns, r[stride + l]];
        const bit = (isRowMajor ? row * pitch + col : col * pitch + row) * bits;
        return { bit, at: locate(warp, l, address, bytes, flags, Math.floor(bit / 8)) };
      });
      elements.forEach(({ column, shift }, element) => {
        const { bit, at } = places[element];
        if (stores) {
          for (const word of words) r[staging + word + l] = r[column + word + l] >> shift;
          noteAccess(warp, l, at, bytes, flags | writePayload(warp, l, at, cell));
          return;
        }
        readPayload(warp, l, at, cell);
        for (const word of words) {
          r[column + word + l] =
            (shift ? r[column + l] : 0) | (((r[staging + word + l] >> (bit % 8)) & field) << shift);
        }
        noteAccess(warp, l, at, bytes, flags);
      });
    }),
  );
}

export const warpMatrix: Decode = (x) => (x.has("mma") ? multiplyMatrices(x) : transferFragment(x, x.has("store")));

/** The row and the column, in an 8 by 8 matrix of halves, of one half of a lane's register. */
function halfPosition(lane: number, half: number, isTransposed: boolean): [row: number, column: number] {
  const along = 2 * (lane & 3) + half;
  return isTransposed ? [along, lane >> 2] : [lane >> 2, along];
}

const ROW_BYTES = 16;

/** `ldmatrix` and `stmatrix`: lane `8 * i + r` gives the address of row `r` of matrix `i`. */
export const transferRows =
  (stores: boolean): Decode =>
  (x) => {
    const address = x.address(stores ? 0 : 1);
    const registers = registersOf(x, stores ? 1 : 0);
    const isTransposed = x.has("trans");
    const flags = stores ? WRITE : READ;
    return wholeWarp(x, (warp, mask) => {
      const starts = Array.from({ length: 8 * registers.length }, (_, l) => locate(warp, l, address, ROW_BYTES, flags));
      const { words, region } = warp;
      registers.forEach((column, matrix) => {
        forEachLane(mask, (l) => {
          const [low, high] = [0, 1].map((half) => {
            const [row, col] = halfPosition(l, half, isTransposed);
            return starts[8 * matrix + row] + 2 * col;
          });
          if (!stores) words[column + l] = readPart(region, low, 2, false) | (readPart(region, high, 2, false) << 16);
          else
            for (let byte = 0; byte < 4; byte++)
              region.bytes[(byte < 2 ? low : high) + (byte & 1)] = words[column + l] >> (8 * byte);
        });
      });
      starts.forEach((at, l) => {
        noteAccess(warp, l, at, ROW_BYTES, flags);
      });
    });
  };

export const transposeMatrix: Decode = (x) => {
  const [d, a] = [x.target(), x.source(1, "b32")];
  return wholeWarp(x, ({ words }, mask) => {
    const matrix = new Uint16Array(words.slice(a, a + 32).buffer);
    forEachLane(mask, (l) => {
      const [row, column] = halfPosition(l, 0, true);
      words[d + l] = matrix[8 * row + column] | (matrix[8 * (row + 1) + column] << 16);
    });
  });
};
