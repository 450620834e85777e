#pragma once

#include <warploom/thrust/algorithms.h>
