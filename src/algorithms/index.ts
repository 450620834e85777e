export type { Algorithm } from "./define.ts";
export { type AlgorithmName, type Algorithms, loadAlgorithms } from "./load.ts";
