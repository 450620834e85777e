// CUDA bodies for the tasks of warploom/stf. Needs C++17.
//
// A kernel's first parameter is a stf::hierarchy (for launch) or a stf::loop (for parallelFor). The task's arguments
// follow in order: a stf::slice or a plain pointer for data, a stf::reduction for a reduced datum, and scalars.
//
// What a sync waits for, and where storage lives, depend on the policy and the place. So the header leaves comments
// that begin "stf::" in the PTX, and warploom/stf rewrites those lines for each mapping. The layouts of the structs
// are part of that contract.
#pragma once

#define STF_INLINE __device__ __forceinline__

namespace stf {

// How indices are shared among the members of a level.
struct partitioner {
  unsigned tile;
};
constexpr partitioner blocked{0};
constexpr partitioner cyclic{1};
__host__ __device__ constexpr partitioner tiled(unsigned size) { return {size}; }

// One to three extents, in row-major order.
struct shape {
  int extents[3];

  STF_INLINE shape(int rows, int columns = 1, int depth = 1) : extents{rows, columns, depth} {}
  STF_INLINE int extent(int axis) const { return extents[axis]; }
  STF_INLINE int size() const { return extents[0] * extents[1] * extents[2]; }
};

namespace detail {

// A fact about the mapping, which takes the place of the 1 before the kernel is translated.
#define STF_CONSTANT(name)                                                 \
  template <int Level = 0>                                                 \
  STF_INLINE unsigned name() {                                             \
    unsigned value;                                                        \
    asm("mov.u32 %0, 1; // stf::" #name " %1" : "=r"(value) : "n"(Level)); \
    return value;                                                          \
  }

STF_CONSTANT(devices)
STF_CONSTANT(device_tile)
STF_CONSTANT(depth)
// The threads under one instance of a level.
STF_CONSTANT(span)
// Whether a level's storage is shared memory.
STF_CONSTANT(storage)
// Whether a thread of a loop has enough iterations to gain by overlapping their loads.
STF_CONSTANT(unrolls)

STF_INLINE bool on_grid() { return devices() > 1; }

STF_INLINE unsigned deal(unsigned position, unsigned tile, unsigned stride) {
  return tile == 0 ? position : position / tile * stride + position % tile;
}

// One member's indices: `count` of them, in tiles that start at `first`, `first + stride` and so on.
struct part {
  unsigned first, count, tile, stride;

  STF_INLINE unsigned operator[](unsigned position) const { return first + deal(position, tile, stride); }
};

STF_INLINE part part_of(partitioner by, unsigned total, unsigned member, unsigned members) {
  unsigned size = by.tile != 0 ? by.tile : total > 0 ? (total + members - 1) / members : 1;
  unsigned tiles = (total + size - 1) / size;
  unsigned first = member < tiles ? member * size : total;
  unsigned stride = members < tiles ? members * size : ~0u;
  unsigned rest = (total - first) % stride;
  return {first, (total - first) / stride * size + (rest < size ? rest : size), by.tile, stride};
}

struct hierarchy_fields {
  unsigned* status;
  char* frames;
  unsigned round, device;
  char* storage[3];
  // An offset into shared memory, or the distance between the instances of blocks in global memory.
  unsigned storage_steps[3];
};

// The size of the array that these point to is the number of coordinates that `body` takes.
template <class Body>
__device__ auto axes_of(Body& body, int) -> decltype(body(0), (char (*)[1]) nullptr);
template <class Body>
__device__ auto axes_of(Body& body, int) -> decltype(body(0, 0), (char (*)[2]) nullptr);
template <class Body>
__device__ auto axes_of(Body& body, long) -> char (*)[3];

}  // namespace detail

// A datum. Indices are those of the whole datum, also on a device of a grid that holds only some of its rows.
template <class T>
class slice {
 public:
  STF_INLINE stf::shape shape() const { return {extents_[0], extents_[1], extents_[2]}; }
  STF_INLINE int extent(int axis) const { return extents_[axis]; }
  STF_INLINE int size() const { return shape().size(); }

  STF_INLINE T& operator[](int index) const {
    if (!detail::on_grid()) return data_[index];
    bool in_gap = index >= first_end_ && (index - first_end_) % period_ < gap_;
    if (index >= begin_ && index < end_ && !in_gap) return data_[index - first_];
    status_[1] = fault_;
    return data_[0];
  }
  STF_INLINE T& operator()(int i, int j) const { return (*this)[i * extents_[1] + j]; }
  STF_INLINE T& operator()(int i, int j, int k) const { return (*this)[(i * extents_[1] + j) * extents_[2] + k]; }

 private:
  T* data_;
  unsigned* status_;
  int fault_, first_, extents_[3];
  int begin_, end_, first_end_, gap_, period_;
};

// The row-major indices of a shape that one thread is given, for a range-based for.
class indices {
 public:
  struct iterator {
    const indices& of;
    unsigned position;

    STF_INLINE int operator*() const { return of[position]; }
    STF_INLINE void operator++() { position++; }
    STF_INLINE bool operator!=(const iterator& other) const { return position < other.position; }
  };

  STF_INLINE iterator begin() const { return {*this, 0}; }
  STF_INLINE iterator end() const { return {*this, inner.count}; }
  STF_INLINE int size() const { return inner.count; }

  STF_INLINE int operator[](unsigned position) const {
    unsigned index = outer[middle[inner[position]]];
    return rows.tile == 0 ? rows.first * row_length + index : rows[index / row_length] * row_length + index % row_length;
  }

  // Devices divide the rows; then each of three levels divides what is left.
  unsigned row_length;
  detail::part rows, outer, middle, inner;
};

// The threads of a launch, from level Root of its policy inwards. Levels count from Root.
template <int Root>
class basic_hierarchy {
 public:
  // This thread's place among all the threads here, and their number.
  STF_INLINE int rank() const { return thread() % span(Root); }
  STF_INLINE int size() const { return span(Root); }

  // The same, counting members of `level` in place of threads.
  STF_INLINE int rank(int level) const { return rank() / span(Root + level + 1); }
  STF_INLINE int size(int level) const { return size() / span(Root + level + 1); }

  STF_INLINE basic_hierarchy<Root + 1> inner() const {
    asm volatile("// stf::level %0" ::"n"(Root + 1));
    return {fields};
  }

  // Waits for all the threads under this thread's instance of a con level, and makes their writes visible.
  template <int Level = 0>
  STF_INLINE void sync() const {
    asm volatile("bar.sync 0; // stf::sync %0" ::"n"(Root + Level) : "memory");
  }

  // The mem(bytes) of this thread's instance of a level.
  template <class T, int Level = 0>
  STF_INLINE T* storage() const {
    static_assert(Root + Level < 3, "a policy has at most three levels");
    extern __shared__ __align__(16) char stf_shared[];
    unsigned step = fields.storage_steps[Root + Level];
    char* bytes = detail::storage<Root + Level>() ? stf_shared + step
                                                  : fields.storage[Root + Level] + blockIdx.x * step;
    return reinterpret_cast<T*>(bytes);
  }

  // This thread's indices: blocked at the outer levels, and cyclic at the innermost.
  STF_INLINE indices partition(stf::shape shape) const {
    auto by = [&](unsigned level) { return partitioner{level + 1 == detail::depth()}; };
    return partition(shape, by(Root), by(Root + 1), by(Root + 2));
  }

  // With a partitioner for each level, from the outermost. Those left out are blocked.
  STF_INLINE indices partition(stf::shape shape, partitioner outer, partitioner middle = {0},
                               partitioner inner = {0}) const {
    bool is_divided = Root == 0 && detail::on_grid();
    indices result;
    result.row_length = shape.extent(1) * shape.extent(2);
    result.rows = is_divided ? detail::part_of({detail::device_tile()}, shape.extent(0), fields.device, detail::devices())
                             : detail::part{0, unsigned(shape.extent(0)), 0, 0};
    result.outer = divide(outer, result.rows.count * result.row_length, Root);
    result.middle = divide(middle, result.outer.count, Root + 1);
    result.inner = divide(inner, result.middle.count, Root + 2);
    return result;
  }

  detail::hierarchy_fields fields;

 private:
  STF_INLINE unsigned thread() const { return (fields.device * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x; }

  STF_INLINE unsigned span(int level) const {
    return level == 0 ? detail::span<0>() : level == 1 ? detail::span<1>() : level == 2 ? detail::span<2>() : 1;
  }

  STF_INLINE detail::part divide(partitioner by, unsigned total, int level) const {
    unsigned width = span(level) / span(level + 1) / (level == 0 ? detail::devices() : 1);
    return level < 3 ? detail::part_of(by, total, thread() / span(level + 1) % width, width)
                     : detail::part{0, total, 0, 0};
  }
};

using hierarchy = basic_hierarchy<0>;

// The iterations of a parallelFor.
class loop {
 public:
  // Calls body(i), body(i, j) or body(i, j, k) for this thread's share of them.
  template <class Body>
  STF_INLINE void for_each(Body body) const {
    constexpr int axes = sizeof(*detail::axes_of(body, 0));
    asm volatile("// stf::axes %0" ::"n"(axes));
    auto visit = [&](unsigned position) {
      unsigned line = axes == 3 ? position / extent_k_ : position;
      unsigned row = axes >= 2 ? line / extent_j_ : line;
      int i = origin_[0] + (detail::on_grid() ? detail::deal(skipped_ + row, tile_, stride_) : row);
      if constexpr (axes == 1) body(i);
      if constexpr (axes == 2) body(i, origin_[1] + int(line % extent_j_));
      if constexpr (axes == 3) body(i, origin_[1] + int(line % extent_j_), origin_[2] + int(position % extent_k_));
    };
    unsigned position = blockIdx.x * blockDim.x + threadIdx.x, stride = gridDim.x * blockDim.x;
#pragma unroll 1
    for (; axes == 1 && detail::unrolls() && position + 3 * stride < count_; position += 4 * stride) {
#pragma unroll
      for (unsigned step = 0; step < 4; step++) visit(position + step * stride);
    }
#pragma unroll 1
    for (; position < count_; position += stride) visit(position);
  }

 private:
  unsigned count_;
  int origin_[3];
  unsigned extent_j_, extent_k_, skipped_, tile_, stride_;
};

// A datum that a parallelFor reduces into, as one T. Operator has static members identity<T>() and apply(a, b), as
// those below do. The kernel runs once more, with no iterations, to combine the results of its blocks.
template <class T, class Operator>
class reduction {
 public:
  STF_INLINE T identity() const { return Operator::template identity<T>(); }

  // Takes what this thread has accumulated, starting from identity(). Every thread calls it exactly once.
  STF_INLINE void combine(T value) const {
    __shared__ __align__(16) char bytes[256 * sizeof(T)];
    T* values = reinterpret_cast<T*>(bytes);
    for (unsigned slot = threadIdx.x; slot < collected_; slot += blockDim.x) {
      value = Operator::apply(value, partials_[slot]);
    }
    for (unsigned width = 16, live = blockDim.x; width > 0; live = live < width ? live : width, width /= 16) {
      __syncthreads();
      values[threadIdx.x] = value;
      __syncthreads();
      for (unsigned other = threadIdx.x + width; threadIdx.x < width && other < live; other += width) {
        value = Operator::apply(value, values[other]);
      }
    }
    if (threadIdx.x != 0) return;
    if (collected_ == 0) partials_[first_slot_ + blockIdx.x] = value;
    else *result_ = accumulates_ ? Operator::apply(*result_, value) : value;
  }

 private:
  T* result_;
  T* partials_;
  unsigned first_slot_, collected_, accumulates_;
  // Lets the host tell the size of T from the size of the parameter.
  unsigned long long unused_[sizeof(T)];
};

namespace detail {

template <class T>
STF_INLINE T highest() {
  if constexpr (T(0.5) != T(0)) return T(__int_as_float(0x7f800000));
  else return T(~0ull >> (64 - 8 * sizeof(T) + (T(-1) < T(1))));
}

template <class T>
STF_INLINE T lowest() {
  if constexpr (T(0.5) != T(0)) return -highest<T>();
  else return T(~highest<T>());
}

}  // namespace detail

#define STF_OPERATOR(name, first, combined)                      \
  struct name {                                                  \
    template <class T>                                           \
    static STF_INLINE T identity() { return first; }             \
    template <class T>                                           \
    static STF_INLINE T apply(T a, T b) { return T(combined); }  \
  };

STF_OPERATOR(sum, T(0), a + b)
STF_OPERATOR(product, T(1), a * b)
STF_OPERATOR(min, detail::highest<T>(), b < a ? b : a)
STF_OPERATOR(max, detail::lowest<T>(), a < b ? b : a)
STF_OPERATOR(logical_and, T(1), a && b)
STF_OPERATOR(logical_or, T(0), a || b)
STF_OPERATOR(bitwise_and, T(~T(0)), a & b)
STF_OPERATOR(bitwise_or, T(0), a | b)
STF_OPERATOR(bitwise_xor, T(0), a ^ b)

}  // namespace stf

#undef STF_OPERATOR
#undef STF_CONSTANT
#undef STF_INLINE
