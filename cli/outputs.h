/* outputs.h - decides where results go before any is written, so that none destroys an input or
 * another result.  These functions exit if that would happen. */
#ifndef SHALE_CLI_OUTPUTS_H
#define SHALE_CLI_OUTPUTS_H

#include "buffer.h"

/* FOLDER/INPUT for each input.  A leading "/" or "../" is dropped, so none leaves the folder. */
Strings outputs_in_folder(const Strings *inputs, const char *folder);

void outputs_refuse_overwriting(const Strings *inputs, const char *const *outputs, size_t count);

#endif
