#include <stdbool.h>

#include "subject.h"

int8_t global1396 = 24;
uint8_t global1408 = 27;
uint64_t global1411 = (uint64_t)0x751c0e583ab18a8fu;
int32_t global1414 = (int32_t)0xfffffff0u;
