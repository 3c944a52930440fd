#include <stdbool.h>

#include "subject.h"

static __attribute__((used)) uint16_t global860 = 9;
