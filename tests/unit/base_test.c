/* base_test.c - the heap, and the containers on it. */
#include "base/text.h"
#include "base/unicode.h"
#include "support/ledger.h"
#include "support/unit.h"

static void arena_memory_is_aligned_and_never_shared(void **state)
{
    Arena *arena = &((Context *)*state)->arena;
    enum { COUNT = 300 };
    unsigned char *pieces[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        pieces[i] = memset(arena_take(arena, i * i), (unsigned char)i, i * i);
        assert_int_equal((uintptr_t)pieces[i] % ARENA_ALIGNMENT, 0);
    }
    for (size_t i = 1; i < COUNT; i++) {
        assert_int_equal(pieces[i][0], (unsigned char)i);
        assert_int_equal(pieces[i][i * i - 1], (unsigned char)i);
    }
}

static void fill_scratch(void *heap)
{
    Arena scratch = arena_open(heap);
    for (int i = 0; i < 100; i++)
        arena_take(&scratch, 5000);
    arena_close(&scratch);
}

static void closed_and_recycled_arenas_are_used_again(void **state)
{
    Context *context = *state;
    fill_scratch(context->heap);
    size_t held = context->heap->bytes_held;
    fill_scratch(context->heap);
    assert_int_equal(context->heap->bytes_held, held);

    arena_take(&context->arena, 5000);
    heap_recycle(context->heap);
    fill_scratch(context->heap);
    assert_int_equal(context->heap->bytes_held, held);
}

static void small_blocks_share_one_allocation(void **state)
{
    (void)state;
    Ledger ledger = {0};
    Heap heap;
    heap_init(&heap, &(Allocator){ledger_allocate, ledger_release, &ledger, false});
    HeapBlock *first = heap_borrow(&heap, 100);
    size_t held = ledger.bytes_held;
    HeapBlock *second = heap_borrow(&heap, 5000);
    assert_int_equal(ledger.bytes_held, held);
    assert_true((char *)(first + 1) + first->capacity <= (char *)second);

    heap_return(&heap, first);
    heap_trim(&heap);
    assert_int_equal(ledger.bytes_held, held);
    heap_recycle(&heap);
    assert_ptr_equal(heap_borrow(&heap, 100), first);
    heap_destroy(&heap);
    assert_int_equal(ledger.bytes_held, 0);
}

static void a_failed_allocation_unwinds_without_a_leak(void **state)
{
    (void)state;
    Ledger ledger = {.failing_request = 3};
    Heap heap;
    heap_init(&heap, &(Allocator){ledger_allocate, ledger_release, &ledger, false});
    assert_int_equal(heap_guard(&heap, fill_scratch, &heap), OUTCOME_OUT_OF_MEMORY);
    assert_int_equal(heap_guard(&heap, fill_scratch, &heap), OUTCOME_FINISHED);
    heap_destroy(&heap);
    assert_int_equal(ledger.bytes_held, 0);
}

static void take_too_many(void *arena)
{
    arena_take_items(arena, SIZE_MAX / 4, 8);
}

static void limits_and_overflows_are_out_of_memory(void **state)
{
    Context *context = *state;
    assert_int_equal(heap_guard(context->heap, take_too_many, &context->arena),
                     OUTCOME_OUT_OF_MEMORY);
    context->heap->byte_limit = 100000;
    assert_int_equal(heap_guard(context->heap, fill_scratch, context->heap), OUTCOME_OUT_OF_MEMORY);
    assert_in_range(context->heap->bytes_held, 1, 100000);
}

static void fail_inside_then_stop(void *data)
{
    Context *context = data;
    assert_int_equal(heap_guard(context->heap, take_too_many, &context->arena),
                     OUTCOME_OUT_OF_MEMORY);
    heap_abandon(context->heap, OUTCOME_STOPPED);
}

static void guards_nest(void **state)
{
    Context *context = *state;
    assert_int_equal(heap_guard(context->heap, fail_inside_then_stop, context), OUTCOME_STOPPED);
    assert_null(context->heap->guard);
}

static void arrays_keep_their_items_as_they_grow(void **state)
{
    Arena *arena = &((Context *)*state)->arena;
    ARRAY(uint32_t) squares = {0};
    for (uint32_t i = 0; i < 10000; i++)
        ARRAY_PUSH(arena, &squares, i * i);
    assert_int_equal(squares.count, 10000);
    ARRAY_FOR(i, &squares)
        assert_int_equal(squares.items[i], i * i);
}

static void tables_give_every_value_of_a_hash(void **state)
{
    Arena *arena = &((Context *)*state)->arena;
    enum { HASHES = 7, VALUES = 700 };
    Table table = {0};
    for (uint32_t value = 1; value <= VALUES; value++)
        table_add(arena, &table, value % HASHES, value);
    for (uint32_t hash = 0; hash <= HASHES; hash++) {
        uint32_t found = 0;
        TableProbe probe = table_probe(&table, hash);
        for (uint32_t value; (value = table_next(&probe)) != 0; found++)
            assert_int_equal(value % HASHES, hash);
        assert_int_equal(found, hash < HASHES ? VALUES / HASHES : 0);
    }
}

static void pointer_maps_keep_the_last_value_put(void **state)
{
    Arena *arena = &((Context *)*state)->arena;
    char keys[500] = {0};
    PointerMap map = {0};
    assert_null(pointer_map_get(&map, keys));
    for (size_t i = 0; i < sizeof keys; i++) {
        pointer_map_put(arena, &map, &keys[i], keys);
        pointer_map_put(arena, &map, &keys[i], &keys[i]);
    }
    for (size_t i = 0; i < sizeof keys; i++)
        assert_ptr_equal(pointer_map_get(&map, &keys[i]), &keys[i]);
    assert_null(pointer_map_get(&map, &map));
}

static void equal_text_is_one_name(void **state)
{
    Names *names = &((Context *)*state)->names;
    const Name *color = name_intern(names, "color.rgb", 5);
    char other[40];
    for (size_t length = 1; length <= sizeof other; length++)
        assert_int_equal(name_intern(names, memset(other, 'c', length), length)->id, length);
    assert_ptr_equal(name_intern_string(names, "color"), color);
    assert_string_equal(color->text, "color");
    assert_null(name_find(names, "colo", 4));
}

static void text_grows_to_hold_what_is_added(void **state)
{
    Text text = text_open(&((Context *)*state)->arena);
    assert_string_equal(text_string(&text), "");
    text_add_signed(&text, INT64_MIN);
    text_add_repeated(&text, ' ', 2);
    text_add_unsigned(&text, UINT64_MAX);
    assert_string_equal(text_string(&text), "-9223372036854775808  18446744073709551615");

    text.length = 0;
    text_format(&text, "%9999d", 7);
    assert_int_equal(strlen(text_string(&text)), 9999);
    assert_int_equal(text.bytes[9998], '7');
}

static void only_valid_utf8_is_decoded(void **state)
{
    (void)state;
    static const struct {
        const char *bytes;
        uint32_t code;
    } cases[] = {
        {"A", 'A'},
        {"\xC3\xA9", 0xE9},
        {"\xE2\x82\xAC", 0x20AC},
        {"\xF4\x8F\xBF\xBF", 0x10FFFF},
        {"\x80", UNICODE_INVALID},             /* a continuation alone */
        {"\xE2\x82", UNICODE_INVALID},         /* cut short */
        {"\xC0\xAF", UNICODE_INVALID},         /* too long for its value */
        {"\xED\xA0\x80", UNICODE_INVALID},     /* a surrogate */
        {"\xF4\x90\x80\x80", UNICODE_INVALID}, /* past the last code point */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Character c = unicode_decode(cases[i].bytes, strlen(cases[i].bytes));
        assert_int_equal(c.code, cases[i].code);
        assert_int_equal(c.size, c.code == UNICODE_INVALID ? 1 : strlen(cases[i].bytes));
    }
}

static void json_strings_are_valid_whatever_the_bytes(void **state)
{
    Text text = text_open(&((Context *)*state)->arena);
    text_add_json_string(&text, "\"\\\n\xC3\xA9\xFF");
    assert_string_equal(text_string(&text), "\"\\\"\\\\\\u000a\xC3\xA9\\ufffd\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(arena_memory_is_aligned_and_never_shared),
        CONTEXT_TEST(closed_and_recycled_arenas_are_used_again),
        cmocka_unit_test(small_blocks_share_one_allocation),
        cmocka_unit_test(a_failed_allocation_unwinds_without_a_leak),
        CONTEXT_TEST(limits_and_overflows_are_out_of_memory),
        CONTEXT_TEST(guards_nest),
        CONTEXT_TEST(arrays_keep_their_items_as_they_grow),
        CONTEXT_TEST(tables_give_every_value_of_a_hash),
        CONTEXT_TEST(pointer_maps_keep_the_last_value_put),
        CONTEXT_TEST(equal_text_is_one_name),
        CONTEXT_TEST(text_grows_to_hold_what_is_added),
        cmocka_unit_test(only_valid_utf8_is_decoded),
        CONTEXT_TEST(json_strings_are_valid_whatever_the_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
