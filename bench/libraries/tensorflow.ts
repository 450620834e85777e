import * as tf from "@tensorflow/tfjs-core";
import type { Contestant, Operation, OperationName } from "./operations.ts";

const functions: Record<OperationName, (a: tf.Tensor, b: tf.Tensor) => tf.Tensor> = {
  gemm: (a, b) => tf.matMul(a, b),
  fft: (signals) => tf.fft(signals),
  // It has no sort, but gives the largest keys in order, with their indices.
  sort: (keys) => tf.topk(keys, keys.size).indices,
  scan: (terms) => tf.cumsum(terms),
  sum: (terms) => tf.sum(terms),
  "sum-by-rows": (terms) => tf.sum(tf.sum(terms, 1)),
  softmax: (scores) => tf.softmax(scores),
};

export async function tensorFlow({ name, inputs, shape }: Operation): Promise<Contestant> {
  // The backend looks for WebGPU as it loads.
  await import("@tensorflow/tfjs-backend-webgpu");
  if (!(await tf.setBackend("webgpu"))) throw new Error("TensorFlow.js has no WebGPU backend here");
  const tensors = inputs.map((data) => tf.tensor(data, shape));
  if (name === "fft") tensors.unshift(tf.complex(tensors[0], tensors[1]));
  let result: tf.Tensor = tf.scalar(0);
  return {
    run() {
      result.dispose();
      result = tf.tidy(() => functions[name](tensors[0], tensors[1]));
    },
    async last() {
      const index = name === "sort" ? 0 : result.size - 1;
      const element = tf.tidy(() => tf.slice(tf.reshape(name === "fft" ? tf.real(result) : result, [-1]), index, 1));
      const [value] = await element.data();
      element.dispose();
      return value;
    },
    dispose: () => tf.dispose([...tensors, result]),
  };
}
