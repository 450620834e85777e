import { createContext } from "warploom";
import source from "./primes.ptx";

self.onmessage = async ({ data: limit }) => {
  const context = await createContext();
  const { kernels } = await context.loadModule(source);
  const list = context.allocate(Uint32Array, limit);
  const count = context.allocate(Uint32Array, 1);
  context.queue.launch(kernels.find_primes, { grid: Math.ceil(limit / 256), block: 256 }, [limit, list, count]);
  const [found] = await count.read();
  const primes = (await list.subarray(0, found).read()).sort();
  context.dispose();
  self.postMessage(primes, [primes.buffer]);
};
