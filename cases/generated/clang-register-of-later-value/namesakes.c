#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static __attribute__((used)) uint8_t global451 = 127;
static __attribute__((used)) int32_t global457 = (int32_t)0xfffffff3u;
static __attribute__((used)) int64_t global463 = 143;
