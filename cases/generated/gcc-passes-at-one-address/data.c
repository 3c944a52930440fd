#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

uint8_t global12 = (uint8_t)0xd6u;
