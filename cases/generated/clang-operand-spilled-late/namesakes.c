#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static __attribute__((used)) uint64_t global890 = (uint64_t)0x2000000000000u;
static __attribute__((used)) int64_t global902 = (int64_t)0x44966706da7aa8e3u;
