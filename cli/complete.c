/* complete.c - `shale complete`: answers a shell's Tab key from the tables of options.
 *
 * The scripts in packaging/completions only pass on the words and show the answer, so they know no
 * command or option, and cannot fall behind. */
#include "usage/options.h"
#include "usage/vocabulary.h"

#include <stdio.h>
#include <string.h>

static const OptionGroup GROUPS[] = {{0}};

/* The word under the cursor: `kept` bytes that stay, and then the start of a candidate. */
typedef struct Typed {
    const char *text;
    size_t kept;
} Typed;

static void offer(Typed typed, const char *candidate, const char *help)
{
    const char *start = typed.text + typed.kept;
    if (strncmp(candidate, start, strlen(start)) != 0) return;
    Buffer line = {0};
    buffer_format(&line, "%.*s%s", (int)typed.kept, typed.text, candidate);
    Buffer shown = {0};
    add_printable(&shown, line.bytes);
    printf("%s%s%.*s\n", buffer_string(&shown), *help ? "\t" : "", (int)strcspn(help, "\n"), help);
    buffer_free(&shown);
    buffer_free(&line);
}

static void offer_commands(const char *text)
{
    for (size_t i = 0; COMMANDS[i]; i++)
        offer((Typed){text, 0}, COMMANDS[i]->name, COMMANDS[i]->summary);
}

static void offer_values(Typed typed, const char *kind)
{
    const char *comma = strrchr(typed.text + typed.kept, ',');
    if (comma && strstr(kind, ",...")) typed.kept = (size_t)(comma + 1 - typed.text);
    Strings words = {0};
    vocabulary_add(kind, &words);
    for (size_t i = 0; i < words.count; i++)
        offer(typed, words.items[i], "");
    strings_free(&words);
}

static void offer_options(const Command *command, const char *text)
{
    for (const OptionGroup *group = command->groups; group->title; group++) {
        for (const Option *option = group->options; option->name; option++) {
            Strings names = {0};
            vocabulary_split(option->name, &names);
            for (size_t i = 0; i < names.count; i++)
                offer((Typed){text, 0}, names.items[i], option->help);
            strings_free(&names);
        }
    }
    offer((Typed){text, 0}, "--help", "list the options, with examples");
}

/* `words` are those after the command's name.  The last is being typed. */
static void complete_arguments(const Command *command, const char *const *words, size_t count)
{
    const char *text = words[count - 1];
    for (size_t i = 0; i + 1 < count; i++) {
        if (strcmp(words[i], "--") == 0) return;
        OptionMatch match = options_find(command, words[i]);
        if (!match.option || !match.option->value || match.value || ++i + 1 < count) continue;
        offer_values((Typed){text, 0}, match.option->value);
        return;
    }
    if (*text != '-') {
        offer_values((Typed){text, 0}, command->operands);
        return;
    }
    offer_options(command, text);
    OptionMatch match = options_find(command, text);
    if (match.value && match.option->value)
        offer_values((Typed){text, (size_t)(match.value - text)}, match.option->value);
}

static void complete(const char *const *words, size_t count)
{
    if (count == 1) {
        offer_commands(words[0]);
        offer((Typed){words[0], 0}, "help", "list a command's options, with examples");
        if (*words[0]) offer_values((Typed){words[0], 0}, "--help|--version");
    } else if (count == 2 && strcmp(words[0], "help") == 0) {
        offer_commands(words[1]);
    } else if (count && command_named(words[0])) {
        complete_arguments(command_named(words[0]), words + 1, count - 1);
    }
}

static ExitStatus run(const Strings *arguments)
{
    Strings words = options_parse(&COMPLETE_COMMAND, arguments, NULL);
    complete(words.items, words.count);
    strings_free(&words);
    return EXIT_OK;
}

const Command COMPLETE_COMMAND = {
    .name = "complete",
    .summary = "list what the last word of a command line may become, for shells",
    .operands = "-- WORD...",
    .description =
        "Takes the words after 'shale', up to the cursor.  Prints a candidate a line, with\n"
        "a tab before any description, or nothing where a file's name is expected.\n",
    .examples = "  shale complete -- opt --emit m\n",
    .groups = GROUPS,
    .run = run,
};
