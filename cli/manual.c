/* manual.c - `shale manual`: the manual page, in roff, from the tables that --help prints.
 *
 * A group of options that several commands have is listed once, after the commands. */
#include "io/files.h"
#include "shale/shale.h"
#include "usage/options.h"

#include <string.h>

static const Option OPTIONS[] = {
    {"-o, --output", "FILE", "write there (default: standard output)", option_text, 0},
    {0},
};

static const OptionGroup GROUPS[] = {{"Options", OPTIONS, 0}, {0}};

static const char OPENING[] =
    ".SH NAME\n"
    "shale \\- check, optimize, translate and run GLSL shaders\n"
    ".SH SYNOPSIS\n"
    ".B shale\n"
    "COMMAND [OPTION...] FILE...\n"
    ".SH DESCRIPTION\n"
    "Results go to standard output, and messages to standard error.\n"
    "Options and files mix freely, until \\fB\\-\\-\\fR.\n"
    "\\fB@\\fILIST\\fR stands for the arguments in the file \\fILIST\\fR, one a line.\n"
    "The stage of a shader comes from its suffix, such as .vert or .frag.\n"
    "An output is never left half written.\n"
    ".SH COMMANDS\n";

static const char CLOSING[] = ".SH ENVIRONMENT\n"
                              ".TP\n.B NO_COLOR\nIf not empty, messages have no colour.\n"
                              ".SH EXIT STATUS\n"
                              ".TP\n.B 0\nSuccess; there may be warnings.\n"
                              ".TP\n.B 1\nA shader is wrong or past a limit, or a test failed.\n"
                              ".TP\n.B 2\nBad usage, or a file that cannot be read or written.\n";

/* Adds text so that it prints as typed.  A dot that starts a line would be a request. */
static void add_text(Buffer *out, const char *text)
{
    static const char SPECIAL[] = "\\-'`\"^~";
    static const char ESCAPES[][6] = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(dq", "\\(ha", "\\(ti"};
    for (const char *at = text; *at; at++) {
        const char *special = strchr(SPECIAL, *at);
        if (*at == '.' && (at == text || at[-1] == '\n')) buffer_add_string(out, "\\&");
        if (special)
            buffer_add_string(out, ESCAPES[special - SPECIAL]);
        else
            buffer_add(out, at, 1);
    }
}

static void add_between(Buffer *out, const char *before, const char *text, const char *after)
{
    buffer_add_string(out, before);
    add_text(out, text);
    buffer_add_string(out, after);
}

static void add_options(Buffer *out, const Option *options)
{
    for (const Option *option = options; option->name; option++) {
        add_between(out, ".TP\n\\fB", option->name, "\\fR");
        if (option->value) add_between(out, " \\fI", option->value, "\\fR");
        add_between(out, "\n", option->help, "\n");
    }
}

/* Counts the commands before `end` that have the group's options.  With null, among all. */
static size_t count_users(const OptionGroup *wanted, const Command *end)
{
    size_t count = 0;
    for (size_t i = 0; COMMANDS[i] != end; i++) {
        for (const OptionGroup *group = COMMANDS[i]->groups; group->title; group++)
            count += group->options == wanted->options;
    }
    return count;
}

static void add_command(Buffer *out, const Command *command)
{
    buffer_format(out, ".SS shale %s [OPTION...]", command->name);
    if (*command->operands) add_between(out, " ", command->operands, "");
    add_between(out, "\n", command->description, "");
    size_t shared = 0;
    for (const OptionGroup *group = command->groups; group->title; group++) {
        if (count_users(group, NULL) == 1) add_options(out, group->options);
    }
    for (const OptionGroup *group = command->groups; group->title; group++) {
        if (count_users(group, NULL) == 1) continue;
        add_between(out, shared++ ? ", " : ".PP\nShared options: ", group->title, "");
    }
    if (shared) buffer_add_string(out, ".\n");
    add_between(out, ".PP\nExamples:\n.PP\n.EX\n", command->examples, ".EE\n.nh\n");
}

static void add_shared_groups(Buffer *out, const Command *command)
{
    for (const OptionGroup *group = command->groups; group->title; group++) {
        if (count_users(group, NULL) == 1 || count_users(group, command)) continue;
        add_between(out, ".SS ", group->title, "\n");
        add_options(out, group->options);
    }
}

static ExitStatus run(const Strings *arguments)
{
    const char *output = "-";
    Strings operands = options_parse(&MANUAL_COMMAND, arguments, (void *)&output);
    if (operands.count) report_usage("manual takes no file; see 'shale manual --help'");

    /* It has no date, so that every build gives the same page. */
    Buffer page = {0};
    buffer_format(&page, ".TH SHALE 1 \"\" \"shale %s\"\n.nh\n.ad l\n%s", shale_version(), OPENING);
    for (size_t i = 0; COMMANDS[i]; i++)
        add_command(&page, COMMANDS[i]);
    buffer_add_string(&page, ".SH SHARED OPTIONS\n");
    for (size_t i = 0; COMMANDS[i]; i++)
        add_shared_groups(&page, COMMANDS[i]);
    buffer_add_string(&page, CLOSING);
    ExitStatus status = file_write(output, page.bytes, page.length, NULL);
    buffer_free(&page);
    return status;
}

const Command MANUAL_COMMAND = {
    .name = "manual",
    .summary = "print the manual page, in roff",
    .operands = "",
    .description = "Prints every command's help as the page that 'man shale' shows.\n",
    .examples = "  shale manual | man -l -\n",
    .groups = GROUPS,
    .run = run,
};
