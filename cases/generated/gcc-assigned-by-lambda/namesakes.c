#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static __attribute__((used)) uint16_t global1396 = (uint16_t)0x7fffu;
