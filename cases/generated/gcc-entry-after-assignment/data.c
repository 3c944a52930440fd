#include <stdbool.h>

#include "subject.h"

uint32_t global442 = (uint32_t)0xf1ff2232u;
uint16_t global448 = (uint16_t)0x3c98u;
