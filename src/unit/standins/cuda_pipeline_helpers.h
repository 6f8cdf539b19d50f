// Wraps the toolkit's file, which under NVRTC declares a uint64_t that conflicts with the host's. Once that one
// is declared, the file is read as nvcc reads it. The "./" reaches the disk past this file's own name.
#pragma once

#ifdef __GLYPHCC_HOST_INTEGERS
#include <nv/target>
#undef __CUDACC_RTC__
#include <./cuda_pipeline_helpers.h>
#define __CUDACC_RTC__ 1
#else
#include <./cuda_pipeline_helpers.h>
#endif
