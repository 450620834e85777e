#pragma once

#include <warploom/thrust/errors.h>
