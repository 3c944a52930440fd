/* The program that guide.md probes. */
#include <stdio.h>

struct item {
	const char *name;
	int price;
	struct item *next;
};

int discount = 10;

static inline int reduced(int price)
{
	return price - price * discount / 100;
}

__attribute__((noinline)) int bill(struct item *item, int count)
{
	int each = reduced(item->price);
	int total = each * count;

	printf("%s: %d\n", item->name, total);
	fflush(stdout);
	return total;
}

int main(int argc, char **argv)
{
	struct item pear = { "pear", 80, NULL }, apple = { argv[0], 50, &pear };

	return bill(&apple, argc) > reduced(argc);
}
