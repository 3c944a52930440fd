#include <stdbool.h>

#include "subject.h"

uint8_t global480 = 96;
