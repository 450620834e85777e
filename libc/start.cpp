// Where a program begins and, if nothing catches an exception, where it ends.
#include <stdio.h>
#include <stdlib.h>

#include <exception>
#include <new>

extern "C" void __wasm_call_ctors();
extern "C" int __main_void();

// The tags that WebAssembly throws for a C++ exception and for longjmp. Each carries one pointer.
asm(".globl __cpp_exception\n.tagtype __cpp_exception i64\n__cpp_exception:\n"
    ".globl __c_longjmp\n.tagtype __c_longjmp i64\n__c_longjmp:\n");

extern "C" void _start() {
  try {
    __wasm_call_ctors();
    exit(__main_void());
  } catch (const std::bad_alloc&) {
    fputs("uncaught exception std::bad_alloc: the host's memory, at most 4 GiB, is exhausted\n", stderr);
    abort();
  } catch (...) {
    std::terminate();
  }
}
