import "@tensorflow/tfjs-backend-webgpu";
import * as jax from "@jax-js/jax";
import * as tf from "@tensorflow/tfjs-core";
import { createContext } from "warploom";
import reduce from "../../e2e/corpus/bench/reduce/nvcc.ptx?raw";
import sgemm from "../../e2e/corpus/bench/sgemm-blocked/nvcc.ptx?raw";
import softmax from "../../e2e/corpus/bench/softmax-rows/nvcc.ptx?raw";
import type { Contestant, Operation } from "./operations.ts";

async function warploom({ name, inputs, shape: [n] }: Operation): Promise<Contestant> {
  const context = await createContext({ device: "webgpu" });
  const { queue } = context;
  const { kernels } = await context.loadModule({ "sgemm-blocked": sgemm, reduce, "softmax-rows": softmax }[name]);
  const [a, b] = inputs.map((data) => context.upload(data));
  const out = context.allocate(Float32Array, name === "reduce" ? 1 : a.length);
  const runs = {
    "sgemm-blocked": () => queue.launch(kernels.sgemm, { grid: [n / 128, n / 128], block: 256 }, [a, b, out, n]),
    reduce() {
      queue.fill(out, 0);
      queue.launch(kernels.reduce, { grid: 2048, block: 256 }, [a, out, n / 4]);
    },
    "softmax-rows": () => queue.launch(kernels.softmax, { grid: n, block: 1024 }, [a, out]),
  };
  return {
    run: runs[name],
    async first() {
      const [value] = await out.subarray(0, 1).read();
      await context.whenOptimized();
      return value;
    },
    dispose: () => context.dispose(),
  };
}

async function jaxJs({ name, inputs, shape }: Operation): Promise<Contestant> {
  await jax.init("webgpu");
  jax.defaultDevice("webgpu");
  const arrays = inputs.map((data) => jax.numpy.array(data, { shape }));
  const compiled = jax.jit((a: jax.numpy.Array, b?: jax.numpy.Array) =>
    b ? jax.numpy.matmul(a, b) : name === "reduce" ? jax.numpy.sum(a) : jax.nn.softmax(a, -1),
  );
  // jax-js is lazy: a result that nobody waits for is never computed.
  const results: jax.numpy.Array[] = [];
  return {
    run() {
      const [a, ...rest] = arrays.map((array) => array.ref);
      results.push(compiled(a, ...rest));
    },
    async first() {
      await jax.blockUntilReady(results);
      for (const earlier of results.splice(0, results.length - 1)) earlier.dispose();
      return Number((await results[0].ref.reshape([-1]).slice([0, 1]).data())[0]);
    },
    dispose() {
      for (const array of [...arrays, ...results]) array.dispose();
    },
  };
}

async function tensorFlow({ name, inputs, shape }: Operation): Promise<Contestant> {
  if (!(await tf.setBackend("webgpu"))) throw new Error("TensorFlow.js has no WebGPU backend here");
  const [a, b] = inputs.map((data) => tf.tensor(data, shape));
  let result = tf.scalar(0) as tf.Tensor;
  return {
    run() {
      result.dispose();
      result = b ? tf.matMul(a, b) : name === "reduce" ? tf.sum(a) : tf.softmax(a);
    },
    async first() {
      const head = tf.tidy(() => tf.slice(tf.reshape(result, [-1]), 0, 1));
      const [value] = await head.data();
      head.dispose();
      return value;
    },
    dispose: () => tf.dispose([a, b, result]),
  };
}

export const contestants = { Warploom: warploom, "jax-js": jaxJs, "TensorFlow.js": tensorFlow };
