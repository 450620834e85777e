// Stands in for libc++'s clock, which counts microseconds. Programs from Linux take count() for nanoseconds.
#pragma once

#include <__chrono/duration.h>
#include <__chrono/time_point.h>
#include <ctime>

_LIBCPP_BEGIN_NAMESPACE_STD
namespace chrono {

// The tag keeps these functions apart from those in the compiled library.
struct __attribute__((abi_tag("nanoseconds"))) system_clock {
  using duration = nanoseconds;
  using rep = duration::rep;
  using period = duration::period;
  using time_point = chrono::time_point<system_clock>;
  static constexpr bool is_steady = false;

  static time_point now() noexcept {
    timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return from_time_t(time.tv_sec) + duration(time.tv_nsec);
  }
  static time_t to_time_t(const time_point& time) noexcept { return duration_cast<seconds>(time.time_since_epoch()).count(); }
  static time_point from_time_t(time_t time) noexcept { return time_point(seconds(time)); }
};

#if _LIBCPP_STD_VER >= 20
template <typename Duration> using sys_time = time_point<system_clock, Duration>;
using sys_seconds = sys_time<seconds>;
using sys_days = sys_time<days>;
#endif

}  // namespace chrono
_LIBCPP_END_NAMESPACE_STD
