/* command.h - the subcommands.  Each is a file at the top of cli/ that defines a Command, and is
 * listed in command.c.  What only one of them needs is in the folder of its name. */
#ifndef SHALE_CLI_COMMAND_H
#define SHALE_CLI_COMMAND_H

#include "io/report.h"

typedef struct OptionGroup OptionGroup; /* see options.h */

typedef struct Command {
    const char *name;
    const char *summary;     /* one line, for `shale --help` */
    const char *operands;    /* what follows the options in the usage line */
    const char *description; /* these two are whole lines, for `shale NAME --help` */
    const char *examples;
    const OptionGroup *groups;
    ExitStatus (*run)(const Strings *arguments); /* those after the name, with @LISTs expanded */
} Command;

/* In the order of the help.  NULL ends it. */
extern const Command *const COMMANDS[];

/* NULL if there is none. */
const Command *command_named(const char *name);

extern const Command CHECK_COMMAND;
extern const Command OPT_COMMAND;
extern const Command RUN_COMMAND;
extern const Command EVAL_COMMAND;
extern const Command TEST_COMMAND;
extern const Command REFLECT_COMMAND;
extern const Command VERIFY_COMMAND;
extern const Command STATS_COMMAND;
extern const Command LIST_COMMAND;
extern const Command MANUAL_COMMAND;
extern const Command COMPLETE_COMMAND;

#endif
