#pragma once

#include <warploom/thrust/functional.h>
