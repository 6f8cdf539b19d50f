// OpenCL C cannot demangle a signature, so it is refused and not shown mangled.
// expected-note@*:* {{to accept that, give glyphcc -Wno-error=mangled-function-name}}
kernel void Δ() {
  printf("%s", __PRETTY_FUNCTION__);  // expected-error {{[-Wmangled-function-name]}}
}
