// OpenMP with one thread. The compiler skips the pragmas, so every region runs once and every loop in order.
#pragma once
#include <time.h>

typedef enum omp_sched_t { omp_sched_static = 1, omp_sched_dynamic, omp_sched_guided, omp_sched_auto } omp_sched_t;
typedef struct { int depth; } omp_lock_t, omp_nest_lock_t;

static inline int omp_get_thread_num(void) { return 0; }
static inline int omp_get_num_threads(void) { return 1; }
static inline int omp_get_max_threads(void) { return 1; }
static inline int omp_get_thread_limit(void) { return 1; }
static inline int omp_get_num_procs(void) { return 1; }
static inline int omp_in_parallel(void) { return 0; }
static inline int omp_get_dynamic(void) { return 0; }
static inline int omp_get_nested(void) { return 0; }
static inline int omp_get_num_devices(void) { return 0; }
static inline int omp_is_initial_device(void) { return 1; }

// OpenMP may always give fewer threads than a program asks for.
static inline void omp_set_num_threads(int) {}
static inline void omp_set_dynamic(int) {}
static inline void omp_set_nested(int) {}
static inline void omp_set_max_active_levels(int) {}
static inline void omp_set_schedule(omp_sched_t, int) {}

static inline void omp_init_lock(omp_lock_t* lock) { lock->depth = 0; }
static inline void omp_destroy_lock(omp_lock_t*) {}
static inline void omp_set_lock(omp_lock_t* lock) { lock->depth = 1; }
static inline void omp_unset_lock(omp_lock_t* lock) { lock->depth = 0; }
static inline int omp_test_lock(omp_lock_t* lock) { return lock->depth ? 0 : ++lock->depth; }

static inline void omp_init_nest_lock(omp_nest_lock_t* lock) { lock->depth = 0; }
static inline void omp_destroy_nest_lock(omp_nest_lock_t*) {}
static inline void omp_set_nest_lock(omp_nest_lock_t* lock) { lock->depth++; }
static inline void omp_unset_nest_lock(omp_nest_lock_t* lock) { lock->depth--; }
static inline int omp_test_nest_lock(omp_nest_lock_t* lock) { return ++lock->depth; }

static inline double omp_get_wtick(void) { return 1e-6; }
static inline double omp_get_wtime(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}
