#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static __attribute__((used)) uint64_t global18 = (uint64_t)0x7fffffffffffffffu;
