#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

int16_t global21[3] = { (int16_t)0x85cdu, (int16_t)0x400u, (int16_t)0x7fffu };
