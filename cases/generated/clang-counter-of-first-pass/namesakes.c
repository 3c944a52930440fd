#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static __attribute__((used)) uint32_t global6 = (uint32_t)0x80000000u;
static __attribute__((used)) int64_t global12 = (int64_t)0xf89au;
