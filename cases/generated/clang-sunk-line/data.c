#include <stdbool.h>

#include "subject.h"

uint8_t global1321 = (uint8_t)0x80u;
