// The half of the test program that a bare g++ builds. With an argument, it needs no GPU.
#include <cstdio>
#include <cstring>
#include <typeinfo>

#include "field.h"

int main(int count, char**) {
  try {
    失败();
  } catch (const Ω& fault) {
    std::printf("caught %d, shared %d, same type %d\n", fault.代码, Σ, !std::strcmp(名字(), typeid(Ω).name()));
  }
  if (count == 1) Δrun();
}
