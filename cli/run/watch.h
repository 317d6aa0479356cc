/* watch.h - does a job again whenever a file that it read is saved. */
#ifndef SHALE_CLI_WATCH_H
#define SHALE_CLI_WATCH_H

#include "io/report.h"

/* Returns only when the process is interrupted.  Each round runs in a process of its own. */
ExitStatus watch_files(ExitStatus (*job)(void *data), void *data);

#endif
