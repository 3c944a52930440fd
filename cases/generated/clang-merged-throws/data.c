#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

uint8_t global1221 = 75;
