// What Emscripten's C library expects of its JavaScript, done with WASI and WebAssembly's own instructions.
#include <malloc.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <wasi/api.h>

enum { PAGE_BYTES = 65536 };

size_t emscripten_get_heap_max(void) { return (size_t)1 << 32; }

bool emscripten_resize_heap(size_t bytes) {
  if (bytes > emscripten_get_heap_max()) return false;
  size_t pages = __builtin_wasm_memory_size(0);
  size_t needed = (bytes + PAGE_BYTES - 1) / PAGE_BYTES - pages;
  // Growing is slow, so a heap of many small blocks grows by a quarter at a time.
  if (needed < pages / 4 && __builtin_wasm_memory_grow(0, pages / 4) != (size_t)-1) return true;
  return __builtin_wasm_memory_grow(0, needed) != (size_t)-1;
}

// As on Linux, the size need not be a multiple of the alignment.
__attribute__((weak)) void* aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }

static double milliseconds(__wasi_clockid_t clock) {
  __wasi_timestamp_t nanoseconds;
  return __wasi_clock_time_get(clock, 1, &nanoseconds) ? 0 : nanoseconds / 1e6;
}

double emscripten_get_now(void) { return milliseconds(__WASI_CLOCKID_MONOTONIC); }
double emscripten_date_now(void) { return milliseconds(__WASI_CLOCKID_REALTIME); }

void emscripten_thread_sleep(double duration) {
  __wasi_subscription_t alarm = {.type = __WASI_EVENTTYPE_CLOCK};
  alarm.u.clock.id = __WASI_CLOCKID_MONOTONIC;
  alarm.u.clock.timeout = duration * 1e6;
  __wasi_event_t event;
  __wasi_size_t count;
  (void)__wasi_poll_oneoff(&alarm, &event, 1, &count);
}

void emscripten_err(const char* line) { fprintf(stderr, "%s\n", line); }
void _emscripten_get_progname(char* name, int size) { strncpy(name, "program", size); }
void _emscripten_runtime_keepalive_clear(void) {}
void __call_sighandler(void (*handler)(int), int number) { handler(number); }

// Each becomes one instruction, not a call of itself.
void* memcpy(void* restrict to, const void* restrict from, size_t size) { return __builtin_memcpy(to, from, size); }
void* memmove(void* to, const void* from, size_t size) { return __builtin_memmove(to, from, size); }
void* memset(void* to, int byte, size_t size) { return __builtin_memset(to, byte, size); }
