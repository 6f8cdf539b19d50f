// The types and most of the macros are in glyphcc_integers.h, which the C++ headers share.
#pragma once

#include <glyphcc_integers.h>

#ifndef __GLYPHCC_HOST_INTEGERS
#warning "a CUDA header has made int64_t 'long long', not the host's 'long'; include <stdint.h> before it"
#endif

#define SIG_ATOMIC_MIN INT_MIN
#define SIG_ATOMIC_MAX INT_MAX
#define WCHAR_MIN INT_MIN
#define WCHAR_MAX INT_MAX
#define WINT_MIN 0U
#define WINT_MAX UINT_MAX
