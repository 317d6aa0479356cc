/* eval.c - `shale eval`: evaluates expressions against a file's functions, and tests their values.
 *
 * Each expression is a small run of its own, so it takes uniforms and textures as `shale
 * run` does. */
#include "run/run.h"

#include "host/engine.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ARROW "=>"

typedef struct EvalSettings {
    RunSettings run;
    const char *expected;
    double tolerance;
    bool traces;
    bool file_is_wrong;
} EvalSettings;

/* A ShaleValue that has outlived its program. */
typedef struct Answer {
    Buffer text;
    Buffer numbers; /* doubles */
    bool is_single; /* they are floats */
} Answer;

static const char *read_tolerance(const Option *option, const char *text, void *field)
{
    (void)option;
    return parse_numbers(text, field, 1) && *(double *)field >= 0 ? NULL : "a number from 0 up";
}

#define FIELD(name) offsetof(EvalSettings, name)

static const Option EVAL_OPTIONS[] = {
    {"--expect", "VALUE", "fail unless this is the value: numbers, or another expression",
     option_text, FIELD(expected)},
    {"--tolerance", "T", "the most that a component may be off by (default: 1e-6)", read_tolerance,
     FIELD(tolerance)},
    {"--uniform", "NAME=V,...", "set a uniform; matrices go by columns", option_assignment,
     FIELD(run.uniforms)},
    {"--texture", "NAME=FILE,...", "give a sampler a picture, as for 'shale run'",
     option_assignment, FIELD(run.textures)},
    {"--trace", NULL, "show each line that runs", option_flag, FIELD(traces)},
    {0},
};

static const OptionGroup GROUPS[] = {
    {"Evaluating", EVAL_OPTIONS, 0},
    {"Debugging", DEBUG_OPTIONS, FIELD(run)},
    COMPILE_OPTION_GROUPS(FIELD(run.compile)),
    {0},
};

static void answer_free(Answer *answer)
{
    buffer_free(&answer->text);
    buffer_free(&answer->numbers);
}

/* ---- Evaluating ---- */

static void keep_value(Answer *answer, const ShaleValue *value)
{
    if (!value->type) return;
    buffer_format(&answer->text, "%s%s", strchr("({", *value->text) ? value->type : "",
                  value->text);
    buffer_add(&answer->numbers, value->numbers, value->count * sizeof(double));
    answer->is_single = !strncmp(value->type, "float", strlen("float")) ||
                        !strncmp(value->type, "vec", 3) || !strncmp(value->type, "mat", 3);
}

static bool has_error_in_file(ShaleProgram *program)
{
    ShaleDiagnostic diagnostic = {.size = sizeof diagnostic};
    for (size_t i = 0; i < shale_diagnostic_count(program); i++)
        if (shale_get_diagnostic(program, i, &diagnostic) == SHALE_OK && diagnostic.line &&
            diagnostic.severity == SHALE_SEVERITY_ERROR &&
            strcmp(diagnostic.file, "<expression>") != 0)
            return true;
    return false;
}

static ExitStatus evaluate(EvalSettings *settings, const char *expression, bool is_traced,
                           Answer *answer)
{
    Run run = {.settings = settings->run};
    run.settings.entry = expression;
    if (is_traced) run.settings.debug.followed = (Followed){.text = expression, .count = 1};
    run_plan(&run);
    Pass *pass = run_image_pass(&run);
    ExitStatus status = run_prepare(&run);
    settings->file_is_wrong = status == EXIT_TROUBLE || has_error_in_file(pass->compiler.program);
    settings->run.compile.no_warnings = true; /* the file's have been shown */
    if (status == EXIT_OK) {
        ShaleValue value;
        shadertoy_begin_frame(&run, pass, 0);
        ShaleStatus called = shale_debugger_call(pass->debugger, NULL, 0, &value, 1);
        keep_value(answer, &value);
        status = debugging_after_draw(&run, pass, called != SHALE_OK);
        status = exit_worse(status, called ? pass_status(pass, called) : debugging_finish(&run));
    }
    run_close(&run);
    return status;
}

/* ---- Testing ---- */

/* Reads numbers, `nan`, `inf`, `true` and `false` with commas between; false if there is more. */
static bool read_numbers(const char *text, Buffer *numbers)
{
    for (;; text++) {
        text += strspn(text, " ({");
        char *end;
        double number = strtod(text, &end);
        size_t length = (size_t)(end - text);
        if (!length && (!strncmp(text, "true", 4) || !strncmp(text, "false", 5))) {
            number = *text == 't';
            length = *text == 't' ? 4 : 5;
        }
        buffer_add(numbers, &number, sizeof number);
        text += length + strspn(text + length, " )}");
        if (!length || *text != ',') return length && !*text;
    }
}

static ExitStatus read_expected(EvalSettings *settings, const char *text, Answer *expected)
{
    if (read_numbers(text, &expected->numbers)) {
        buffer_add_string(&expected->text, text);
        return EXIT_OK;
    }
    buffer_truncate(&expected->numbers, 0);
    return evaluate(settings, text, false, expected);
}

static bool answers_agree(const Answer *found, const Answer *expected, double tolerance)
{
    if (found->numbers.length != expected->numbers.length) return false;
    const double *numbers = (const void *)found->numbers.bytes;
    const double *wanted = (const void *)expected->numbers.bytes;
    for (size_t i = 0; i < found->numbers.length / sizeof(double); i++) {
        double nearest = found->is_single ? (float)wanted[i] : wanted[i];
        if (numbers[i] != nearest && !(isnan(numbers[i]) && isnan(nearest)) &&
            !(fabs(numbers[i] - wanted[i]) <= tolerance))
            return false;
    }
    return true;
}

/* `expected` is NULL if this is no test. */
static void print_json(const char *expression, const Answer *found, const Answer *expected,
                       bool passes)
{
    Buffer line = {0};
    buffer_add_string(&line, "{\"version\":1,\"kind\":\"result\",\"expression\":");
    add_json_string(&line, expression);
    buffer_add_string(&line, ",\"text\":");
    add_json_string(&line, buffer_string(&found->text));
    if (expected) {
        buffer_add_string(&line, ",\"expected\":");
        add_json_string(&line, buffer_string(&expected->text));
        buffer_format(&line, ",\"passes\":%s", passes ? "true" : "false");
    }
    printf("%s}\n", line.bytes);
    buffer_free(&line);
}

static void print_verdict(const char *expression, const Answer *found, const Answer *expected,
                          bool passes)
{
    Buffer verdict = {0};
    Buffer line = {0};
    buffer_format(&verdict, "%s %s", passes ? "pass" : "fail", expression);
    if (!passes)
        buffer_format(&verdict, " is %s, not %s", found->text.length ? found->text.bytes : "void",
                      buffer_string(&expected->text));
    add_printable(&line, verdict.bytes);
    puts(line.bytes);
    buffer_free(&verdict);
    buffer_free(&line);
}

/* An operand is EXPRESSION, or EXPRESSION => VALUE. */
static ExitStatus carry_out(EvalSettings *settings, const char *operand)
{
    const char *arrow = strstr(operand, ARROW);
    const char *value = arrow ? arrow + strlen(ARROW) : settings->expected;
    Buffer expression = {0};
    buffer_add(&expression, operand, arrow ? (size_t)(arrow - operand) : strlen(operand));
    while (expression.length && expression.bytes[expression.length - 1] == ' ')
        buffer_truncate(&expression, expression.length - 1);

    Answer found = {0};
    Answer expected = {0};
    ExitStatus status = evaluate(settings, buffer_string(&expression), settings->traces, &found);
    bool has_answer = status == EXIT_OK || found.text.length;
    if (has_answer && value) {
        ExitStatus read = read_expected(settings, value + strspn(value, " "), &expected);
        has_answer = read == EXIT_OK || expected.text.length;
        status = exit_worse(status, read);
    }
    bool passes = !value || answers_agree(&found, &expected, settings->tolerance);
    if (has_answer && settings->run.debug.gives_json)
        print_json(expression.bytes, &found, value ? &expected : NULL, passes);
    else if (has_answer && value)
        print_verdict(expression.bytes, &found, &expected, passes);
    else if (has_answer && found.text.length)
        puts(found.text.bytes);
    fflush(stdout);
    answer_free(&found);
    answer_free(&expected);
    buffer_free(&expression);
    return exit_worse(status, passes ? EXIT_OK : EXIT_WRONG);
}

static ExitStatus eval_command(const Strings *arguments)
{
    EvalSettings settings = {.run = RUN_DEFAULTS, .tolerance = 1e-6};
    Strings operands = options_parse(&EVAL_COMMAND, arguments, &settings);
    if (operands.count < 2)
        report_usage("give a file and an expression, as in: shale eval lib.glsl 'twice(1.25)'");
    if (strcmp(operands.items[0], "-") == 0 && operands.count > 2)
        report_usage("standard input can be read for only one expression");
    strings_add(&settings.run.paths, operands.items[0], strlen(operands.items[0]));

    ExitStatus status = EXIT_OK;
    for (size_t i = 1; i < operands.count && !settings.file_is_wrong; i++)
        status = exit_worse(status, carry_out(&settings, operands.items[i]));
    strings_free(&operands);
    run_settings_free(&settings.run);
    return status;
}

const Command EVAL_COMMAND = {
    .name = "eval",
    .summary = "evaluate an expression against a file's functions, or test its value",
    .operands = "FILE EXPRESSION[" ARROW "VALUE]...",
    .description =
        "Prints the value of each expression, which sees the file's functions, constants and\n"
        "macros.  The file needs no main.  With an expected value, prints pass or fail instead.\n",
    .examples = "  shale eval lib.glsl 'twice(1.25)'\n"
                "  shale eval lib.glsl 'hue(0.5)' --expect 'vec3(0, 1, 1)' --tolerance 1e-4\n"
                "  shale eval lib.glsl 'twice(2.0) => 4' 'twice(-1.0) => -2'\n",
    .groups = GROUPS,
    .run = eval_command,
};
