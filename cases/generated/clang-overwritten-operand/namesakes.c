#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static __attribute__((used)) int16_t global1330 = (int16_t)0xff55u;
