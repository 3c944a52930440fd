#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

int64_t global6 = 66;
uint8_t global12 = 16;
