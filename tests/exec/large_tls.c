// As much static TLS as jemalloc has, which an audit module leaves no room for unless it is asked to.
static _Thread_local char scratch[3000] __attribute__((tls_model("initial-exec")));

char* thread_scratch(void) { return scratch; }
