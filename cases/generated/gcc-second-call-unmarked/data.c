#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

int64_t global466 = (int64_t)0x8000000000000000u;
