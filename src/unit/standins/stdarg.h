// va_list and its macros are built into NVRTC.
#pragma once
