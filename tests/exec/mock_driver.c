// A CUDA driver in which a module is the name of its only symbol.
#include <string.h>

static int find(const char** found, const char* module, const char* name) {
  *found = module;
  return strcmp(module, name) == 0 ? 0 : 500;
}

// NOLINTBEGIN(readability-identifier-naming)
int cuModuleGetFunction(const char** function, const char* module, const char* name) {
  return find(function, module, name);
}

int cuModuleGetGlobal_v2(const char** address, size_t* size, const char* module, const char* name) {
  *size = sizeof(float);
  return find(address, module, name);
}

int cuDriverGetVersion(int* version) {
  *version = 11040;
  return 0;
}

// Any PTX is too new for it.
int cuModuleLoadData(const char** module, const char* image) {
  *module = image;
  return strstr(image, ".version") ? 222 : 0;
}

int cuGetProcAddress_v2(const char* name, void** function) {
  *function = strcmp(name, "cuLibraryGetKernel") == 0 ? (void*)find : NULL;
  return 0;
}
// NOLINTEND(readability-identifier-naming)
