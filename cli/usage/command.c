/* command.c - the list of subcommands. */
#include "usage/command.h"

#include <string.h>

const Command *const COMMANDS[] = {
    &CHECK_COMMAND, &OPT_COMMAND,     &RUN_COMMAND,      &EVAL_COMMAND,
    &TEST_COMMAND,  &REFLECT_COMMAND, &VERIFY_COMMAND,   &STATS_COMMAND,
    &LIST_COMMAND,  &MANUAL_COMMAND,  &COMPLETE_COMMAND, NULL,
};

const Command *command_named(const char *name)
{
    for (size_t i = 0; COMMANDS[i]; i++) {
        if (strcmp(name, COMMANDS[i]->name) == 0) return COMMANDS[i];
    }
    return NULL;
}
