/* A line on the terminal that shows long work, and is gone before anything else is printed. */
#ifndef PP_CLI_PROGRESS_H
#define PP_CLI_PROGRESS_H

#include "probeproof/image.h"

/* Starts the clock. NULL unless stderr is a terminal that can erase a line. */
pp_progress_fn *pp_cli_progress_start(void);
void pp_cli_progress_erase(void);

#endif
