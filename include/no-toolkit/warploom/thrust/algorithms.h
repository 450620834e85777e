// Thrust's vectors and algorithms. Programs count on one header to bring others along, the standard library's too, so
// each of their headers brings all of this.
#pragma once

#include <cuda/functional>
#include <cuda/std/iterator>

#include <algorithm>
#include <cassert>
#include <cfloat>
#include <iostream>
#include <stdexcept>
#include <string>

#include "scanning.h"
#include "searching.h"
#include "sorting.h"
#include "vectors.h"
