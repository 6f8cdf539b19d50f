// With the flags unknown, no macro can be expanded, so #x gives the mangled name.
// verify-command: sanitize
#define NAME(x) #x
// expected-warning@+1:20 {{this macro turns non-ASCII code into text, "θ", which the program will have in its ASCII spelling; 'glyphcc compile' and 'glyphcc wrap' keep it [-Wmangled-text]}}
const char* name = NAME(θ);
