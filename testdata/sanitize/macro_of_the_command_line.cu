// A build's -DΔT=5 would not reach the copy, which tests the mangled name.
// verify-command: sanitize
#ifndef ΔT  // expected-error@:9 {{give -D_u0394T in its place, or define it in a file that is compiled and sanitized with this one [-Wmangled-macro]}}
#define ΔT 1
#endif
