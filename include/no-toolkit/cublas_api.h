// The declarations of cuBLAS are all in one header here.
#pragma once

#include "cublas_v2.h"
