#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

uint64_t global6 = (uint64_t)0x7fffffffffffffffu;
int32_t global12 = (int32_t)0xe2fe8240u;
