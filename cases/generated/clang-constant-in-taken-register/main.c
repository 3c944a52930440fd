/* Apart from the generated code, so that this can lie in a shared library. */
#include <sys/mman.h>

void run_generated(void);

/* Tells a debugger where that library was loaded. */
__attribute__((used)) void (*const generated_entry)(void) = run_generated;

int main(void)
{
	/* Linux 5.10 lets no probe wait for a page, such as that of a literal. */
	mlockall(MCL_CURRENT);
	run_generated();
	return 0;
}
