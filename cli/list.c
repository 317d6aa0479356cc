/* list.c - `shale list`: the names that --limit, -W, --extensions and --disable take. */
#include "compile/compiler.h"

#include <inttypes.h>
#include <stdio.h>

static const OptionGroup GROUPS[] = {{"Options", LIMIT_OPTIONS, 0}, {0}};

static void print_names(ShaleProgram *program, ShaleNameList list)
{
    const char *name;
    for (size_t i = 0; (name = shale_name_at(list, i)) != NULL; i++) {
        int64_t value;
        if (list == SHALE_NAMES_LIMITS && shale_get_limit(program, name, &value) == SHALE_OK)
            printf("%s=%" PRId64 "\n", name, value);
        else
            puts(name);
    }
}

static ExitStatus run(const Strings *arguments)
{
    CompileSettings settings = {0};
    Strings operands = options_parse(&LIST_COMMAND, arguments, &settings);
    ShaleNameList list = options_choose_operand(&LIST_COMMAND, &operands);

    Compiler compiler;
    compiler_open(&compiler, &settings);
    print_names(compiler.program, list);
    compiler_close(&compiler);
    strings_free(&operands);
    compile_settings_free(&settings);
    return EXIT_OK;
}

const Command LIST_COMMAND = {
    .name = "list",
    .summary = "name the limits, warnings, extensions or passes",
    .operands = "limits|warnings|extensions|passes", /* in the order of ShaleNameList */
    .description = "Prints one name a line, and each limit's value.\n",
    .examples = "  shale list warnings\n"
                "  shale list limits --minimum-limits 300es\n",
    .groups = GROUPS,
    .run = run,
};
