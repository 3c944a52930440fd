#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static __attribute__((used)) int16_t global961 = (int16_t)0xe6e7u;
static __attribute__((used)) uint64_t global982 = (uint64_t)0x28bc74fa3236adf2u;
