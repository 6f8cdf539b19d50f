// A generator wrote a Windows path into #line, and did not escape it.
// expected-error@+1:12 {{'\U' in this path is read as an escape sequence; double each backslash, or use '/' [-Wline-path]}}
#line 1 "C:\Users\model.cu"
