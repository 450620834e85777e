#pragma once

#include <warploom/thrust/random.h>
