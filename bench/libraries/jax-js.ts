import * as jax from "@jax-js/jax";
import type { Contestant, Operation, OperationName } from "./operations.ts";

const np = jax.numpy;
type Tensor = jax.numpy.Array;

/** The first result is the one that is checked. */
const functions: Record<OperationName, (a: Tensor, b: Tensor) => Tensor[]> = {
  gemm: (a, b) => [np.matmul(a, b)],
  fft: (real, imag) => Object.values(np.fft.fft({ real, imag })),
  sort: (keys) => [np.argsort(keys)],
  scan: (terms) => [np.cumsum(terms)],
  sum: (terms) => [np.sum(terms)],
  "sum-by-rows": (terms) => [np.sum(np.sum(terms, 1))],
  softmax: (scores) => [jax.nn.softmax(scores, -1)],
};

export async function jaxJs({ name, inputs, shape }: Operation): Promise<Contestant> {
  // It looks for certain browsers, and Node 20 has no name to give.
  if (!navigator.userAgent) Object.assign(navigator, { userAgent: "Node.js" });
  await jax.init("webgpu");
  jax.defaultDevice("webgpu");
  const arrays = inputs.map((data) => np.array(data, { shape }));
  const compiled = jax.jit(functions[name]) as unknown as (...args: Tensor[]) => Tensor[];
  // jax-js is lazy: a result that nobody waits for is never computed.
  const results: Tensor[][] = [];
  const dispose = (tensors: Tensor[]): void => {
    for (const tensor of tensors) tensor.dispose();
  };
  return {
    run: () => results.push(compiled(...arrays.map((array) => array.ref))),
    async last() {
      await jax.blockUntilReady(results);
      dispose(results.splice(0, results.length - 1).flat());
      const [[result]] = results;
      return Number(
        (
          await result.ref
            .reshape([-1])
            .slice([result.size - 1, result.size])
            .data()
        )[0],
      );
    },
    dispose: () => dispose([...arrays, ...results.flat()]),
  };
}
