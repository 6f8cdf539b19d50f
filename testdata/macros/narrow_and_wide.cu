// One literal is used both narrow and wide, so no one escape serves it.
// verify-flags: -std=c++11
#define UNIT "μm"
static_assert(sizeof(UNIT) == 4, "");
static_assert(sizeof(U"" UNIT) == 12, "");
// expected-no-diagnostics
