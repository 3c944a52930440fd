#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

int16_t global973 = (int16_t)0x8000u;
uint8_t global982 = (uint8_t)0xafu;
