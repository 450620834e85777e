// cuRAND's device API, with the generators XORWOW and Philox. Host code may call it too.
#pragma once
#define CURAND_KERNEL_H_

#include "curand.h"
#include "warploom/curand/distributions.h"
