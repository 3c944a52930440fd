#include "cli/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/base.h"

#define ERASE_LINE "\r\033[K"

enum {
	QUIET_MS = 1000,
	REDRAW_MS = 100,
};

/* There is one terminal, and whatever prints must know what is on it. */
static struct {
	int64_t started_ms, drawn_ms;
	bool is_shown;
} terminal;

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void pp_cli_progress_erase(void)
{
	if (terminal.is_shown)
		fputs(ERASE_LINE, stderr);
	terminal.is_shown = false;
}

static bool is_in_background(void)
{
	pid_t foreground = tcgetpgrp(STDERR_FILENO);

	return foreground > 0 && foreground != getpgrp();
}

static int show(void *context, const char *task, uint64_t done, uint64_t total)
{
	int64_t now = now_ms(), elapsed = now - terminal.started_ms;
	char share[sizeof(", 100%")] = "";

	(void)context;
	if (total && done >= total) {
		pp_cli_progress_erase();
		return 0;
	}
	if (elapsed < QUIET_MS || now - terminal.drawn_ms < REDRAW_MS || is_in_background())
		return 0;
	if (total)
		snprintf(share, sizeof(share), ", %u%%",
			 (uint8_t)(100.0 * (double)done / (double)total));
	fprintf(stderr, ERASE_LINE "probeproof: %s%s (%.1f s)", task, share,
		(double)elapsed / 1000);
	terminal.drawn_ms = now;
	terminal.is_shown = true;
	return 0;
}

pp_progress_fn *pp_cli_progress_start(void)
{
	terminal.started_ms = now_ms();
	return isatty(STDERR_FILENO) && strcmp(getenv("TERM") ?: "dumb", "dumb") != 0 ? show : NULL;
}
