/* outputs.h - decides where results go before any is written, so that none destroys an input or
 * another result.  These functions exit if that would happen. */
#ifndef SHALE_CLI_OUTPUTS_H
#define SHALE_CLI_OUTPUTS_H

#include "compile/compiler.h"

/* FOLDER/INPUT and the suffix, for each input.  A leading "/" or "../" is dropped, and a symbolic
 * link inside the folder is refused, so none leaves the folder. */
Strings outputs_in_folder(const Strings *inputs, const char *folder, const char *suffix);

/* file_write() would refuse too, but only after the work, and only what has been read by then. */
void outputs_refuse_overwriting(const Strings *inputs, const char *const *outputs, size_t count);

/* For a batch, in which one job's output may be a file that a later job includes.  If any output
 * exists, this reads those files first, so that file_write() refuses them in any order of work. */
void outputs_spare_includes(const Strings *inputs, const Strings *outputs,
                            const CompileSettings *settings, uint32_t threads);

/* Either may be null.  A device or a pipe may take both. */
void outputs_refuse_same(const char *a, const char *b);

#endif
