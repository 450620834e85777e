#pragma once

#include <warploom/thrust/iterator_facade.h>
