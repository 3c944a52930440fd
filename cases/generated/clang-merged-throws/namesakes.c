#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static __attribute__((used)) uint64_t global1227 = (uint64_t)0x57fb0b8e59781fc8u;
static __attribute__((used)) uint16_t global1233 = (uint16_t)0x31ddu;
