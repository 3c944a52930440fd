#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static __attribute__((used)) uint32_t global460 = (uint32_t)0x80000000u;
