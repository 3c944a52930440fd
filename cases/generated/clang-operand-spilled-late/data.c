#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

uint32_t global896 = (uint32_t)0x50b84c55u;
