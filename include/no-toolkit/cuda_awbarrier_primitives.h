// The barrier primitives, over cuda::barrier.
#pragma once

#include "cuda/barrier"

typedef cuda::barrier<cuda::thread_scope_block> __mbarrier_t;
typedef __mbarrier_t::arrival_token __mbarrier_token_t;

WARPLOOM_BOTH uint32_t __mbarrier_maximum_count() { return (__mbarrier_t::max)(); }
WARPLOOM_DEVICE void __mbarrier_init(__mbarrier_t* barrier, uint32_t expected) { init(barrier, expected); }
WARPLOOM_DEVICE void __mbarrier_inval(__mbarrier_t*) {}
WARPLOOM_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) { return barrier->arrive(); }
WARPLOOM_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) { return barrier->__drop(); }
WARPLOOM_DEVICE bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) { return barrier->__has_passed(token); }
WARPLOOM_DEVICE void __pipeline_arrive_on(__mbarrier_t*) {}
