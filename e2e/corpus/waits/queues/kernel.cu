// Queues and pools, whose users wait for items or for room.
#define KERNEL(name) extern "C" __global__ void name(unsigned* state, unsigned* out, int n)

// Vyukov's bounded queue: odd threads produce and even ones consume.
KERNEL(bounded_queue) {
  const unsigned size = 4;
  volatile unsigned *turns = state + 2, *items = turns + size;
  unsigned produces = threadIdx.x % 2, *cursor = state + produces;
  for (int count = 0; count < n; count++) {
    unsigned at;
    do at = *(volatile unsigned*)cursor;
    while (turns[at % size] != 2 * (at / size) + !produces || atomicCAS(cursor, at, at + 1) != at);
    __threadfence();
    if (produces) items[at % size] = threadIdx.x / 2 * n + count;
    else atomicAdd(&out[items[at % size]], 1);
    __threadfence();
    turns[at % size] = 2 * (at / size) + 1 + !produces;
  }
}

// Each task adds its two children, and the workers stay until all are done.
KERNEL(growing_work) {
  volatile unsigned *head = state, *tail = state + 1, *done = state + 2, *tasks = state + 3;
  auto push = [&](unsigned task) { tasks[atomicAdd(state + 1, 1)] = task; };
  if (threadIdx.x + 1 == blockDim.x) push(1);
  while (*done < n) {
    unsigned at = *head;
    if (at >= *tail || atomicCAS(state, at, at + 1) != at) continue;
    unsigned task;
    while (!(task = tasks[at])) {}
    for (unsigned child = 2 * task; child < 2 * task + 2 && child <= n; child++) push(child);
    atomicAdd(&out[task], task);
    atomicAdd(state + 2, 1);
  }
}

// An idle worker picks victims at random, so no two of its tries are alike.
KERNEL(stealing) {
  unsigned *done = state, *mailboxes = state + 1, random = threadIdx.x;
  if (threadIdx.x + 1 == blockDim.x) atomicExch(&mailboxes[1], 1);
  while (atomicAdd(done, 0) < n) {
    random = random * 1664525 + 1013904223;
    unsigned task = atomicExch(&mailboxes[random >> 29], 0);
    if (!task) continue;
    out[task] = task * task;
    if (task < n) atomicExch(&mailboxes[task % 8], task + 1);
    atomicAdd(done, 1);
  }
}

KERNEL(semaphore) {
  int *used = (int*)state, *inside = used + 1;
  for (;;) {
    int seen = *(volatile int*)used;
    if (seen < n && atomicCAS(used, seen, seen + 1) == seen) break;
  }
  __threadfence();
  out[threadIdx.x] = 1 + (atomicAdd(inside, 1) >= n);
  __nanosleep(10);
  atomicSub(inside, 1);
  __threadfence();
  atomicSub(used, 1);
}

KERNEL(bitmap_pool) {
  volatile unsigned* desks = state + 1;
  int slot;
  do slot = __ffs(~*(volatile unsigned*)state & ((1u << n) - 1)) - 1;
  while (slot < 0 || atomicOr(state, 1u << slot) >> slot & 1);
  __threadfence();
  desks[slot] = threadIdx.x;
  __nanosleep(10);
  out[threadIdx.x] = desks[slot];
  __threadfence();
  atomicXor(state, 1u << slot);
}

// A slot of the table is busy while its first thread fills it, and the others with that key wait.
KERNEL(table_with_busy_slots) {
  const unsigned busy = ~0u, key = threadIdx.x % n * 16 + 1;
  volatile unsigned* values = state + 16;
  for (unsigned slot = key % 16;;) {
    unsigned seen = atomicCAS(&state[slot], 0, busy);
    if (seen == 0) {
      values[slot] = key * key;
      __threadfence();
      atomicExch(&state[slot], key);
    } else if (seen == key) {
      __threadfence();
      out[threadIdx.x] = values[slot];
      return;
    } else if (seen != busy) {
      slot = (slot + 1) % 16;
    }
  }
}

// Asks for more for as long as the queue is empty, and draws a new ticket each time.
KERNEL(tickets_until_open) {
  volatile unsigned* open = state + 1;
  if (threadIdx.x + 1 == blockDim.x) *open = n;
  unsigned limit;
  do limit = *open;
  while (atomicAdd(state, 1) % 8 >= limit);
  out[threadIdx.x] = limit;
}
