// int64_t is a long here, as on Linux, so PRId64 and its kin must say so too.
#include_next <inttypes.h>

#undef __PRI64
#define __PRI64 "l"
