#pragma once

#include <warploom/thrust/iterators.h>
