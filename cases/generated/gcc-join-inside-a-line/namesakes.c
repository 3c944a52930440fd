#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static __attribute__((used)) int8_t global18 = (int8_t)0x80u;
