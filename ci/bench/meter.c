/*
 * Usage: meter [TRACER_PID|parent OUTPUT]
 * The program that is traced, in a guest whose nanoseconds are instructions. It prints what its
 * calls of hit() cost itself and the tracer, which writes a line to OUTPUT for each.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
	FLOOD = 20000,
	LONE_HITS = 100,
	LONE_PAUSE_US = 20000,
	SETTLING_US = 200000,
	POLL_US = 2000,
	MOST_POLLS = 10000,
};

struct tracer {
	clockid_t clock;
	int output; /* -1 if there is no tracer */
	long lines;
};

__attribute__((noinline)) void hit(int first, long second)
{
	__asm__ volatile("" : : "r"(first), "r"(second) : "memory");
}

static long long read_clock(clockid_t clock)
{
	struct timespec now;

	if (clock_gettime(clock, &now))
		err(1, "the tracer has ended");
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static long long spent_by(const struct tracer *tracer)
{
	return tracer->output < 0 ? 0 : read_clock(tracer->clock);
}

static long count_lines(struct tracer *tracer)
{
	static char text[65536];

	for (ssize_t size; (size = read(tracer->output, text, sizeof(text))) > 0;)
		while (size--)
			tracer->lines += text[size] == '\n';
	return tracer->lines;
}

static void await_silence(struct tracer *tracer)
{
	for (long before = -1; before != count_lines(tracer); usleep(SETTLING_US))
		before = tracer->lines;
}

static void measure(struct tracer *tracer, const char *name, int count, unsigned pause_us)
{
	await_silence(tracer);

	long long reader = spent_by(tracer), thread = read_clock(CLOCK_THREAD_CPUTIME_ID);

	for (int i = 0; i < count; i++) {
		hit(i, 1000L * i);
		if (pause_us)
			usleep(pause_us);
	}
	thread = read_clock(CLOCK_THREAD_CPUTIME_ID) - thread;
	await_silence(tracer);
	printf("%s_calls %d\n%s_thread %lld\n%s_reader %lld\n", name, count, name, thread, name,
	       spent_by(tracer) - reader);
}

static void await_first_line(struct tracer *tracer)
{
	for (int polls = 0; !count_lines(tracer); polls++) {
		if (polls == MOST_POLLS)
			errx(1, "no hit was printed");
		hit(-1, 0);
		usleep(POLL_US);
	}
	printf("start %lld\n", spent_by(tracer));
}

static void print_peak_memory(pid_t pid)
{
	char line[256];
	FILE *status;

	snprintf(line, sizeof(line), "/proc/%d/status", pid);
	if (!(status = fopen(line, "r")))
		err(1, "%s", line);
	while (fgets(line, sizeof(line), status))
		if (!strncmp(line, "VmHWM:", strlen("VmHWM:")))
			printf("peak_kb %ld\n", strtol(line + strlen("VmHWM:"), NULL, 10));
	fclose(status);
}

int main(int argc, char **argv)
{
	struct tracer tracer = { .output = -1 };
	pid_t pid = 0;

	if (argc == 3) {
		pid = strcmp(argv[1], "parent") ? (pid_t)strtol(argv[1], NULL, 10) : getppid();
		if (clock_getcpuclockid(pid, &tracer.clock) ||
		    (tracer.output = open(argv[2], O_RDONLY)) < 0)
			errx(1, "cannot watch the tracer");
		await_first_line(&tracer);
	}
	measure(&tracer, "flood", FLOOD, 0);
	measure(&tracer, "lone", LONE_HITS, LONE_PAUSE_US);
	if (pid)
		print_peak_memory(pid);
	return 0;
}
