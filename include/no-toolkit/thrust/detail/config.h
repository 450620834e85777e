#pragma once

#include <warploom/thrust/config.h>
