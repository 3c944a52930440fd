#include <stdbool.h>

#include "subject.h"

static __attribute__((used)) uint32_t global6 = (uint32_t)0x39a3d861u;
static __attribute__((used)) int64_t global21 = (int64_t)0x8000000000000000u;
static __attribute__((used)) uint32_t global24 = 13;
