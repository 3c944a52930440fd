#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static __attribute__((used)) uint64_t global718 = (uint64_t)0xffffffffffffff5cu;
