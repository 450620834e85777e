// What Emscripten's C library expects of its JavaScript, done with WASI and WebAssembly's own instructions.
#include <errno.h>
#include <malloc.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>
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

// Programs time themselves with these two, so they count what clock() counts.
int __syscall_getrusage(int who, intptr_t usage) {
  clock_t used = who == RUSAGE_CHILDREN ? 0 : clock();
  *(struct rusage*)usage = (struct rusage){.ru_utime = {used / CLOCKS_PER_SEC, used % CLOCKS_PER_SEC}};
  return 0;
}

__attribute__((weak)) clock_t times(struct tms* usage) {
  clock_t ticks = milliseconds(__WASI_CLOCKID_MONOTONIC) * sysconf(_SC_CLK_TCK) / 1000;
  if (usage) *usage = (struct tms){.tms_utime = ticks};
  return ticks;
}

// Programs from Windows end with system("pause"), which fails on Linux too, and does no harm there.
int _emscripten_system(const char* command) {
  if (!command) return 0;
  fprintf(stderr, "warploom: cannot run \"%s\", because programs have no shell here\n", command);
  return -ENOSYS;
}

extern char __stack_low, __stack_high;
uintptr_t emscripten_stack_get_base(void) { return (uintptr_t)&__stack_high; }
uintptr_t emscripten_stack_get_end(void) { return (uintptr_t)&__stack_low; }

bool _emscripten_yield(double now) { return false; }
void emscripten_err(const char* line) { fprintf(stderr, "%s\n", line); }
void _emscripten_get_progname(char* name, int size) { strncpy(name, "program", size); }
void _emscripten_runtime_keepalive_clear(void) {}
void __call_sighandler(void (*handler)(int), int number) { handler(number); }

// Each becomes one instruction, not a call of itself.
void* memcpy(void* restrict to, const void* restrict from, size_t size) { return __builtin_memcpy(to, from, size); }
void* memmove(void* to, const void* from, size_t size) { return __builtin_memmove(to, from, size); }
void* memset(void* to, int byte, size_t size) { return __builtin_memset(to, byte, size); }
