#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

uint16_t global1309 = (uint16_t)0x3f70u;
