/* depfile.h - tells a build which files an output was made from. */
#ifndef SHALE_CLI_OPT_DEPFILE_H
#define SHALE_CLI_OPT_DEPFILE_H

#include "io/buffer.h"

/* The target depends on the sources and on the files that they include. */
void depfile_add_rule(Buffer *out, const char *target, const char *const *sources,
                      size_t source_count, const Strings *includes);

/* With a rule of its own, a file that has been deleted counts as changed, and Make goes on. */
void depfile_add_empty_rules(Buffer *out, const Strings *includes);

#endif
