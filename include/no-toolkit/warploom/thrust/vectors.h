// host_vector, device_vector and universal_vector, which differ only in how their elements are made and moved.
#pragma once

#include <cstring>
#include <initializer_list>
#include <memory>
#include <vector>

#include "reducing.h"

namespace thrust {

// These ask that new elements of a trivial type be left as they are.
constexpr struct default_init_t {} default_init;
constexpr struct no_init_t {} no_init;

namespace detail {

template <class T> struct HostElements {
  static void fill(T* to, size_t n, const T& value) { std::uninitialized_fill_n(to, n, value); }
  static void initialize(T* to, size_t n) {
    if constexpr (std::is_arithmetic_v<T>) std::memset(to, 0, n * sizeof(T));
    else std::uninitialized_value_construct_n(to, n);
  }
  template <class It> static void copy(T* to, It first, It last, size_t n) {
    if constexpr (!std::is_same_v<SystemOf<It>, device_system_tag>) std::uninitialized_copy(first, last, to);
    else if constexpr (std::is_trivially_destructible_v<T>) thrust::copy(first, last, to);
    else initialize(to, n), thrust::copy(first, last, to);
  }
  static void relocate(T* to, T* from, size_t n) {
    if constexpr (!std::is_trivially_copyable_v<T>) std::uninitialized_move_n(from, n, to), destroy(from, n);
    else if (n > 0) std::memcpy((void*)to, from, n * sizeof(T));
  }
  static void destroy(T* items, size_t n) {
    if constexpr (!std::is_trivially_destructible_v<T>) std::destroy_n(items, n);
  }
};

// Sends a few copies of the value, and then doubles what the device has.
WARPLOOM_SHARED void fillOnDevice(char* to, size_t bytes, const char* value, size_t valueBytes) {
  if (bytes == 0) return;
  if (std::memcmp(value, value + 1, valueBytes - 1) == 0) return check(cudaMemset(to, *value, bytes), "Thrust could not fill memory");
  char staged[65536];
  size_t filled = valueBytes;
  if (valueBytes <= sizeof staged) {
#pragma nounroll
    for (filled = 0; filled < bytes && filled + valueBytes <= sizeof staged; filled += valueBytes) std::memcpy(staged + filled, value, valueBytes);
    value = staged;
  }
  copyBytes(to, value, filled);
  for (; filled < bytes; filled *= 2) copyBytes(to + filled, to, thrust::min(filled, bytes - filled));
}

// Elements are made on the host and copied as bytes, so a vector by itself needs no kernel and works in a .cpp file.
template <class T> struct DeviceElements {
  static void fill(T* to, size_t n, const T& value) { fillOnDevice((char*)to, n * sizeof(T), (const char*)std::addressof(value), sizeof(T)); }
  static void initialize(T* to, size_t n) {
    alignas(T) char bytes[sizeof(T)] = {};
    fill(to, n, *::new ((void*)bytes) T());
  }
  template <class It> static void copy(T* to, It first, It last, size_t) { thrust::copy(first, last, device_ptr<T>(to)); }
  static void relocate(T* to, T* from, size_t n) { copyBytes(to, from, n * sizeof(T)); }
  static void destroy(T*, size_t) {}
};

template <class T> using HostPointer = T*;

template <class T, class Allocator, template <class> class Pointer> class vector_base {
  static constexpr bool kIsOnHost = std::is_pointer_v<Pointer<T>>;
  using Elements = std::conditional_t<kIsOnHost, HostElements<T>, DeviceElements<T>>;
  template <class It> using IfIterator = std::enable_if_t<!std::is_integral_v<It>, TraversalOf<It>>;

public:
  using value_type = T;
  using allocator_type = Allocator;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using pointer = Pointer<T>;
  using const_pointer = Pointer<const T>;
  using reference = std::conditional_t<std::is_same_v<pointer, device_ptr<T>>, device_reference<T>, T&>;
  using const_reference = std::conditional_t<std::is_same_v<pointer, device_ptr<T>>, device_reference<const T>, const T&>;
  using iterator = normal_iterator<pointer>;
  using const_iterator = normal_iterator<const_pointer>;
  using reverse_iterator = thrust::reverse_iterator<iterator>;
  using const_reverse_iterator = thrust::reverse_iterator<const_iterator>;

  vector_base() = default;
  explicit vector_base(const Allocator& allocator) : storage(allocator) {}
  explicit vector_base(size_t n, const Allocator& allocator = Allocator()) : vector_base(allocator) { resize(n); }
  vector_base(size_t n, default_init_t tag) : vector_base() { resize(n, tag); }
  vector_base(size_t n, no_init_t tag) : vector_base() { resize(n, tag); }
  vector_base(size_t n, const T& value, const Allocator& allocator = Allocator()) : vector_base(allocator) { assign(n, value); }
  template <class It, class = IfIterator<It>>
  vector_base(It first, It last, const Allocator& allocator = Allocator()) : vector_base(allocator) { assign(first, last); }
  vector_base(std::initializer_list<T> values, const Allocator& allocator = Allocator()) : vector_base(values.begin(), values.end(), allocator) {}
  vector_base(const vector_base& other) : vector_base(other.begin(), other.end(), other.storage.allocator) {}
  vector_base(vector_base&& other) noexcept : vector_base(other.storage.allocator) { swap(other); }
  template <class U, class A, template <class> class P> vector_base(const vector_base<U, A, P>& other) : vector_base(other.begin(), other.end()) {}
  template <class U, class A> vector_base(const std::vector<U, A>& other) : vector_base(other.begin(), other.end()) {}
  ~vector_base() { clear(); }

  vector_base& operator=(const vector_base& other) {
    if (this != &other) assign(other.begin(), other.end());
    return *this;
  }
  vector_base& operator=(vector_base&& other) noexcept { return vector_base(std::move(other)).swap(*this), *this; }
  template <class U, class A, template <class> class P> vector_base& operator=(const vector_base<U, A, P>& other) { return assign(other.begin(), other.end()), *this; }
  template <class U, class A> vector_base& operator=(const std::vector<U, A>& other) { return assign(other.begin(), other.end()), *this; }
  vector_base& operator=(std::initializer_list<T> values) { return assign(values.begin(), values.end()), *this; }

  void assign(size_t n, const T& value) {
    const T kept = value;
    clear(), resize(n, kept);
  }
  template <class It, class = IfIterator<It>> void assign(It first, It last) { clear(), append(first, last); }

  size_t size() const { return length; }
  size_t capacity() const { return storage.capacity; }
  size_t max_size() const { return algorithms::kMostItems; }
  bool empty() const { return length == 0; }
  Allocator get_allocator() const { return storage.allocator; }

  pointer data() { return pointer(storage.items); }
  const_pointer data() const { return const_pointer(storage.items); }
  reference operator[](size_t i) { return data()[i]; }
  const_reference operator[](size_t i) const { return data()[i]; }
  reference front() { return data()[0]; }
  const_reference front() const { return data()[0]; }
  reference back() { return data()[length - 1]; }
  const_reference back() const { return data()[length - 1]; }

#define WARPLOOM_END(name, Iterator, position) \
  Iterator name() { return Iterator(position); } \
  const_##Iterator name() const { return const_##Iterator(position); } \
  const_##Iterator c##name() const { return name(); }
  WARPLOOM_END(begin, iterator, storage.items) WARPLOOM_END(end, iterator, storage.items + length)
  WARPLOOM_END(rbegin, reverse_iterator, end()) WARPLOOM_END(rend, reverse_iterator, begin())
#undef WARPLOOM_END

  void reserve(size_t n) { if (n > capacity()) reallocate(n); }
  void shrink_to_fit() { if (length < capacity()) reallocate(length); }
  void clear() { truncate(0); }
  void pop_back() { truncate(length - 1); }
  void push_back(const T& value) { resize(length + 1, value); }
  WARPLOOM_SHARED void resize(size_t n) {
    if (n <= length) return truncate(n);
    makeRoom(n), Elements::initialize(storage.items + length, n - length), length = n;
  }
  void resize(size_t n, default_init_t) {
    if (std::is_trivially_default_constructible_v<T> && n > length) makeRoom(n), length = n;
    else resize(n);
  }
  void resize(size_t n, no_init_t) { resize(n, default_init); }
  void resize(size_t n, const T& value) {
    if (n <= length) return truncate(n);
    // The value may be an element that is about to move.
    const T kept = value;
    makeRoom(n), Elements::fill(storage.items + length, n - length, kept), length = n;
  }

  iterator insert(const_iterator position, const T& value) { return insert(position, 1, value); }
  iterator insert(const_iterator position, size_t n, const T& value) {
    const T kept = value;
    return splice(position, position, [&] { resize(length + n, kept); });
  }
  template <class It, class = IfIterator<It>> iterator insert(const_iterator position, It first, It last) {
    vector_base kept(first, last, storage.allocator);
    return splice(position, position, [&] { take(kept.storage.items, kept.length), kept.length = 0; });
  }
  iterator erase(const_iterator position) { return erase(position, position + 1); }
  iterator erase(const_iterator first, const_iterator last) { return splice(first, last, [] {}); }

  void swap(vector_base& other) noexcept {
    storage.exchange(other.storage), std::swap(storage.allocator, other.storage.allocator), std::swap(length, other.length);
  }

private:
  struct Storage {
    Allocator allocator;
    T* items = nullptr;
    size_t capacity = 0;

    Storage() = default;
    explicit Storage(const Allocator& from, size_t n = 0) : allocator(from), capacity(n) {
      if (n > 0) items = thrust::raw_pointer_cast(allocator.allocate(n));
    }
    ~Storage() {
      if (items) allocator.deallocate(decltype(allocator.allocate(1))(items), capacity);
    }
    void exchange(Storage& other) { thrust::swap(items, other.items), thrust::swap(capacity, other.capacity); }
  };

  Storage storage;
  size_t length = 0;

  void truncate(size_t n) { Elements::destroy(storage.items + n, length - n), length = n; }

  WARPLOOM_SHARED void reallocate(size_t n) {
    Storage other(storage.allocator, n);
    Elements::relocate(other.items, storage.items, length);
    other.exchange(storage);
  }
  void makeRoom(size_t n) {
    if (n > capacity()) reallocate(thrust::max(n, 2 * length));
  }

  template <class It> WARPLOOM_SHARED void append(It first, It last) {
    if constexpr (std::is_base_of_v<forward_traversal_tag, TraversalOf<It>>) {
      const size_t n = detail::lengthOf(first, last);
      makeRoom(length + n), Elements::copy(storage.items + length, first, last, n), length += n;
    } else {
      const std::vector<ValueOf<It>> read(first, last);
      append(read.begin(), read.end());
    }
  }
  void take(T* items, size_t n) { makeRoom(length + n), Elements::relocate(storage.items + length, items, n), length += n; }

  // Replaces a range with what `appendNew` appends.
  template <class Append> iterator splice(const_iterator first, const_iterator last, Append appendNew) {
    const size_t start = first - cbegin(), following = cend() - last;
    const Storage tail(storage.allocator, following);
    length -= following;
    Elements::relocate(tail.items, storage.items + length, following);
    truncate(start);
    appendNew();
    take(tail.items, following);
    return begin() + start;
  }
};

template <class A, class B> bool haveEqualElements(const A& a, const B& b) {
  if (a.size() != b.size()) return false;
  if constexpr (!ChoiceFor<typename A::iterator, typename B::iterator>::kIsMixed) return thrust::equal(a.begin(), a.end(), b.begin());
  else {
    using T = typename A::value_type;
    using U = typename B::value_type;
    return detail::haveEqualElements(vector_base<T, std::allocator<T>, HostPointer>(a), vector_base<U, std::allocator<U>, HostPointer>(b));
  }
}

#define WARPLOOM_COMPARE(Left, Right, ...) \
  template <class T, class A, template <class> class P, class U, class B, ##__VA_ARGS__> \
  bool operator==(const Left& a, const Right& b) { return detail::haveEqualElements(a, b); } \
  template <class T, class A, template <class> class P, class U, class B, ##__VA_ARGS__> \
  bool operator!=(const Left& a, const Right& b) { return !(a == b); }
#define WARPLOOM_OURS(...) vector_base<__VA_ARGS__>
#define WARPLOOM_STANDARD std::vector<U, B>
WARPLOOM_COMPARE(WARPLOOM_OURS(T, A, P), WARPLOOM_OURS(U, B, Q), template <class> class Q)
WARPLOOM_COMPARE(WARPLOOM_OURS(T, A, P), WARPLOOM_STANDARD)
WARPLOOM_COMPARE(WARPLOOM_STANDARD, WARPLOOM_OURS(T, A, P))
#undef WARPLOOM_STANDARD
#undef WARPLOOM_OURS
#undef WARPLOOM_COMPARE

}  // namespace detail

#define WARPLOOM_VECTOR(name, DefaultAllocator, Pointer) \
  template <class T, class Allocator = DefaultAllocator<T>> class name : public detail::vector_base<T, Allocator, Pointer> { \
    using Base = detail::vector_base<T, Allocator, Pointer>; \
\
  public: \
    using Base::Base; \
    name() = default; \
    template <class U, class A, template <class> class P> name& operator=(const detail::vector_base<U, A, P>& other) { return Base::operator=(other), *this; } \
    template <class U, class A> name& operator=(const std::vector<U, A>& other) { return Base::operator=(other), *this; } \
    name& operator=(std::initializer_list<T> values) { return Base::operator=(values), *this; } \
    friend void swap(name& a, name& b) noexcept { a.swap(b); } \
  };
WARPLOOM_VECTOR(host_vector, std::allocator, detail::HostPointer)
WARPLOOM_VECTOR(device_vector, device_allocator, device_ptr)
WARPLOOM_VECTOR(universal_vector, universal_allocator, universal_ptr)
#undef WARPLOOM_VECTOR

namespace cuda {
template <class T> using vector = device_vector<T>;
template <class T> using allocator = device_allocator<T>;
template <class T> using pointer = device_ptr<T>;
template <class T = void> device_ptr<T> malloc(size_t count) { return device_malloc<T>(count); }
inline void free(device_ptr<void> memory) { device_free(memory); }
}  // namespace cuda

}  // namespace thrust
