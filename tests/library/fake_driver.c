/* A libcuda.so.1 whose GPUs are the two-digit architectures in FAKE_GPUS, such as "86 90". */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char* gpus(void) {
  const char* list = getenv("FAKE_GPUS");
  return list ? list : "";
}

/* NOLINTBEGIN(readability-identifier-naming) */
int cuInit(unsigned flags) { return flags == 0 && *gpus() ? 0 : 100; }

int cuDriverGetVersion(int* version) {
  *version = 12080;
  return 0;
}

int cuDeviceGetCount(int* count) {
  *count = (int)(strlen(gpus()) + 1) / 3;
  return 0;
}

int cuDeviceGet(int* device, int index) {
  *device = index;
  return 0;
}

int cuDeviceGetName(char* name, int size, int device) { return snprintf(name, size, "Fake %d", device) < 0; }

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  if (attribute != 75 && attribute != 76) return 1;
  *value = gpus()[3 * device + attribute - 75] - '0';
  return 0;
}
/* NOLINTEND(readability-identifier-naming) */
