#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static __attribute__((used)) uint32_t global18 = (uint32_t)0xffffff68u;
static __attribute__((used)) int16_t global21 = 1;
