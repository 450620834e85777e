// Tiled Cholesky factorisation. The loops are the sequential algorithm; the task graph comes from the accesses.
import type { Context } from "warploom";
import { con, createTaskContext, type LogicalData, type TaskContext } from "warploom/stf";

// One workgroup, with a thread for each row.
const potrf = /* wgsl */ `
  let n = a_shape.x;
  let row = th.rank();
  for (var column = 0; column < n; column++) {
    let pivot = sqrt(a[column * n + column]);
    th.sync();
    a[row * n + column] = select(0.0, a[row * n + column] / pivot, row >= column);
    th.sync();
    for (var j = column + 1; j <= row; j++) { a[row * n + j] -= a[row * n + column] * a[j * n + column]; }
    th.sync();
  }`;

// Solves row i of x * transpose(l) = a, in place.
const trsm = /* wgsl */ `
  let n = a_shape.x;
  for (var j = 0; j < n; j++) {
    var rest = a[i * n + j];
    for (var k = 0; k < j; k++) { rest -= a[i * n + k] * l[j * n + k]; }
    a[i * n + j] = rest / l[j * n + j];
  }`;

// c -= a * transpose(b)
const gemm = /* wgsl */ `
  let n = c_shape.x;
  var sum = 0.0;
  for (var k = 0; k < n; k++) { sum += a[i * n + k] * b[j * n + k]; }
  c[i * n + j] -= sum;`;

/** `tiles[i][j]`, for `j <= i`, are the square tiles of the lower triangle. They become those of the factor. */
export function submitCholesky(tasks: TaskContext, tiles: readonly (readonly LogicalData[])[]): void {
  const [size] = tiles[0][0].shape;
  for (let k = 0; k < tiles.length; k++) {
    tasks.launch(con(size, "invocation"), { a: tiles[k][k].readWrite() }, potrf, { label: `potrf ${k}` });
    for (let i = k + 1; i < tiles.length; i++) {
      tasks.parallelFor(size, { l: tiles[k][k].read(), a: tiles[i][k].readWrite() }, trsm, { label: `trsm ${i},${k}` });
      for (let j = k + 1; j <= i; j++) {
        const given = { a: tiles[i][k].read(), b: tiles[j][k].read(), c: tiles[i][j].readWrite() };
        tasks.parallelFor([size, size], given, gemm, { label: `${i === j ? "syrk" : "gemm"} ${i},${j}` });
      }
    }
  }
}

/** Factors a symmetric positive definite matrix of `count` by `count` tiles, each `size` by `size`. */
export async function cholesky(
  context: Context,
  matrix: Float32Array,
  count: number,
  size: number,
): Promise<{ factor: Float32Array; dot: string }> {
  const tasks = createTaskContext(context);
  const factor = new Float32Array(matrix.length);
  const indexOf = (i: number, j: number, at: number): number =>
    (i * size + Math.floor(at / size)) * count * size + j * size + (at % size);
  const tiles = Array.from({ length: count }, (_, i) =>
    Array.from({ length: i + 1 }, (_, j) => {
      const values = Float32Array.from({ length: size * size }, (_, at) => matrix[indexOf(i, j, at)]);
      return tasks.data(values, { label: `A${i},${j}`, shape: [size, size] });
    }),
  );

  submitCholesky(tasks, tiles);
  const dot = tasks.toDot();
  for (const [i, row] of tiles.entries()) {
    for (const [j, tile] of row.entries()) {
      tasks.host({ tile: tile.read() }, ({ tile }) => {
        for (const [at, value] of tile.entries()) factor[indexOf(i, j, at)] = value;
      });
    }
  }
  await tasks.finalize();
  return { factor, dot };
}
