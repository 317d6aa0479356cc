/* checks.h - the promises that every call on a program keeps, whatever the input. */
#ifndef SHALE_FUZZ_TARGETS_CHECKS_H
#define SHALE_FUZZ_TARGETS_CHECKS_H

#include "fuzz.h"
#include "shale/shale.h"

/* Its memory limit is far above what a small input may take, so reaching it is a finding. */
ShaleProgram *checked_program_new(void);

/* Whether the call worked.  If not, the shader must be to blame, and an error must say why. */
bool check_status(ShaleProgram *program, ShaleStatus status);

/* That text for people holds no raw control character. */
void check_printable(ShaleText text);

/* Messages in every style are safe to show.  Frees the program. */
void checked_program_free(ShaleProgram *program);

/* For the text of a finding. */
const char *program_messages(ShaleProgram *program);

#endif
