#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

int64_t global18 = (int64_t)0x7fffffffffffffffu;
