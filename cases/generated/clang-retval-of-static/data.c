#include <stdbool.h>

#include "subject.h"

int8_t global490 = 16;
