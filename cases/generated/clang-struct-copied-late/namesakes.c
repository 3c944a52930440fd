#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static __attribute__((used)) uint32_t global6 = (uint32_t)0xc2051016u;
