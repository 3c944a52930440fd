#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

uint8_t global1333 = 13;
int32_t global1345 = 64;
