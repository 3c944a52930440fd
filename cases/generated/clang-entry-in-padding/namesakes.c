#include <stdbool.h>

#include "subject.h"

static __attribute__((used)) uint8_t global1402 = 99;
static __attribute__((used)) int16_t global1414 = (int16_t)0xb4f3u;
