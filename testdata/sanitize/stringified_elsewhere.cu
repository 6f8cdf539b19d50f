// Under other flags these macros stringify a name, which would then be the mangled one.
// verify-command: sanitize
#ifdef DEBUG
#define SHOW(name, value) printf(#name "=%f", value)
#else
#define SHOW(name, value)
#endif
#define TRACE(...) SHOW(__VA_ARGS__, 0)
#define ANGLE θ
#define REPORT SHOW
#define PRAGMA(x) _Pragma(#x)
#define é(x) #x

void f(float θ) {
  SHOW(θ, 1);  // expected-warning@:3 {{may turn non-ASCII code into text}}
  SHOW(angle, θ);
  SHOW(ANGLE, 1);
  TRACE(ANGLE);  // expected-warning@:3 {{may turn non-ASCII code into text}}
  REPORT(θ, 1);  // expected-warning@:3 {{may turn non-ASCII code into text}}
#ifdef CHECKED
  PRAGMA(unroll θ)
  \u00E9(θ);  // expected-warning@:3 {{may turn non-ASCII code into text}}
  assert(sin(θ) > 0);  // expected-warning@:3 {{may turn non-ASCII code into text}}
#endif
#if 0
  assert(θ > 0);
#endif
}
