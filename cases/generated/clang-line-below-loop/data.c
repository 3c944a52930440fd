#include <stdbool.h>

#include "subject.h"

int16_t global12 = (int16_t)0x8000u;
uint64_t global21[3] = { (uint64_t)0x55f0607ef609a566u, 5, (uint64_t)0x2000000000u };
int64_t global24 = (int64_t)0x7fffffffffffffffu;
