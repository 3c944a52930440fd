#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

int32_t global853 = (int32_t)0x81e76feu;
