import { range } from "../../ui/format.ts";
import { avoidsBankConflicts, coalesces, holds, keepsLanesBusy, pipelinesTwoStreams, prints } from "./goals.ts";
import type { Lesson } from "./lesson.ts";

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

const stirred = (i: number): number =>
  range(40).reduce((value, r) => (i % 2 === 0 ? (value * 5 + r) % 1009 : (value ^ r) + (value >> 3)), i);

const score = (i: number): number => (i * 37) % 101;

export const lessons: readonly Lesson[] = [
  {
    id: "indexing",
    title: "Indexing",
    summary: "Which element is mine?",
    idea: "A launch starts a grid of blocks, each with the same number of threads. Every thread runs the same code, and tells itself from the rest by `blockIdx` and `threadIdx`. The second starts again from 0 in every block.",
    task: "Run it: only the first quarter of the squares appear. Give each of the 1,024 threads an element of its own.",
    hint: "Before this block come `blockIdx.x` others, of `blockDim.x` threads each.",
    answer: [["int i = threadIdx.x;", "int i = blockIdx.x * blockDim.x + threadIdx.x;"]],
    goals: [holds("Every element holds its square", "i32", () => range(1024).map((i) => i * i))],
  },
  {
    id: "bounds",
    title: "Bounds",
    summary: "When the data does not fill the last block.",
    idea: "Threads come in whole blocks, and data seldom does. So a launch rounds its blocks up, and the spare threads must do nothing. A GPU often lets a small overrun pass unnoticed; Check does not.",
    task: "The last values are not doubled. Launch enough blocks for all 1,000, and keep every thread inside the array.",
    hint: "Integer division rounds down, and `(n + threads - 1) / threads` rounds up. That leaves 24 threads whose `i` is `n` or more.",
    answer: [
      ["values[i] *= 2;", "if (i < n) values[i] *= 2;"],
      ["blocks = n / threads;", "blocks = (n + threads - 1) / threads;"],
    ],
    goals: [holds("All 1,000 values are doubled", "i32", () => range(1000).map((i) => 2 * i))],
  },
  {
    id: "race",
    title: "A race",
    summary: "Reading what another thread has yet to write.",
    idea: "A block's threads share `__shared__` memory, but they run in warps of 32, and one warp may be far ahead of another. A race can give the right answer for months. `__syncthreads()` holds each thread until the whole block has arrived.",
    task: "Press Check to see which two lines race, and between which threads. Then put them in order.",
    hint: "Thread 0 reads the element that thread 127 writes. Every write must be over before any read begins.",
    answer: [["staged[t] = values[t];", "staged[t] = values[t];\n  __syncthreads();"]],
    goals: [holds("The values are reversed", "i32", () => range(128).map((i) => 128 - i))],
  },
  {
    id: "coalescing",
    title: "Coalescing",
    summary: "Neighbouring threads, neighbouring addresses.",
    idea: "Global memory moves in sectors of 32 bytes. When the 32 threads of a warp use neighbouring floats, 4 sectors serve them all. When each is in another row, it takes 32. The threads of a warp are neighbours in `threadIdx.x`.",
    task: "The answer is right, but Profile shows that most of what is fetched goes to waste. Change which thread takes which pixel.",
    hint: "Pixels that lie side by side in memory differ in `column`, so that should follow `threadIdx.x`.",
    answer: [
      ["int row = blockIdx.x", "int column = blockIdx.x"],
      ["int column = blockIdx.y", "int row = blockIdx.y"],
    ],
    goals: [holds("Every pixel is brightened", "f32", () => range(4096).map((i) => i + 10)), coalesces],
  },
  {
    id: "bank-conflicts",
    title: "Bank conflicts",
    summary: "Shared memory has 32 doors.",
    idea: "Shared memory is dealt out among 32 banks, a word to each in turn. A bank serves one word at a time, so threads of a warp that want different words of one bank must queue.",
    task: "Profile shows one line that takes 32 passes where one would do. Keep the tile, and get rid of the queue.",
    hint: "With rows of 32 words, a whole column lies in one bank. What if each row were one word longer?",
    answer: [["tile[32][32];", "tile[32][33];"]],
    goals: [
      holds("The matrix is transposed", "f32", () => range(4096).map((i) => (i % 64) * 64 + Math.floor(i / 64))),
      avoidsBankConflicts,
    ],
  },
  {
    id: "divergence",
    title: "Divergence",
    summary: "A warp takes one road at a time.",
    idea: "The 32 lanes of a warp share each instruction. When they disagree at a branch, the warp runs both sides in turn, with some lanes idle. A branch on which whole warps disagree costs nothing of the kind.",
    task: "Profile shows half of the lanes idle in each loop. Hand out the elements so that a warp's lanes agree, and keep the results the same.",
    hint: "Let the first `N / 2` threads take the even elements, and the rest take the odd ones.",
    answer: [["int i = t;", "int i = t < N / 2 ? 2 * t : 2 * (t - N / 2) + 1;"]],
    goals: [holds("The results are unchanged", "u32", () => range(256).map(stirred)), keepsLanesBusy],
  },
  {
    id: "reduction",
    title: "Reduction",
    summary: "Adding up 256 numbers in 8 steps.",
    idea: "To add up in parallel, half of the threads each add a second value to their own, then a quarter, and so on. Each round needs all of the one before. Shared memory starts out holding whatever was left there.",
    task: "The total should be 500,500. Check finds two different mistakes: mend both.",
    hint: "Each round needs a barrier that every thread reaches, so it goes outside the `if`. And the last block has 24 slots of `partial` that nobody fills.",
    answer: [
      ["if (i < n) partial[t] = values[i];", "partial[t] = i < n ? values[i] : 0;"],
      ["partial[t] += partial[t + stride];", "partial[t] += partial[t + stride];\n    __syncthreads();"],
    ],
    goals: [
      holds("Each block's sum is right", "i32", () =>
        range(4).map((block) => sum(range(1000).map((i) => (i >> 8 === block ? i + 1 : 0)))),
      ),
    ],
  },
  {
    id: "warps",
    title: "Warps",
    summary: "Passing values from lane to lane.",
    idea: "Lanes of a warp can read each other's variables, with no memory and no barrier. `__shfl_down_sync` reads from the lane `offset` higher. `__shfl_xor_sync` reads from the lane whose number differs in those bits, so pairs swap.",
    task: "Each row should have one winner. Put a breakpoint on the kernel's last line, press Debug, and look at `best` under Lanes. Then get the row's best to every lane.",
    hint: "Going down, a lane hears only from those above it. If pairs swap, every lane hears from all.",
    answer: [["__shfl_down_sync", "__shfl_xor_sync"]],
    goals: [
      holds("Every score is measured from its row's best", "i32", () =>
        range(64).map((i) => score(i) - Math.max(...range(32).map((lane) => score((i & 32) + lane)))),
      ),
    ],
  },
  {
    id: "atomics",
    title: "Atomics",
    summary: "Many threads, one counter.",
    idea: "`+=` is a read, an addition and a write. Two threads can read the same count, and then one of their additions is lost. No barrier reaches across blocks, but an atomic operation does all three steps as one.",
    task: "Most of the 1,024 squares go uncounted. Count them all.",
    hint: "`atomicAdd` takes the address of the counter, and the amount to add.",
    answer: [["counts[digit] += 1;", "atomicAdd(&counts[digit], 1);"]],
    goals: [
      holds("Each digit's count is right", "i32", () =>
        range(10).map((digit) => range(1024).filter((i) => (i * i) % 10 === digit).length),
      ),
    ],
  },
  {
    id: "streams",
    title: "Streams",
    summary: "Work that the host does not wait for.",
    idea: "A stream is a queue of copies and launches. The host does not wait for them, and an NVIDIA GPU can overlap one stream's copy with another's kernel, though here they take turns. A launch that names no stream goes to the default one, which holds up the others.",
    task: "The total is right, but the Timeline shows most of the work on the default stream, where nothing can overlap. Put all three steps of each half on its own stream.",
    hint: "A launch is `<<<blocks, threads, sharedBytes, stream>>>`. `cudaMemcpy` has no stream and makes the host wait, and `cudaMemcpyAsync` takes one as its last argument.",
    answer: [
      ["<<<half / 256, 256>>>", "<<<half / 256, 256, 0, streams[s]>>>"],
      [
        "cudaMemcpy(here, there, bytes, cudaMemcpyDefault);",
        "cudaMemcpyAsync(here, there, bytes, cudaMemcpyDefault, streams[s]);",
      ],
    ],
    goals: [prints("The host sees the tripled values", `${3 * sum(range(2048))}`), pipelinesTwoStreams],
  },
];
