// An old name for <stdlib.h>.
#pragma once

#include <stdlib.h>
