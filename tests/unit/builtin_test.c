/* builtin_test.c - the invariants of the tables of built-ins and limits. */
#include "lang/builtin_lookup.h"

#include "support/unit.h"

#define VEC(size) type_vector(SCALAR_FLOAT, size)

static const Type *type_named(const char *keyword)
{
    const Type *type = TYPE_TABLE;
    while (strcmp(type->keyword, keyword) != 0)
        type++;
    return type;
}

static void functions_are_sorted_and_found(void **state)
{
    (void)state;
    const char *previous = "";
    for (const Builtin *rows = NULL; (rows = builtin_next_name(rows)) != NULL;) {
        assert_true(strcmp(previous, builtin_name(rows)) < 0);
        assert_ptr_equal(builtin_find(builtin_name(rows)), rows);
        previous = builtin_name(rows);
    }
    assert_null(builtin_find(""));
    assert_null(builtin_find("mixer"));
    assert_null(builtin_find("zzz"));
}

static void spelling_follows_the_dialect(void **state)
{
    (void)state;
    const Dialect old = {.version = 100, .es = true};
    const Dialect modern = {.version = 300, .es = true};
    const Type *integer = type_scalar(SCALAR_INT);
    const Type *integers[] = {integer, integer};
    assert_null(builtin_spelling(&old, OP_MIN, integer, integers, 2));
    assert_string_equal(builtin_name(builtin_spelling(&modern, OP_MIN, integer, integers, 2)),
                        "min");
    assert_string_equal(builtin_name(builtin_spelling(&modern, OP_BITCAST, VEC(1), integers, 1)),
                        "intBitsToFloat");

    const Type *mixed[] = {VEC(3), VEC(1), VEC(3)};
    assert_non_null(builtin_spelling(&old, OP_MIN, VEC(3), mixed, 2));
    assert_null(builtin_spelling(&old, OP_MIN, VEC(3), mixed + 1, 2));
}

static void lookup_operands_are_where_the_specification_has_them(void **state)
{
    (void)state;
    LookupOperands at = lookup_operands(LOOKUP_PROJECTED | LOOKUP_OFFSET | LOOKUP_BIAS,
                                        type_named("sampler1DShadow"), VEC(4));
    assert_int_equal(at.position_count, 1);
    assert_int_equal(at.reference_component, 2);
    assert_int_equal(at.divisor_component, 3);
    assert_int_equal(at.offset, 2);
    assert_int_equal(at.bias, 3);

    at = lookup_operands(LOOKUP_COMPARE | LOOKUP_LEVEL, type_named("samplerCubeArrayShadow"),
                         VEC(4));
    assert_int_equal(at.layer_component, 3);
    assert_int_equal(at.reference_component, 0);
    assert_int_equal(at.reference, 2);
    assert_int_equal(at.level, 3);
}

static void defaults_are_at_least_every_minimum(void **state)
{
    (void)state;
    uint32_t versions = 0;
    for (unsigned i = 0; i < 2 * 500; i++) {
        Limits least = LIMITS_DEFAULT;
        versions += limits_set_minimum(&least, i / 2, i % 2);
        for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
            int32_t generous = LIMITS_DEFAULT.value[limit];
            assert_true(generous < 0 ? generous <= least.value[limit]
                                     : generous >= least.value[limit]);
        }
    }
    assert_int_equal(versions, 17);
}

static void limits_are_found_by_name_and_stage(void **state)
{
    (void)state;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        assert_int_equal(limit_find(limit_name(limit), strlen(limit_name(limit))), limit);
    assert_int_equal(limit_find("MaxLight", strlen("MaxLight")), LIMIT_NONE);
    assert_int_equal(limit_for_stage(LIMIT_MAX_VERTEX_IMAGE_UNIFORMS, STAGE_COMPUTE),
                     LIMIT_MAX_COMPUTE_IMAGE_UNIFORMS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_are_sorted_and_found),
        cmocka_unit_test(spelling_follows_the_dialect),
        cmocka_unit_test(lookup_operands_are_where_the_specification_has_them),
        cmocka_unit_test(defaults_are_at_least_every_minimum),
        cmocka_unit_test(limits_are_found_by_name_and_stage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
