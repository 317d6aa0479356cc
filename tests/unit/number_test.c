/* number_test.c - reading and printing floats, on edge cases and beside libc on seeded values. */
#include "base/number.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { ROUNDS = 20000, PRINTED_SIZE = 64 };

typedef enum Style { STYLE_FLOAT, STYLE_COMPACT, STYLE_DOUBLE } Style;

typedef struct Printed {
    Heap heap;
    Style style;
    double value;
    char text[PRINTED_SIZE];
} Printed;

static void print_guarded(void *data)
{
    Printed *printed = data;
    Arena arena = arena_open(&printed->heap);
    Text text = text_open(&arena);
    if (printed->style == STYLE_FLOAT) number_print_float(&text, (float)printed->value);
    if (printed->style == STYLE_COMPACT) number_print_float_compact(&text, (float)printed->value);
    if (printed->style == STYLE_DOUBLE) number_print_double(&text, printed->value);
    assert_in_range(text.length, 1, PRINTED_SIZE - 1);
    memcpy(printed->text, text_string(&text), text.length);
}

static Printed print(Style style, double value)
{
    Printed printed = {.style = style, .value = value};
    heap_init(&printed.heap, NULL);
    assert_int_equal(heap_guard(&printed.heap, print_guarded, &printed), OUTCOME_FINISHED);
    heap_destroy(&printed.heap);
    return printed;
}

static uint64_t next_random(uint64_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    return *state;
}

static void assert_reads_as_libc(const char *text)
{
    if (number_read_float(text, strlen(text)) != strtof(text, NULL)) fail_msg("float %s", text);
    if (number_read_double(text, strlen(text)) != strtod(text, NULL)) fail_msg("double %s", text);
}

static int significant_digits(const char *text)
{
    int count = 0;
    int last_nonzero = 0;
    for (; *text && *text != 'e'; text++) {
        if (*text == '.' || (*text == '0' && !count)) continue;
        count++;
        if (*text != '0') last_nonzero = count;
    }
    return last_nonzero;
}

static double libc_read(Style style, const char *text)
{
    return style == STYLE_DOUBLE ? strtod(text, NULL) : strtof(text, NULL);
}

static void assert_prints_shortest(Style style, double value)
{
    Printed printed = print(style, value);
    assert_non_null(strpbrk(printed.text, ".e"));
    if (libc_read(style, printed.text) != value) fail_msg("%a printed as %s", value, printed.text);
    assert_reads_as_libc(printed.text);

    int digits = significant_digits(printed.text);
    if (digits < 2) return;
    char shorter[PRINTED_SIZE];
    assert_true(snprintf(shorter, sizeof shorter, "%.*e", digits - 2, value) > 0);
    if (libc_read(style, shorter) == value)
        fail_msg("%s is shorter than %s", shorter, printed.text);
}

static void spellings(void **state)
{
    (void)state;
    static const struct {
        double value;
        const char *plain;
        const char *compact;
    } CASES[] = {
        {0.0, "0.0", "0."},
        {-0.0, "-0.0", "-0."},
        {1.0, "1.0", "1."},
        {-0.25, "-0.25", "-.25"},
        {10.0, "10.0", "10."},
        {1000.0, "1000.0", "1e3"},
        {0.1, "0.1", ".1"},
        {0.000015, "0.000015", "15e-6"},
        {1e-10, "1e-10", "1e-10"},
        {1.5e20, "1.5e20", "15e19"},
        {INFINITY, "inf", "inf"},
        {NAN, "nan", "nan"},
        {16777215.0, "16777215.0", "16777215."},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Printed single = print(STYLE_FLOAT, CASES[i].value);
        Printed wide = print(STYLE_DOUBLE, CASES[i].value);
        Printed compact = print(STYLE_COMPACT, CASES[i].value);
        assert_string_equal(single.text, CASES[i].plain);
        assert_string_equal(wide.text, CASES[i].plain);
        assert_string_equal(compact.text, CASES[i].compact);
    }
}

static void edges_read_exactly(void **state)
{
    (void)state;
    static const char *const CASES[] = {
        "0.",
        ".5",
        "5.E+1",
        "16777217",
        "16777219",
        "16777217.000000000000000000001",
        "7.038531e-26",
        "3.4028235e38",
        "3.4028236e38",
        "7e-46",
        "7.1e-46",
        "2.4703282292062328e-324",
        "1e309",
        "1e-400",
        "1.7976931348623158e308",
        "9007199254740993",
        "0e99999999999999999999999",
        "1e99999999999999999999999",
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_reads_as_libc(CASES[i]);
}

static void a_far_digit_breaks_a_tie(void **state)
{
    (void)state;
    char text[4000];
    assert_true(snprintf(text, sizeof text, "9007199254740993.%03000d", 1) > 0);
    assert_reads_as_libc(text);
    assert_true(snprintf(text, sizeof text, "9.%03000de-330", 1) > 0);
    assert_reads_as_libc(text);
}

static void random_decimals_read_exactly(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < ROUNDS; i++) {
        int range = i % 8 ? 50 : 350;
        unsigned long long digits = next_random(&seed) >> (i % 64);
        int exponent = (int)(next_random(&seed) % (uint64_t)(2 * range)) - range;
        char text[PRINTED_SIZE];
        assert_true(snprintf(text, sizeof text, "%llue%d", digits, exponent) > 0);
        assert_reads_as_libc(text);
    }
}

static void random_values_read_back(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < ROUNDS; i++) {
        double fraction = ldexp((double)(next_random(&seed) >> 11), -53);
        float single = (float)ldexp(fraction, i % 277 - 150);
        assert_prints_shortest(i % 2 ? STYLE_FLOAT : STYLE_COMPACT, single);
        assert_prints_shortest(STYLE_DOUBLE,
                               ldexp(fraction, i % 16 ? i % 90 - 20 : i % 2099 - 1075));
    }
}

/* Here the gap to the float below is half of that to the one above. */
static void powers_of_two_read_back(void **state)
{
    (void)state;
    for (int exponent = -149; exponent < 128; exponent++) {
        assert_prints_shortest(STYLE_FLOAT, ldexp(1.0, exponent));
        assert_prints_shortest(STYLE_DOUBLE, ldexp(1.0, exponent));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings),
        cmocka_unit_test(edges_read_exactly),
        cmocka_unit_test(a_far_digit_breaks_a_tie),
        cmocka_unit_test(random_decimals_read_exactly),
        cmocka_unit_test(random_values_read_back),
        cmocka_unit_test(powers_of_two_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
