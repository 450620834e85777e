#pragma once

#include <warploom/thrust/complex.h>
