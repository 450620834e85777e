#pragma once

#include <warploom/thrust/algorithms.h>
#include <warploom/thrust/shuffling.h>
