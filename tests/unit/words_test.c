/* words_test.c - the tables of keywords and layout words agree with their lookups. */
#include "front/keyword.h"
#include "support/unit.h"

static void every_keyword_is_found(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < KEYWORD_COUNT; i++)
        assert_ptr_equal(keyword_find(keyword_text(&KEYWORDS[i])), &KEYWORDS[i]);
    assert_null(keyword_find(""));
    assert_null(keyword_find("vec"));
    assert_null(keyword_find("vec22"));
    assert_null(keyword_find("zebra"));
}

static void types_and_their_keywords_match(void **state)
{
    (void)state;
    for (uint32_t i = 1; i < TYPE_TABLE_SIZE; i++) {
        const Keyword *keyword = keyword_find(TYPE_TABLE[i].keyword);
        assert_non_null(keyword);
        assert_ptr_equal(keyword_type(keyword), &TYPE_TABLE[i]);
    }
    for (uint32_t i = 0; i < KEYWORD_COUNT; i++)
        if (KEYWORDS[i].kind == KEYWORD_TYPE)
            assert_ptr_not_equal(keyword_type(&KEYWORDS[i]), type_error());
    assert_ptr_equal(keyword_type(keyword_find("dmat3x3")), type_matrix(SCALAR_DOUBLE, 3, 3));
}

static void every_layout_word_prints_as_it_is_read(void **state)
{
    (void)state;
    for (const LayoutWord *word = LAYOUT_WORDS; word < LAYOUT_WORDS + LAYOUT_WORD_COUNT; word++) {
        assert_ptr_equal(layout_word_find(word->text, false), word);
        assert_string_equal(layout_word(word->key, word->value), word->text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_keyword_is_found),
        cmocka_unit_test(types_and_their_keywords_match),
        cmocka_unit_test(every_layout_word_prints_as_it_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
