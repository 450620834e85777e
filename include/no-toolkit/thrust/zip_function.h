#pragma once

#include <warploom/thrust/tuple.h>
