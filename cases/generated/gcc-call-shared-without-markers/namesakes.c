#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static __attribute__((used)) uint64_t global12 = (uint64_t)0x8000000000000000u;
static __attribute__((used)) int16_t global18 = (int16_t)0xd03au;
