#include <stdbool.h>

#include "subject.h"

static __attribute__((used)) int16_t global12 = (int16_t)0x7fffu;
