/* Twenty values that are each used twice, and so push all others out of the registers. */
#ifndef CROWD_H
#define CROWD_H

#include "subject.h"

#define FIVE(DO, n) DO(n##0) DO(n##1) DO(n##2) DO(n##3) DO(n##4)
#define TWENTY(DO) FIVE(DO, 1) FIVE(DO, 2) FIVE(DO, 3) FIVE(DO, 4)
#define DRAW(n) long crowd##n = seeded();
#define USE(n) consume(crowd##n), consume(crowd##n);
#define CROWD_IN TWENTY(DRAW)
#define CROWD_OUT TWENTY(USE)

#endif
