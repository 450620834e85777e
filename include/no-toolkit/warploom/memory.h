// Loads and stores with cache hints, and the address spaces of pointers.
#pragma once

#include "carrier.h"

namespace __warploom {

template <typename T> struct Same { using Type = T; };
// Keeps a parameter out of template deduction, so that its argument converts.
template <typename T> using Given = typename Same<T>::Type;

}  // namespace __warploom

// The condition prefers this to the template that programs define for older devices.
template <typename T>
WARPLOOM_DEVICE T __ldg(const T* pointer) __attribute__((enable_if(true, ""))) { return *pointer; }

#define WARPLOOM_LOAD(hint) \
  template <typename T> \
  WARPLOOM_DEVICE T __ld##hint(const T* pointer) { \
    __warploom::Bits<T> v; \
    if constexpr (sizeof(T) == 1) { \
      unsigned short wide; \
      asm volatile("ld.global." #hint ".u8 %0, [%1];" : "=h"(wide) : "l"(pointer) : "memory"); \
      v = wide; \
    } else if constexpr (sizeof(T) == 2) { \
      asm volatile("ld.global." #hint ".b16 %0, [%1];" : "=h"(v) : "l"(pointer) : "memory"); \
    } else if constexpr (sizeof(T) == 4) { \
      asm volatile("ld.global." #hint ".b32 %0, [%1];" : "=r"(v) : "l"(pointer) : "memory"); \
    } else if constexpr (sizeof(T) == 8) { \
      asm volatile("ld.global." #hint ".v2.b32 {%0, %1}, [%2];" : "=r"(v.x), "=r"(v.y) : "l"(pointer) : "memory"); \
    } else { \
      asm volatile("ld.global." #hint ".v4.b32 {%0, %1, %2, %3}, [%4];" \
                   : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w) : "l"(pointer) : "memory"); \
    } \
    return __builtin_bit_cast(T, v); \
  }
WARPLOOM_LOAD(ca) WARPLOOM_LOAD(cg) WARPLOOM_LOAD(cs) WARPLOOM_LOAD(lu) WARPLOOM_LOAD(cv)
#undef WARPLOOM_LOAD

#define WARPLOOM_STORE(hint) \
  template <typename T> \
  WARPLOOM_DEVICE void __st##hint(T* pointer, __warploom::Given<T> value) { \
    const auto v = __builtin_bit_cast(__warploom::Bits<T>, value); \
    if constexpr (sizeof(T) == 1) { \
      asm volatile("st.global." #hint ".u8 [%0], %1;" ::"l"(pointer), "h"((unsigned short)v) : "memory"); \
    } else if constexpr (sizeof(T) == 2) { \
      asm volatile("st.global." #hint ".b16 [%0], %1;" ::"l"(pointer), "h"(v) : "memory"); \
    } else if constexpr (sizeof(T) == 4) { \
      asm volatile("st.global." #hint ".b32 [%0], %1;" ::"l"(pointer), "r"(v) : "memory"); \
    } else if constexpr (sizeof(T) == 8) { \
      asm volatile("st.global." #hint ".v2.b32 [%0], {%1, %2};" ::"l"(pointer), "r"(v.x), "r"(v.y) : "memory"); \
    } else { \
      asm volatile("st.global." #hint ".v4.b32 [%0], {%1, %2, %3, %4};" \
                   ::"l"(pointer), "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w) : "memory"); \
    } \
  }
WARPLOOM_STORE(wb) WARPLOOM_STORE(cg) WARPLOOM_STORE(cs) WARPLOOM_STORE(wt)
#undef WARPLOOM_STORE

#define WARPLOOM_SPACE(Name, name, space, number) \
  WARPLOOM_DEVICE unsigned __is##Name(const void* pointer) { return __nvvm_isspacep_##space(pointer); } \
  WARPLOOM_DEVICE size_t __cvta_generic_to_##name(const void* pointer) { \
    return (size_t)(const __attribute__((address_space(number))) void*)pointer; \
  } \
  WARPLOOM_DEVICE void* __cvta_##name##_to_generic(size_t address) { \
    return (void*)(__attribute__((address_space(number))) void*)address; \
  }
WARPLOOM_SPACE(Global, global, global, 1)
WARPLOOM_SPACE(Shared, shared, shared, 3)
WARPLOOM_SPACE(Constant, constant, const, 4)
WARPLOOM_SPACE(Local, local, local, 5)
#undef WARPLOOM_SPACE

WARPLOOM_DEVICE unsigned __nvvm_get_smem_pointer(void* pointer) { return __cvta_generic_to_shared(pointer); }
