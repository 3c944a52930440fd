#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

int32_t global12 = (int32_t)0x80000000u;
uint8_t global18 = 85;
