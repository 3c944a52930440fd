#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

uint16_t global12 = (uint16_t)0xa628u;
