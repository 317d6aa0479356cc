/* suggest_test.c - which misspellings get a suggestion, and which one. */
#include "base/suggest.h"
#include "support/unit.h"

static const char *nearest(const char *word)
{
    static const char *const known[] = {"x", "uv", "color", "colors", "normalize", "gl_FragColor"};
    Suggestion suggestion = suggest_begin(word);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        suggest_consider(&suggestion, known[i]);
    return suggestion.best ? suggestion.best : "(none)";
}

static void each_kind_of_slip_is_found(void **state)
{
    (void)state;
    assert_string_equal(nearest("normalise"), "normalize");
    assert_string_equal(nearest("nromalize"), "normalize");
    assert_string_equal(nearest("normlize"), "normalize");
    assert_string_equal(nearest("colour"), "color");
    assert_string_equal(nearest("GL_FRAGCOLOR"), "gl_FragColor");
    assert_string_equal(nearest("UV"), "uv");
}

static void unrelated_words_get_nothing(void **state)
{
    (void)state;
    assert_string_equal(nearest(""), "(none)");
    assert_string_equal(nearest("y"), "(none)");
    assert_string_equal(nearest("position"), "(none)");
    assert_string_equal(nearest("normalize"), "(none)");

    char long_word[1000] = {0};
    memset(long_word, 'x', sizeof long_word - 1);
    assert_string_equal(nearest(long_word), "(none)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_slip_is_found),
        cmocka_unit_test(unrelated_words_get_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
