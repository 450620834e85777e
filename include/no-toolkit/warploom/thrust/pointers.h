// Pointers and references to device memory, which host code may use too, and the calls that allocate it.
#pragma once

#include <iosfwd>

#include "errors.h"
#include "iterator_facade.h"
#include "tuple.h"

namespace thrust::detail {

WARPLOOM_SHARED void copyBytes(void* to, const void* from, size_t bytes) {
  if (bytes > 0) check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "Thrust could not copy memory");
}

}  // namespace thrust::detail

WARPLOOM_BEGIN_BOTH_SIDES
namespace thrust {
namespace detail {

// Elements cross between host and device as bytes, with no constructor.
template <class T> T readFromDevice(const T* address) {
#ifdef __CUDA_ARCH__
  return *address;
#else
  alignas(T) char bytes[sizeof(T)];
  copyBytes(bytes, address, sizeof(T));
  return *reinterpret_cast<T*>(bytes);
#endif
}

template <class Reference> struct Raw;

// What a pointer to void has in the place of an element.
struct NoElement {};
template <class T> using ElementOf = std::conditional_t<std::is_void_v<T>, NoElement, T>;

// What pointers and the iterators of vectors share. Every program uses them, and iterator_facade's layers take time to compile.
template <class Derived, class T, class Reference, class System> struct Contiguous {
  using value_type = std::remove_cv_t<T>;
  using reference = Reference;
  using difference_type = ptrdiff_t;
  using iterator_category = Category<System, random_access_traversal_tag>;

  T* address;

  constexpr Reference operator*() const { return (*this)[0]; }
  constexpr Reference operator[](ptrdiff_t n) const {
    if constexpr (std::is_reference_v<Reference>) return address[n];
    else return Reference(address + n);
  }
  constexpr T* operator->() const { return address; }
  constexpr Derived operator+(ptrdiff_t n) const { return Derived(address + n); }
  constexpr Derived operator-(ptrdiff_t n) const { return Derived(address - n); }
  constexpr Derived& operator+=(ptrdiff_t n) { return address += n, static_cast<Derived&>(*this); }
  constexpr Derived& operator-=(ptrdiff_t n) { return address -= n, static_cast<Derived&>(*this); }
  constexpr Derived& operator++() { return *this += 1; }
  constexpr Derived& operator--() { return *this -= 1; }
  constexpr Derived operator++(int) { return Derived(address++); }
  constexpr Derived operator--(int) { return Derived(address--); }
  friend constexpr void swap(Derived& a, Derived& b) {
    T* const kept = a.address;
    a.address = b.address, b.address = kept;
  }

#define WARPLOOM_RELATE(Result, op) \
  template <class D, class U, class R> constexpr Result operator op(const Contiguous<D, U, R, System>& other) const { return address op other.address; }
  WARPLOOM_RELATE(ptrdiff_t, -) WARPLOOM_RELATE(bool, ==) WARPLOOM_RELATE(bool, !=)
  WARPLOOM_RELATE(bool, <) WARPLOOM_RELATE(bool, <=) WARPLOOM_RELATE(bool, >) WARPLOOM_RELATE(bool, >=)
#undef WARPLOOM_RELATE
};
template <class D, class T, class R, class S> constexpr D operator+(ptrdiff_t n, const Contiguous<D, T, R, S>& it) { return it + n; }

template <template <class> class Pointer, class T, class Reference> struct DevicePointer : Contiguous<Pointer<T>, T, Reference, device_system_tag> {
  using element_type = T;
  using pointer = Pointer<T>;
  using raw_pointer = T*;

  constexpr DevicePointer(std::nullptr_t = nullptr) : DevicePointer::Contiguous{nullptr} {}
  template <class U> constexpr explicit DevicePointer(U* raw) : DevicePointer::Contiguous{static_cast<T*>(raw)} {}
  template <template <class> class Other, class U, class R, If<std::is_convertible_v<U*, T*>> = 0>
  constexpr DevicePointer(const DevicePointer<Other, U, R>& other) : DevicePointer::Contiguous{other.address} {}
  template <class U, If<!std::is_convertible_v<U*, T*> && std::is_void_v<U>> = 0>
  constexpr explicit DevicePointer(const Pointer<U>& other) : DevicePointer(other.address) {}

  constexpr T* get() const { return this->address; }
  constexpr explicit operator bool() const { return this->address; }

  friend constexpr bool operator==(const Pointer<T>& pointer, std::nullptr_t) { return !pointer.get(); }
  friend constexpr bool operator!=(const Pointer<T>& pointer, std::nullptr_t) { return pointer.get(); }
  friend constexpr bool operator==(std::nullptr_t, const Pointer<T>& pointer) { return !pointer.get(); }
  friend constexpr bool operator!=(std::nullptr_t, const Pointer<T>& pointer) { return pointer.get(); }
  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& stream, const Pointer<T>& pointer) {
    return stream << (const void*)pointer.get();
  }
};

}  // namespace detail

template <class T> class device_ptr : public detail::DevicePointer<device_ptr, T, device_reference<detail::ElementOf<T>>> {
public:
  using device_ptr::DevicePointer::DevicePointer;
};

// Points to managed memory, which host code reads directly.
template <class T> class universal_ptr : public detail::DevicePointer<universal_ptr, T, detail::ElementOf<T>&> {
public:
  using universal_ptr::DevicePointer::DevicePointer;
};

// In host code, each read and each write is a copy that waits for the device.
template <class T> class device_reference {
  template <class> friend struct detail::Raw;
  T* address;

public:
  using value_type = std::remove_cv_t<T>;
  using pointer = device_ptr<T>;

  constexpr explicit device_reference(T* to) : address(to) {}
  constexpr explicit device_reference(const pointer& to) : address(to.get()) {}
  device_reference(const device_reference&) = default;
  template <class U, detail::If<std::is_convertible_v<U*, T*>> = 0>
  constexpr device_reference(const device_reference<U>& other) : address((&other).get()) {}

  constexpr pointer operator&() const { return pointer(address); }
  operator value_type() const { return detail::readFromDevice<value_type>(address); }

  const device_reference& operator=(const value_type& value) const {
    static_assert(!std::is_const_v<T>, "this element is const");
#ifdef __CUDA_ARCH__
    *address = value;
#else
    detail::copyBytes(address, __builtin_addressof(value), sizeof(T));
#endif
    return *this;
  }
  const device_reference& operator=(const device_reference& other) const { return *this = other.operator value_type(); }
  template <class U> const device_reference& operator=(const device_reference<U>& other) const {
    const std::remove_cv_t<U> value = other;
    return *this = static_cast<value_type>(value);
  }

#define WARPLOOM_UPDATE(op) \
  template <class U> const device_reference& operator op(const U& operand) const { \
    value_type value = *this; \
    value op static_cast<detail::Kept<U>>(operand); \
    return *this = value; \
  }
  WARPLOOM_UPDATE(+=) WARPLOOM_UPDATE(-=) WARPLOOM_UPDATE(*=) WARPLOOM_UPDATE(/=) WARPLOOM_UPDATE(%=)
  WARPLOOM_UPDATE(&=) WARPLOOM_UPDATE(|=) WARPLOOM_UPDATE(^=) WARPLOOM_UPDATE(<<=) WARPLOOM_UPDATE(>>=)
#undef WARPLOOM_UPDATE
#define WARPLOOM_STEP(op) \
  value_type operator op(int) const { \
    value_type value = *this, before = value; \
    return *this = op value, before; \
  } \
  const device_reference& operator op() const { return (*this) op, *this; }
  WARPLOOM_STEP(++) WARPLOOM_STEP(--)
#undef WARPLOOM_STEP

  void swap(device_reference other) const {
    const value_type kept = other;
    other = *this, *this = kept;
  }
  friend void swap(device_reference a, device_reference b) { a.swap(b); }
  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& stream, const device_reference& element) {
    return stream << element.operator value_type();
  }
};

template <class T> constexpr device_ptr<T> device_pointer_cast(T* raw) { return device_ptr<T>(raw); }
template <class T> constexpr device_ptr<T> device_pointer_cast(device_ptr<T> pointer) { return pointer; }
template <class T> constexpr T* raw_pointer_cast(T* raw) { return raw; }
template <template <class> class Pointer, class T, class Reference>
constexpr T* raw_pointer_cast(const detail::DevicePointer<Pointer, T, Reference>& pointer) { return pointer.get(); }

namespace detail {

// What a reference, or a tuple of them, becomes for code that can reach the memory.
template <class Reference> struct Raw {
  using type = Reference;
  static constexpr type of(Reference reference) { return reference; }
};
template <class T> struct Raw<device_reference<T>> {
  using type = T&;
  static constexpr type of(device_reference<T> reference) { return *reference.address; }
};
template <class... References> struct Raw<tuple<References...>> {
  using type = tuple<typename Raw<References>::type...>;
  static constexpr type of(const tuple<References...>& references) {
    return detail::applyTo([](const References&... each) { return type(Raw<References>::of(each)...); }, references);
  }
};

// The iterator of a vector.
template <class Pointer, class T = std::remove_pointer_t<decltype(thrust::raw_pointer_cast(Pointer()))>>
struct normal_iterator : Contiguous<normal_iterator<Pointer>, T, ReferenceOf<Pointer>, SystemOf<Pointer>> {
  using pointer = Pointer;
  constexpr explicit normal_iterator(T* raw) : normal_iterator::Contiguous{raw} {}
  constexpr normal_iterator() : normal_iterator::Contiguous{nullptr} {}
  template <class Other, class U, class R, If<std::is_convertible_v<U*, T*>> = 0>
  constexpr normal_iterator(const Contiguous<Other, U, R, SystemOf<Pointer>>& other) : normal_iterator::Contiguous{other.address} {}
  constexpr Pointer base() const { return Pointer(this->address); }
};

}  // namespace detail

template <class Reference> constexpr decltype(auto) raw_reference_cast(Reference&& reference) {
  using Plain = std::decay_t<Reference>;
  return detail::Raw<std::conditional_t<std::is_same_v<typename detail::Raw<Plain>::type, Plain>, Reference, Plain>>::of(reference);
}

}  // namespace thrust
WARPLOOM_END_BOTH_SIDES

namespace thrust {

template <class T = void> device_ptr<T> device_malloc(size_t count) {
  void* memory = nullptr;
  size_t bytes;
  const bool overflows = __builtin_mul_overflow(count, sizeof(detail::ElementOf<T>), &bytes);
  detail::check(overflows ? cudaErrorMemoryAllocation : cudaMalloc(&memory, bytes), "Thrust could not allocate memory");
  return device_ptr<T>(memory);
}
inline void device_free(device_ptr<void> memory) { detail::check(cudaFree(memory.get()), "Thrust could not free memory"); }

namespace detail {

template <template <class> class Allocator, template <class> class Pointer, class T> struct CudaAllocator {
  using value_type = T;
  using pointer = Pointer<T>;
  using const_pointer = Pointer<const T>;
  using reference = typename pointer::reference;
  using const_reference = typename const_pointer::reference;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  template <class U> struct rebind { using other = Allocator<U>; };

  // A vector that outlives a fault, or the runtime, must not throw from its destructor.
  void deallocate(pointer memory, size_t) noexcept { cudaFree(memory.get()); }
  bool operator==(const CudaAllocator&) const { return true; }
  bool operator!=(const CudaAllocator&) const { return false; }
};

}  // namespace detail

template <class T> struct device_allocator : detail::CudaAllocator<device_allocator, device_ptr, T> {
  device_allocator() = default;
  template <class U> device_allocator(const device_allocator<U>&) {}
  device_ptr<T> allocate(size_t count) { return device_malloc<T>(count); }
};
template <class T> using device_malloc_allocator = device_allocator<T>;

template <class T> struct universal_allocator : detail::CudaAllocator<universal_allocator, universal_ptr, T> {
  universal_allocator() = default;
  template <class U> universal_allocator(const universal_allocator<U>&) {}
  universal_ptr<T> allocate(size_t count) {
    void* memory = nullptr;
    detail::check(cudaMallocManaged(&memory, count * sizeof(T)), "Thrust could not allocate memory");
    return universal_ptr<T>(memory);
  }
};

}  // namespace thrust
