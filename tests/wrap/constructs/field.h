// What the two halves of the test program share. A bare g++ reads this too.
#ifndef FIELD_H
#define FIELD_H

// NOLINTBEGIN(readability-identifier-naming)
struct Ω {
  int 代码;
};
inline int Σ = 0;

void Δrun();
void 失败();
const char* 名字();
// NOLINTEND(readability-identifier-naming)

#endif
