/* options.h - reads a command line by tables, from which the help, the manual page and the
 * shell completions are also made.
 *
 * Options and operands mix freely, until `--`.  A value follows its option as the next argument,
 * after `=`, or, if the option has one letter, directly. */
#ifndef SHALE_CLI_OPTIONS_H
#define SHALE_CLI_OPTIONS_H

#include "usage/command.h"

#include <stdint.h>

typedef struct Option Option;

/* Stores `text` in the option's field.  Returns NULL, or else what was expected, to end the
 * sentence "--size takes ...".  The text lasts as long as the command. */
typedef const char *OptionReader(const Option *option, const char *text, void *field);

struct Option {
    const char *name;  /* "--exact", or with an alias "-o, --output"; NULL ends a table */
    const char *value; /* its name in the help; NULL if the option takes none */
    const char *help;  /* may hold line breaks */
    OptionReader *read;
    size_t offset; /* of the field in the group's settings */
};

OptionReader option_flag;   /* sets a bool */
OptionReader option_text;   /* a const char * */
OptionReader option_list;   /* adds to a Strings, which the command frees */
OptionReader option_names;  /* the same, for each of "a,b,c" */
OptionReader option_number; /* a uint32_t */
OptionReader option_count;  /* a uint32_t that is not zero */
OptionReader option_choice; /* an enum: the word's place in `value`, which reads "a|b|c" */

struct OptionGroup {
    const char *title; /* NULL ends a table */
    const Option *options;
    size_t offset; /* of the group's settings in those of the command */
};

/* Fills in the command's settings, and returns the operands, which the caller frees.  Exits after
 * printing the help or a mistake. */
Strings options_parse(const Command *command, const Strings *arguments, void *settings);

/* For a command whose `operands` read "a|b|c": the place of the one given.  Exits on a mistake. */
int options_choose_operand(const Command *command, const Strings *operands);

typedef struct OptionMatch {
    const Option *option; /* NULL if the argument is no option of the command */
    size_t offset;        /* of its field in the command's settings */
    size_t name_length;
    const char *value; /* NULL unless it is in the same argument */
} OptionMatch;

OptionMatch options_find(const Command *command, const char *argument);

/* Reads a whole text as decimal digits; false if it is not, or is past `most`. */
bool parse_decimal(const char *text, uint64_t most, uint64_t *number);

#endif
