// Locks that serve threads in some order, and a sequence lock.
#define KERNEL(name) extern "C" __global__ void name(unsigned* state, volatile unsigned* out, int n)

__device__ void update(volatile unsigned* out) {
  __threadfence();
  unsigned before = out[0];
  out[1] = out[1] + threadIdx.x;
  __nanosleep(10);
  out[0] = before + 1;
  __threadfence();
}

struct Node {
  Node* volatile next;
  volatile int waits;
};

// Mellor-Crummey and Scott's, with real pointers.
KERNEL(linked_lock) {
  unsigned long long* tail = (unsigned long long*)state;
  Node* own = (Node*)(state + 4) + threadIdx.x;
  own->waits = 1;
  __threadfence();
  if (Node* ahead = (Node*)atomicExch(tail, (unsigned long long)own)) {
    ahead->next = own;
    while (own->waits) {}
  }
  update(out);
  if (!own->next && atomicCAS(tail, (unsigned long long)own, 0ull) == (unsigned long long)own) return;
  while (!own->next) {}
  own->next->waits = 0;
}

KERNEL(array_lock) {
  volatile unsigned char* turn = (volatile unsigned char*)(state + 1);
  unsigned place = atomicAdd(state, 1);
  while (place > 0 && !turn[place]) {}
  update(out);
  turn[place + 1] = 1;
}

// Lamport's, with no atomic at all.
KERNEL(bakery) {
  volatile unsigned *choosing = state, *number = state + n;
  int self = threadIdx.x / 4;
  if (threadIdx.x % 4 != 0 || self >= n) return;
  choosing[self] = 1;
  __threadfence();
  unsigned own = 0;
  for (int other = 0; other < n; other++) own = max(own, number[other]);
  number[self] = ++own;
  __threadfence();
  choosing[self] = 0;
  __threadfence();
  for (int other = 0; other < n; other++) {
    while (choosing[other]) {}
    __threadfence();
    for (unsigned theirs; (theirs = number[other]) != 0 && (theirs < own || (theirs == own && other < self));) {}
  }
  update(out);
  number[self] = 0;
}

KERNEL(sequence_lock) {
  volatile unsigned* cells = state;
  if (threadIdx.x % 4 == 0) {
    unsigned seen;
    do seen = cells[0] & ~1u;
    while (atomicCAS(state, seen, seen + 1) != seen);
    __threadfence();
    cells[1] = cells[1] + threadIdx.x;
    cells[2] = cells[2] - threadIdx.x;
    update(out);
    cells[0] = seen + 2;
  } else {
    unsigned seen, sum;
    do {
      seen = cells[0];
      __threadfence();
      sum = cells[1] + cells[2];
      __threadfence();
    } while (seen % 2 || seen != cells[0]);
    out[2 + threadIdx.x] = sum + 1;
  }
}

// Both halves of a ticket lock in one word.
KERNEL(packed_tickets) {
  for (int round = 0; round < n; round++) {
    unsigned ticket = atomicAdd(state, 1u << 16) >> 16;
    while ((atomicAdd(state, 0) & 0xffff) != ticket) {}
    update(out);
    atomicAdd(state, 1);
  }
}
