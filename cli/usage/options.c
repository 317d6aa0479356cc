/* options.c - matches arguments to the rows of option tables, and prints those rows as help. */
#include "usage/options.h"

#include "io/encoding.h"
#include "io/files.h"
#include "shale/source.h"
#include "usage/vocabulary.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HELP_COLUMN = 28 };

bool parse_decimal(const char *text, uint64_t most, uint64_t *number)
{
    *number = 0;
    for (const char *c = text; *c; c++) {
        if (*c < '0' || *c > '9' || *number > most / 10) return false;
        uint64_t digit = (uint64_t)(*c - '0');
        if (digit > most - *number * 10) return false;
        *number = *number * 10 + digit;
    }
    return *text != '\0';
}

const char *option_flag(const Option *option, const char *text, void *field)
{
    (void)option, (void)text;
    *(bool *)field = true;
    return NULL;
}

const char *option_text(const Option *option, const char *text, void *field)
{
    *(const char **)field = text;
    return *text ? NULL : option->value;
}

const char *option_list(const Option *option, const char *text, void *field)
{
    strings_add(field, text, strlen(text));
    return *text ? NULL : option->value;
}

const char *option_names(const Option *option, const char *text, void *field)
{
    for (const char *name = text;; name++) {
        size_t length = strcspn(name, ",");
        if (!length) return option->value;
        strings_add(field, name, length);
        name += length;
        if (!*name) return NULL;
    }
}

const char *option_number(const Option *option, const char *text, void *field)
{
    (void)option;
    uint64_t number;
    if (!parse_decimal(text, UINT32_MAX, &number)) return "a whole number";
    *(uint32_t *)field = (uint32_t)number;
    return NULL;
}

const char *option_count(const Option *option, const char *text, void *field)
{
    bool is_count = !option_number(option, text, field) && *(uint32_t *)field > 0;
    return is_count ? NULL : "a whole number from 1 up";
}

const char *option_choice(const Option *option, const char *text, void *field)
{
    const char *word = option->value;
    size_t length = 0;
    for (int place = 0; (length = vocabulary_next_word(&word, length)) != 0; place++) {
        if (strncmp(text, word, length) != 0 || text[length]) continue;
        memcpy(field, &place, sizeof place);
        return NULL;
    }
    return option->value;
}

static void print_option(const Option *option)
{
    int width = printf("  %s%s%s", option->name, option->value ? " " : "",
                       option->value ? option->value : "");
    if (width > HELP_COLUMN - 2) {
        putchar('\n');
        width = 0;
    }
    for (const char *line = option->help; *line; width = 0) {
        int length = (int)strcspn(line, "\n");
        printf("%*s%.*s\n", HELP_COLUMN - width, "", length, line);
        line += length + (line[length] == '\n');
    }
}

static _Noreturn void print_help(const Command *command)
{
    printf("usage: shale %s [OPTION...]%s%s\n\n%s", command->name, *command->operands ? " " : "",
           command->operands, command->description);
    for (const OptionGroup *group = command->groups; group->title; group++) {
        printf("\n%s:\n", group->title);
        for (const Option *option = group->options; option->name; option++)
            print_option(option);
    }
    printf("\nExamples:\n%s", command->examples);
    _Exit(finish_standard_output());
}

static void add_command_options(const Command *command, Strings *names)
{
    for (const OptionGroup *group = command->groups; group->title; group++) {
        for (const Option *option = group->options; option->name; option++)
            vocabulary_split(option->name, names);
    }
}

static _Noreturn void refuse_unknown(const Command *command, const char *argument)
{
    Strings names = {0};
    strings_add(&names, "--help", strlen("--help"));
    add_command_options(command, &names);
    Buffer typed = {0};
    buffer_add(&typed, argument, strcspn(argument, "="));
    const char *near = vocabulary_nearest(typed.bytes, &names);
    if (near) report_usage("unknown option '%s'; did you mean '%s'?", typed.bytes, near);
    report_usage("unknown option '%s'; see 'shale %s --help'", typed.bytes, command->name);
}

/* `kind` is the name of the value in the help. */
static _Noreturn void refuse_value(const char *taker, const char *kind, const char *expected,
                                   const char *text)
{
    Strings words = {0};
    vocabulary_add(kind, &words);
    const char *near = vocabulary_nearest(text, &words);
    if (near)
        report_usage("%s takes %s, not '%s'; did you mean '%s'?", taker, expected, text, near);
    Buffer hint = {0};
    encoding_name_lookalike(&hint, text, strlen(text));
    report_usage("%s takes %s, not '%s'%s", taker, expected, text, buffer_string(&hint));
}

/* The longest name wins, so that -Werror is not -W with the value "error". */
OptionMatch options_find(const Command *command, const char *argument)
{
    OptionMatch best = {0};
    for (const OptionGroup *group = command->groups; group->title; group++) {
        for (const Option *option = group->options; option->name; option++) {
            const char *name = option->name;
            for (size_t length = 0; (length = vocabulary_next_word(&name, length)) != 0;) {
                if (length <= best.name_length || strncmp(argument, name, length) != 0) continue;
                const char *rest = argument + length;
                if (*rest && *rest != '=' && !(length == 2 && option->value)) continue;
                const char *value = *rest ? rest + (*rest == '=') : NULL;
                best = (OptionMatch){option, group->offset + option->offset, length, value};
            }
        }
    }
    return best;
}

/* Whether what reads as a letter and its value is rather a longer option, mistyped: "-output" is
 * not -o with the value "utput", nor "-Werorr" -W with "erorr". */
static bool is_longer_option(const Command *command, const char *argument)
{
    Strings names = {0};
    add_command_options(command, &names);
    bool is_found = false;
    for (size_t i = 0; i < names.count && !is_found; i++) {
        const char *name = names.items[i];
        is_found = strcmp(name + 1, argument) == 0 ||
                   (name[1] == argument[1] && name[2] && shale_suggest(argument, &name, 1));
    }
    strings_free(&names);
    return is_found;
}

/* Reads the option at `*index`, and leaves that at the last argument that it took. */
static void read_option(const Command *command, const Strings *arguments, size_t *index,
                        void *settings)
{
    const char *argument = arguments->items[*index];
    if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) print_help(command);

    OptionMatch match = options_find(command, argument);
    const Option *option = match.option;
    if (!option || (match.name_length == 2 && match.value && is_longer_option(command, argument)))
        refuse_unknown(command, argument);
    if (match.value && !option->value)
        report_usage("%.*s takes no value", (int)match.name_length, argument);
    if (!match.value && option->value) {
        if (++*index == arguments->count)
            report_usage("%s needs a value: %s", argument, option->value);
        match.value = arguments->items[*index];
    }
    const char *text = match.value ? match.value : "";
    const char *expected = option->read(option, text, (char *)settings + match.offset);
    if (!expected) return;
    Buffer name = {0};
    buffer_add(&name, argument, match.name_length);
    refuse_value(name.bytes, option->value ? option->value : "", expected, text);
}

/* A word processor turns "--" into a long dash, and the option would then pass for a file. */
static void refuse_pasted_option(const char *argument)
{
    enum { CHARACTER_SIZE = 3 };
    const char *name = shale_find_lookalike(argument, strnlen(argument, CHARACTER_SIZE));
    if (name && access(argument, F_OK) != 0)
        report_usage("'%s' is neither an option nor a file (it has %s)", argument, name);
}

Strings options_parse(const Command *command, const Strings *arguments, void *settings)
{
    Strings operands = {0};
    bool options_ended = false;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *argument = arguments->items[i];
        if (!options_ended) refuse_pasted_option(argument);
        if (options_ended || argument[0] != '-' || !argument[1])
            strings_add(&operands, argument, strlen(argument));
        else if (strcmp(argument, "--") == 0)
            options_ended = true;
        else
            read_option(command, arguments, &i, settings);
    }
    return operands;
}

int options_choose_operand(const Command *command, const Strings *operands)
{
    const char *choices = command->operands;
    if (operands->count != 1) report_usage("%s takes one of %s", command->name, choices);
    int place = 0;
    if (option_choice(&(Option){.value = choices}, operands->items[0], &place))
        refuse_value(command->name, choices, choices, operands->items[0]);
    return place;
}
