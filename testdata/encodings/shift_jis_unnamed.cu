// With no charset named, that byte may be a backslash or not, and glyphcc does not guess.
extern "C" __global__ void k(float* x) {
  // expected-error@+1:8 {{this comment is not valid UTF-8 and ends in byte 0x5C, which is either half of a character or a backslash that hides the next line; name the encoding with --input-charset, such as cp932, gbk or big5 [-Winvalid-encoding]}}
  // ê´î\
  *x = 1;
}
