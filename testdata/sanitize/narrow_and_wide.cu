// A literal that is used both narrow and wide gets escapes that bare NVRTC misreads.
// verify-command: sanitize
// expected-warning@+1:14 {{macros may make this literal wide, so it is written with universal character names; nvcc, GCC and Clang read those rightly, but NVRTC does so only through 'glyphcc compile' [-Wescaped-literal]}}
#define UNIT "μm"
const char* narrow = UNIT;
const char32_t* wide = U"" UNIT;
