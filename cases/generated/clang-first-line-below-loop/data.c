#include <stdbool.h>

#include "subject.h"

uint32_t global6 = 22;
