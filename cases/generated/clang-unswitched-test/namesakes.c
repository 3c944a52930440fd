#include <stdbool.h>

#include "subject.h"

static __attribute__((used)) uint32_t global486 = (uint32_t)0x7fffffffu;
static __attribute__((used)) int16_t global492 = (int16_t)0x8000u;
