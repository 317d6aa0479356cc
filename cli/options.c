/* options.c - matches arguments to the rows of option tables, and prints those rows as help. */
#include "options.h"

#include "files.h"
#include "shale/shale.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HELP_COLUMN = 28 };

/* Steps through a list such as "-o, --output" or "a|b|c".  Returns the length of the word at
 * `*word`, after moving that on past `previous_length` bytes and a separator; 0 at the end. */
static size_t next_word(const char **word, size_t previous_length)
{
    *word += previous_length;
    *word += strspn(*word, ", |");
    return strcspn(*word, ", |");
}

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
    for (int place = 0; (length = next_word(&word, length)) != 0; place++) {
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

typedef struct Parser {
    const Command *command;
    const OptionGroup *groups;
    size_t group_count;
} Parser;

static _Noreturn void print_help(const Parser *parser)
{
    const Command *command = parser->command;
    printf("usage: shale %s [OPTION...] %s\n\n%s", command->name, command->operands,
           command->description);
    for (size_t i = 0; i < parser->group_count; i++) {
        printf("\n%s:\n", parser->groups[i].title);
        for (const Option *option = parser->groups[i].options; option->name; option++)
            print_option(option);
    }
    printf("\nExamples:\n%s", command->examples);
    _Exit(finish_standard_output());
}

static _Noreturn void refuse_unknown(const Parser *parser, const char *argument)
{
    Strings names = {0};
    strings_add(&names, "--help", strlen("--help"));
    for (size_t i = 0; i < parser->group_count; i++) {
        for (const Option *option = parser->groups[i].options; option->name; option++) {
            const char *name = option->name;
            for (size_t length = 0; (length = next_word(&name, length)) != 0;)
                strings_add(&names, name, length);
        }
    }
    Buffer typed = {0};
    buffer_add(&typed, argument, strcspn(argument, "="));
    const char *near = shale_suggest(typed.bytes, names.items, names.count);
    if (near) report_usage("unknown option '%s'; did you mean '%s'?", typed.bytes, near);
    report_usage("unknown option '%s'; see 'shale %s --help'", typed.bytes, parser->command->name);
}

typedef struct Match {
    const Option *option;
    void *settings;
    int name_length;
    const char *value; /* NULL unless it is in the same argument */
} Match;

/* The longest name wins, so that -Werror is not -W with the value "error". */
static Match find_option(const Parser *parser, const char *argument)
{
    Match best = {0};
    for (size_t i = 0; i < parser->group_count; i++) {
        for (const Option *option = parser->groups[i].options; option->name; option++) {
            const char *name = option->name;
            for (size_t length = 0; (length = next_word(&name, length)) != 0;) {
                if ((int)length <= best.name_length || strncmp(argument, name, length) != 0)
                    continue;
                const char *rest = argument + length;
                if (*rest && *rest != '=' && !(length == 2 && option->value)) continue;
                const char *value = *rest ? rest + (*rest == '=') : NULL;
                best = (Match){option, parser->groups[i].settings, (int)length, value};
            }
        }
    }
    if (!best.option) refuse_unknown(parser, argument);
    return best;
}

/* Reads the option at `*index`, and leaves that at the last argument that it took. */
static void read_option(const Parser *parser, const Strings *arguments, size_t *index)
{
    const char *argument = arguments->items[*index];
    if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) print_help(parser);

    Match match = find_option(parser, argument);
    const Option *option = match.option;
    if (match.value && !option->value)
        report_usage("%.*s takes no value", match.name_length, argument);
    if (!match.value && option->value) {
        if (++*index == arguments->count)
            report_usage("%s needs a value: %s", argument, option->value);
        match.value = arguments->items[*index];
    }
    const char *text = match.value ? match.value : "";
    const char *expected = option->read(option, text, (char *)match.settings + option->offset);
    if (expected)
        report_usage("%.*s takes %s, not '%s'", match.name_length, argument, expected, text);
}

Strings options_parse(const Command *command, const Strings *arguments, const OptionGroup *groups,
                      size_t group_count)
{
    Parser parser = {command, groups, group_count};
    Strings operands = {0};
    bool options_ended = false;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *argument = arguments->items[i];
        if (options_ended || argument[0] != '-' || !argument[1])
            strings_add(&operands, argument, strlen(argument));
        else if (strcmp(argument, "--") == 0)
            options_ended = true;
        else
            read_option(&parser, arguments, &i);
    }
    return operands;
}
