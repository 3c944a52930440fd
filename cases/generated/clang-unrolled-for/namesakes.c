#include <stdbool.h>

#include "subject.h"

static __attribute__((used)) uint64_t global472 = (uint64_t)0xffffffffffffffcdu;
static __attribute__((used)) uint16_t global478 = (uint16_t)0x8000u;
static __attribute__((used)) uint64_t global487 = (uint64_t)0x8000000000000000u;
