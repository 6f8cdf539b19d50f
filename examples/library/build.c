/* Compiles a kernel to PTX through the C interface. */
#include <stdio.h>
#include <string.h>

#include <glyphcc/glyphcc.h>

int main(void) {
  const char* text = "extern \"C\" __global__ void θstep(float* θ) { *θ += STEP; }";
  const glyphcc_source source = {"pendulum.cu", text, strlen(text), NULL};
  const char* const flags[] = {"-DSTEP=0.5f", NULL};
  const glyphcc_options options = {.flags = flags};

  glyphcc_module* module = glyphcc_build(&source, 1, NULL, 0, &options);
  const int status = glyphcc_module_status(module);
  fputs(glyphcc_module_messages(module), stderr);
  if (status == GLYPHCC_OK) {
    size_t size = 0;
    const char* ptx = glyphcc_module_image(module, 0, &size);
    printf("θstep is %s in:\n%.*s", glyphcc_module_symbol(module, 0, "θstep"), (int)size, ptx);
  }
  glyphcc_module_free(module);
  return status;
}
