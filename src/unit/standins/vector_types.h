// What this header gives device code is built into NVRTC.
#pragma once
