/* originals.h - the files that this process has read, none of which it may replace.
 *
 * Some are not on the command line: included files, @LISTs, and the files that a test names.  Any
 * thread may call these. */
#ifndef SHALE_CLI_ORIGINALS_H
#define SHALE_CLI_ORIGINALS_H

#include <stdbool.h>
#include <sys/stat.h>

bool originals_add(const struct stat *file); /* false if there is no memory */
void originals_remove(const struct stat *file);
bool originals_hold(const struct stat *file);

#endif
