// A .cu file has all of this without asking.
#pragma once

#include "cuda_runtime.h"
