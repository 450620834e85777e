// In GNU's library this is the system clock, and programs mix the time points of the two.
#pragma once

#include <__chrono/steady_clock.h>
#include <__chrono/system_clock.h>

_LIBCPP_BEGIN_NAMESPACE_STD
namespace chrono {
using high_resolution_clock = system_clock;
}
_LIBCPP_END_NAMESPACE_STD
