// These headers are Warploom's own. They pass for the CUB of CUDA 12.4.
#pragma once

#define CUB_VERSION 200301
#define CUB_MAJOR_VERSION (CUB_VERSION / 100000)
#define CUB_MINOR_VERSION (CUB_VERSION / 100 % 1000)
#define CUB_SUBMINOR_VERSION (CUB_VERSION % 100)
