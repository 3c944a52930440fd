#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

uint16_t global445 = 2;
uint8_t global451 = (uint8_t)0x80u;
int8_t global460 = 64;
