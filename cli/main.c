/* main.c - the `shale` command: expands @LIST arguments, and hands over to a subcommand.
 *
 * Each file beside this one is a subcommand.  They share four folders:
 *
 *     io/       memory, messages, and whole files in and out
 *     usage/    the tables of commands and options, and the words that options take
 *     compile/  from files and options to programs, in batches, and where the results go
 *     host/     what running a shader takes: the engine, uniforms, pictures and text of numbers */
#include "compile/compiler.h"
#include "io/files.h"
#include "shale/shale.h"
#include "usage/command.h"
#include "usage/vocabulary.h"

#include <stdio.h>
#include <string.h>

static void print_overview(FILE *out)
{
    fputs("usage: shale COMMAND [OPTION...] FILE...\n\n"
          "shale checks, optimizes and runs GLSL shaders.\n\n"
          "Commands:\n",
          out);
    for (size_t i = 0; COMMANDS[i]; i++)
        fprintf(out, "  %-9s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fputs("\n'shale COMMAND --help' gives a command's options and examples.\n"
          "@LIST stands for the arguments in the file LIST, one a line.\n"
          "Exit status: 0 success; 1 a wrong shader or a failed test; 2 bad usage or I/O.\n",
          out);
}

/* Jobs that have no command of their own name. */
static const struct {
    const char *job;
    const char *command;
} JOBS[] = {
    {"validate", "check"},      {"lint", "check"},         {"compile", "opt"},
    {"minify", "opt --minify"}, {"translate", "opt --to"}, {"draw", "run"},
    {"render", "run"},          {"debug", "run --trace"},  {"trace", "run --trace"},
};

static const char *command_meant(const char *name)
{
    for (size_t i = 0; i < LENGTH_OF(JOBS); i++) {
        if (strcmp(name, JOBS[i].job) == 0) return JOBS[i].command;
    }
    Strings names = {0};
    for (size_t i = 0; COMMANDS[i]; i++)
        strings_add(&names, COMMANDS[i]->name, strlen(COMMANDS[i]->name));
    vocabulary_split("help --help --version", &names);
    return vocabulary_nearest(name, &names);
}

static const Command *find_command(const char *name)
{
    const Command *command = command_named(name);
    if (command) return command;
    if (path_is_shader(name))
        report_usage("a command comes first, as in 'shale check %s'; see 'shale --help'", name);
    const char *near = command_meant(name);
    if (near) report_usage("unknown command '%s'; did you mean '%s'?", name, near);
    report_usage("unknown command '%s'; see 'shale --help'", name);
}

/* A line is one argument with no quoting, less the blanks at its ends.  Lists do not nest. */
static ExitStatus add_listed_arguments(Strings *arguments, const char *path)
{
    Buffer list = {0};
    ExitStatus status = file_read_text(path, &list, NULL);
    for (size_t at = 0; status == EXIT_OK && at < list.length; at++) {
        at += strspn(list.bytes + at, " \t");
        const char *line = list.bytes + at;
        size_t length = strcspn(line, "\n");
        at += length;
        while (length && strchr(" \t", line[length - 1]))
            length--;
        if (length) strings_add(arguments, line, length);
    }
    buffer_free(&list);
    return status;
}

static ExitStatus run_command(const Command *command, char **words)
{
    Strings arguments = {0};
    ExitStatus status = EXIT_OK;
    bool options_ended = false;
    for (; *words && status == EXIT_OK; words++) {
        options_ended |= strcmp(*words, "--") == 0;
        if (**words == '@' && !options_ended)
            status = add_listed_arguments(&arguments, *words + 1);
        else
            strings_add(&arguments, *words, strlen(*words));
    }
    if (status == EXIT_OK) status = command->run(&arguments);
    strings_free(&arguments);
    return status;
}

static ExitStatus dispatch(char **words)
{
    const char *first = words[0];
    if (strcmp(first, "--version") == 0) {
        printf("shale %s\n", shale_version());
        return EXIT_OK;
    }
    if (strcmp(first, "--help") != 0 && strcmp(first, "-h") != 0 && strcmp(first, "help") != 0)
        return run_command(find_command(first), words + 1);
    if (words[1]) return run_command(find_command(words[1]), (char *[]){"--help", NULL});
    print_overview(stdout);
    return EXIT_OK;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_TROUBLE;
    }
    ExitStatus status = dispatch(argv + 1);
    return (int)exit_worse(status, finish_standard_output());
}
