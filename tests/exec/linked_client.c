// Compiles its argument with the NVRTC that it is linked to, and prints the PTX or the log.
#include <stdio.h>
#include <stdlib.h>

int nvrtcCreateProgram(void** program, const char* source, const char* name, int count, const char** texts,
                       const char** names);
int nvrtcCompileProgram(void* program, int count, const char** options);
int nvrtcGetPTXSize(void* program, size_t* size);
int nvrtcGetPTX(void* program, char* text);
int nvrtcGetProgramLogSize(void* program, size_t* size);
int nvrtcGetProgramLog(void* program, char* text);
char* thread_scratch(void);

int main(int count, char** words) {
  void* program = NULL;
  if (count != 2 || !thread_scratch() || nvrtcCreateProgram(&program, words[1], "k.cu", 0, NULL, NULL) != 0)
    return 100;
  const int result = nvrtcCompileProgram(program, 0, NULL);
  size_t size = 0;
  (result == 0 ? nvrtcGetPTXSize : nvrtcGetProgramLogSize)(program, &size);
  char* text = malloc(size);
  (result == 0 ? nvrtcGetPTX : nvrtcGetProgramLog)(program, text);
  puts(text);
  free(text);
  return result;
}
