/* gcc clones a virtual function for its direct callers, and drops what it does not use. */
#include "subject.h"

struct shelf {
	long count;

	NOINLINE virtual void restock(long added, long ignored)
	{
		consume(1);
		count += added;
		consume(count);
	}
};

int main(int argc, char **argv)
{
	subject_start(argc, argv);
	while (next_round()) {
		long added = seeded() & 255, ignored = seeded();
		shelf one;

		one.count = 0;
		EXPECT("restocked", ignored);
		one.restock(added, ignored);
	}
	return 0;
}
