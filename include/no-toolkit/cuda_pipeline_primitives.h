// cuda_pipeline.h has these.
#pragma once

#include "cuda_pipeline.h"
