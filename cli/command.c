/* command.c - the list of subcommands. */
#include "command.h"

const Command *const COMMANDS[] = {
    &CHECK_COMMAND,  &OPT_COMMAND,   &RUN_COMMAND,  &TEST_COMMAND, &REFLECT_COMMAND,
    &VERIFY_COMMAND, &STATS_COMMAND, &LIST_COMMAND, NULL,
};
