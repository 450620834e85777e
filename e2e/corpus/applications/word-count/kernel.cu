// Words counted in an open-addressed map with 64-bit keys, and chained under per-bucket spin locks.
struct Slot { unsigned long long key; unsigned count; int first; };
struct Link { Link* next; unsigned length; };
struct Map { Slot* slots; unsigned capacity; Link** heads; int* locks; Link* pool; };

__device__ unsigned long long hash_word(const char* text, unsigned& length) {
  unsigned long long hash = 14695981039346656037ull;
  for (length = 0; text[length] > 'a'; length++) hash = (hash ^ text[length]) * 1099511628211ull;
  return hash;
}

__device__ Slot* find(const Map& map, unsigned long long key) {
  for (size_t at = key % map.capacity;; at = (at + 1) % map.capacity) {
    unsigned long long old = atomicCAS(&map.slots[at].key, 0ull, key);
    if (old == 0 || old == key) return map.slots + at;
  }
}

extern "C" __global__ void insert(Map map, const char* text, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || text[i] == 'a' || (i > 0 && text[i - 1] != 'a')) return;
  Link* link = map.pool + i;
  unsigned long long key = hash_word(text + i, link->length);
  Slot* slot = find(map, key);
  atomicAdd(&slot->count, 1);
  atomicMax(&slot->first, n - i);
  int bucket = key >> 20 & 15;
  for (bool done = false; !done;) {
    if (atomicCAS(map.locks + bucket, 0, 1) != 0) continue;
    __threadfence();
    link->next = ((Link* volatile*)map.heads)[bucket];
    ((Link* volatile*)map.heads)[bucket] = link;
    __threadfence();
    atomicExch(map.locks + bucket, 0);
    done = true;
  }
}

extern "C" __global__ void report(Map map, const char* text, int n, int2* found, unsigned* letters) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 16) for (Link* link = map.heads[i]; link; link = link->next) letters[i] += link->length + (link - map.pool);
  if (i >= n || map.pool[i].length == 0) return;
  unsigned length;
  Slot slot = *find(map, hash_word(text + i, length));
  found[i] = make_int2(slot.count, n - slot.first);
}

extern "C" __global__ void terminate_text(char* text, int n) { text[n] = 0; }
