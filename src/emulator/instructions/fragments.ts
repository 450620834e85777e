/** How a warp's registers hold a matrix for the tensor cores. */
import type { Decoder } from "./decoder.ts";

export type Role = "a" | "b" | "c";

export interface Shape {
  readonly m: number;
  readonly n: number;
  readonly k: number;
}

export interface Fragment {
  /** Such as `f16`, `s4` or `b1`. */
  readonly type: string;
  readonly bits: number;
  readonly rows: number;
  readonly columns: number;
  /** Each element that a lane holds: its register's column and its first bit there. */
  readonly elements: readonly { readonly column: number; readonly shift: number }[];
  /** For element `e` of lane `l`, at `32 * e + l`: its index in the matrix, row after row. */
  readonly positions: Int32Array;
}

export function shapeOf(x: Decoder): Shape {
  const [m, n, k] =
    x.modifiers
      .join()
      .match(/m(\d+)n(\d+)k(\d+)/)
      ?.slice(1)
      .map(Number) ?? [];
  return { m, n, k };
}

/** The element types in the order written. Those narrower than any register count as modifiers. */
export function elementTypesOf(x: Decoder): string[] {
  const narrow = x.modifiers.filter((modifier) => /^(?:[su]4|b1|e\dm\d)$/.test(modifier));
  return x.types.length === 0 ? narrow : [x.types[0], ...narrow, ...x.types.slice(1)];
}

const bitsOfElement = (type: string): number => (type[0] === "e" ? 8 : Number(/\d+/.exec(type)?.[0]));

/** Volta's `mma.m8n8k4` makes four products at once, each among eight lanes. They are stacked here, by rows. */
const QUAD_PAIRS = 4;

function quadPairPosition(
  role: Role,
  bits: number,
  isRowMajor: boolean,
  lane: number,
  element: number,
): [number, number] {
  const product = (lane >> 2) & 3;
  const upper = (lane >> 4) * 4;
  const quad = lane & 3;
  if (role === "a") return isRowMajor ? [8 * product + upper + quad, element] : [8 * product + upper + element, quad];
  if (role === "b") return isRowMajor ? [4 * product + quad, upper + element] : [4 * product + element, upper + quad];
  if (bits === 16) return [8 * product + upper + quad, element];
  return [8 * product + upper + (lane & 1) + (element & 2), (element & 5) + (lane & 2)];
}

/**
 * A matrix is cut into tiles of eight lines, and each four lanes hold one line of each tile. `wmma` fragments that have
 * more registers than tiles repeat them. `wmma`'s m8n32k16 is its m32n8k16 transposed.
 */
function tilePosition(role: Role, { m, n, k }: Shape, run: number, lane: number, element: number): [number, number] {
  if (m === 8 && n === 32) {
    const mirrored = ({ a: "b", b: "a", c: "c" } as const)[role];
    const [row, column] = tilePosition(mirrored, { m: n, n: m, k }, run, lane, element);
    return [column, row];
  }
  const tile = Math.floor(element / run);
  const along = (lane & 3) * run + (element % run);
  const line = lane >> 2;
  const tilesAlong = (role === "c" ? n : k) / (4 * run);
  if (role === "b") return [(tile % tilesAlong) * 4 * run + along, (Math.floor(tile / tilesAlong) * 8 + line) % n];
  // Tiles pair up into the 16 rows of an `mma` before they go along.
  const pair = Math.min(m / 8, 2);
  const band = Math.floor(tile / pair / tilesAlong);
  return [(band * 16 + (tile % pair) * 8 + line) % m, (Math.floor(tile / pair) % tilesAlong) * 4 * run + along];
}

export function fragmentOf(
  role: Role,
  shape: Shape,
  type: string,
  registers: readonly number[],
  isRowMajor = true,
): Fragment {
  const { m, n, k } = shape;
  const bits = bitsOfElement(type);
  const perRegister = Math.ceil(32 / bits);
  const elements = registers.flatMap((column) =>
    Array.from({ length: perRegister }, (_, index) => ({ column, shift: index * bits })),
  );
  const isStacked = isQuadPairShape(shape, type);
  const rows = (role === "b" ? k : m) * (isStacked ? QUAD_PAIRS : 1);
  const columns = role === "a" ? k : n;
  const positions = Int32Array.from({ length: 32 * elements.length }, (_, index) => {
    const [lane, element] = [index & 31, index >> 5];
    const [row, column] = isStacked
      ? quadPairPosition(role, bits, isRowMajor, lane, element)
      : tilePosition(role, shape, role === "c" ? 2 : perRegister, lane, element);
    return row * columns + column;
  });
  return { type, bits, rows, columns, elements, positions };
}

const isQuadPairShape = ({ m, k }: Shape, type: string): boolean => m === 8 && k === 4 && type !== "f64";
