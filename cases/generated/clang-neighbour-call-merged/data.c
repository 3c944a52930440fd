#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

uint16_t global472 = (uint16_t)0x9260u;
