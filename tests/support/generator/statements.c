/* statements.c - random statements, functions and whole programs. */
#include "support/generator/state.h"

enum { MOST_NESTING = 3, MOST_ROUNDS = 4 };

static const Type *int_type(void)
{
    return type_scalar(SCALAR_INT);
}

static void begin_line(Generator *g)
{
    text_add_repeated(&g->out, ' ', (size_t)4 * g->indent);
}

PRINTF_LIKE(2) static void write_line(Generator *g, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    begin_line(g);
    text_format_list(&g->out, format, arguments);
    text_add_char(&g->out, '\n');
    va_end(arguments);
}

/* One line with a random expression between two texts. */
static void write_around(Generator *g, const char *before, const Type *type, const char *after)
{
    begin_line(g);
    text_add(&g->out, before);
    write_expression(g, type, 1 + pick(g, 2));
    text_format(&g->out, "%s\n", after);
}

PRINTF_LIKE(2) static const char *format_string(Generator *g, const char *format, ...)
{
    Text text = text_open(&g->context->arena);
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}

static const char *new_name(Generator *g, const char *prefix)
{
    return format_string(g, "%s%u", prefix, g->name_count++);
}

static void add_to_scope(Generator *g, Named named)
{
    ARRAY_PUSH(&g->context->arena, &g->scope, named);
}

/* With the sizes after the name, as every version allows. */
static const char *declarator(Generator *g, const Type *type, const char *name)
{
    const char *base = type_name(&g->context->arena, type_innermost(type));
    return format_string(g, "%s %s%s", base, name,
                         type_name(&g->context->arena, type) + strlen(base));
}

static const char *part_name(Generator *g, const char *whole, const Type *type, uint32_t index)
{
    if (!type_has_members(type)) return format_string(g, "%s[%u]", whole, index);
    return format_string(g, "%s.%s", whole, type->record->members[index].name->text);
}

static void write_setting(Generator *g, const char *name, const Type *type)
{
    if (is_first_class(g, type) && (type_is_basic(type) || one_in(g, 2))) {
        write_around(g, format_string(g, "%s = ", name), type, ";");
        return;
    }
    for (uint32_t i = 0; i < type_part_count(type); i++)
        write_setting(g, part_name(g, name, type, i), type_part(type, i));
}

/* Folds a value into the outputs, so that it matters. */
static void write_observation(Generator *g, const char *name, const Type *type)
{
    if (!type_is_vector_or_scalar(type)) {
        for (uint32_t i = 0; i < type_part_count(type); i++)
            write_observation(g, part_name(g, name, type, i), type_part(type, i));
        return;
    }
    static const char *const WIDEN[] = {"", ".xyxy", ".xyzx", ""};
    const char *wide = format_string(g, "%s%s", name, WIDEN[type->rows - 1]);
    const char *sum = g->level >= LEVEL_300 ? "sum" : "gl_FragColor";
    Piece piece = piece_begin(g);
    if (scalar_is_integer(type->scalar) && g->level >= LEVEL_300)
        write_line(g, "bits = bits.yzwx * 31u + uvec4(%s);", wide);
    else if (type->scalar == SCALAR_INT)
        write_line(g, "%s = mod(%s.yzwx * 3.0 + vec4(%s - %s / 61 * 61), 4096.0);", sum, sum, wide,
                   wide);
    else
        write_line(g, "%s = mod(%s.yzwx * 3.0 + vec4(%s), 4096.0);", sum, sum, wide);
    piece_end_is_dropped(g, piece);
}

/* Simple statements. */

/* These change how a value may be optimized and printed, and here never what it is. */
static const char *random_qualifier(Generator *g, const Type *type)
{
    if (!type_is_basic(type) || type->scalar != SCALAR_FLOAT || !one_in(g, 6)) return "";
    return g->level == LEVEL_450 ? "precise " : g->level == LEVEL_120 ? "" : "mediump ";
}

static void declare_local(Generator *g, const Type *type)
{
    /* The printer's own temporaries are called t1, t2, ... */
    const char *name = new_name(g, one_in(g, 4) ? "t" : "v");
    const char *qualifier = random_qualifier(g, type);
    if (is_first_class(g, type) && !one_in(g, 6)) {
        write_around(g, format_string(g, "%s%s = ", qualifier, declarator(g, type, name)), type,
                     ";");
    } else {
        write_line(g, "%s%s;", qualifier, declarator(g, type, name));
        write_setting(g, name, type);
    }
    add_to_scope(g, (Named){.name = name, .type = type, .is_writable = true});
}

static void write_declaration(Generator *g)
{
    bool suits_call = g->routines.count && one_in(g, 3);
    const Type *type = suits_call ? g->routines.items[pick(g, g->routines.count)].result : NULL;
    declare_local(g, type && type != type_void() ? type : random_type(g));
}

static void write_assignment(Generator *g)
{
    static const char *const UPDATES[] = {" = ", " += ", " -= ", " *= ", " ^= ", " |= "};
    const Type *type = random_type(g);
    if (one_in(g, 2)) type = g->scope.items[pick(g, g->scope.count)].type;
    const Named *holder = is_first_class(g, type) ? find_holder(g, type, true) : NULL;
    if (!holder) return;

    begin_line(g);
    write_part(g, holder, type, true, 1);
    bool is_integer = scalar_is_integer(type->scalar);
    if (is_integer && one_in(g, 6)) {
        text_add(&g->out, one_in(g, 2) ? "++" : "--");
    } else {
        text_add(&g->out, UPDATES[is_integer ? pick(g, g->level >= LEVEL_300 ? 6 : 4) : 0]);
        write_expression(g, type, 1 + pick(g, 3));
    }
    text_add(&g->out, ";\n");
}

/* Reads a variable and then changes it, so that the old value must outlive the new one's making. */
static void write_exchange(Generator *g)
{
    Named one = g->scope.items[pick(g, g->scope.count)];
    const Named *other = find_holder(g, one.type, true);
    if (!other || !is_first_class(g, one.type)) return;
    Named changed = *other;
    const char *name = new_name(g, "old");
    const char *step = changed.type == one.type && scalar_is_integer(one.type->scalar) ? "++" : "";
    write_line(g, "%s = %s%s;", declarator(g, one.type, name), *step ? changed.name : one.name,
               step);
    begin_line(g);
    write_part(g, &changed, one.type, true, 0);
    text_format(&g->out, " = %s;\n", one.name);
    add_to_scope(g, (Named){.name = name, .type = one.type, .is_writable = true});
}

/* A call with effects stands where the order of evaluation is fixed. */
static void write_call_statement(Generator *g)
{
    if (!g->routines.count) return;
    Routine routine = g->routines.items[pick(g, g->routines.count)];
    if (routine.has_effects && !g->current.has_effects) return;

    for (uint32_t i = 0; i < routine.param_count; i++)
        if (routine.directions[i] != STORAGE_PARAM_IN && !find_holder(g, routine.params[i], true))
            declare_local(g, routine.params[i]);

    size_t start = g->out.length;
    const Type *type = routine.result;
    const char *name = new_name(g, "r");
    bool is_guarded = type_is_basic(type) && one_in(g, 3);
    begin_line(g);
    if (type != type_void()) text_format(&g->out, "%s = ", declarator(g, type, name));
    if (is_guarded) {
        write_expression(g, type_scalar(SCALAR_BOOL), 1);
        text_add(&g->out, " ? ");
        write_expression(g, type, 1);
        text_add(&g->out, " : ");
    }
    if (!write_call(g, &routine, 1, true)) {
        g->out.length = start;
        return;
    }
    text_add(&g->out, ";\n");
    if (type != type_void())
        add_to_scope(g, (Named){.name = name, .type = type, .is_writable = true});
}

static void write_return(Generator *g)
{
    if (g->current.result == type_void())
        write_line(g, "return;");
    else
        write_around(g, "return ", g->current.result, ";");
}

static void write_jump(Generator *g)
{
    if (g->is_in_loop && one_in(g, 3))
        write_line(g, "continue;");
    else if ((g->is_in_loop || g->is_in_switch) && !one_in(g, 4))
        write_line(g, "break;");
    else if (g->current.has_effects && one_in(g, 8))
        write_line(g, "discard;");
    else if (g->current.name || one_in(g, 3)) /* leaving main() often would leave little to run */
        write_return(g);
}

/* Statements that hold others. */

static void write_statement(Generator *g);

static void observe_scope_from(Generator *g, uint32_t first)
{
    for (uint32_t i = first; g->current.has_effects && i < g->scope.count; i++) {
        const Named *named = &g->scope.items[i];
        if (named->is_writable && named->type->components <= 16 && (g->indent == 1 || one_in(g, 2)))
            write_observation(g, named->name, named->type);
    }
}

static void write_statements(Generator *g, uint32_t count)
{
    uint32_t first = g->scope.count;
    while (count--)
        write_statement(g);
    observe_scope_from(g, first);
}

/* Hides a variable behind another of its name and type, which inlining must keep apart. */
static void write_shadow(Generator *g)
{
    Named outer = g->scope.items[pick(g, g->scope.count)];
    Piece piece = piece_begin(g);
    if (outer.is_writable && is_first_class(g, outer.type))
        write_around(g, format_string(g, "%s = ", declarator(g, outer.type, outer.name)),
                     outer.type, ";");
    piece_end_is_dropped(g, piece);
}

/* The inside of a pair of braces. */
static void write_body(Generator *g, uint32_t jump_odds)
{
    uint32_t scope_size = g->scope.count;
    g->indent++;
    if (one_in(g, 4)) write_shadow(g);
    write_statements(g, one_in(g, 10) ? 0 : 1 + pick(g, 3));
    Piece jump = piece_begin(g);
    if (one_in(g, jump_odds)) write_jump(g);
    piece_end_is_dropped(g, jump);
    g->indent--;
    g->scope.count = scope_size;
}

/* A condition in parentheses, whose later operands may have effects. */
static void write_test(Generator *g)
{
    static const char *const JOINTS[] = {" && (", " || (", ", ("};
    const Type *boolean = type_scalar(SCALAR_BOOL);
    text_add_char(&g->out, '(');
    write_expression(g, boolean, 1 + pick(g, 2));
    while (one_in(g, 4)) {
        text_add(&g->out, JOINTS[pick(g, COUNT_OF(JOINTS))]);
        write_effect(g, random_vector_type(g));
        text_add(&g->out, ", ");
        write_expression(g, boolean, 1);
        text_add_char(&g->out, ')');
    }
    text_add_char(&g->out, ')');
}

static void write_branch(Generator *g, const char *keywords, uint32_t jump_odds)
{
    begin_line(g);
    text_add(&g->out, keywords);
    write_test(g);
    text_add(&g->out, " {\n");
    write_body(g, jump_odds);
}

static void write_if(Generator *g)
{
    write_branch(g, "if ", 3);
    while (one_in(g, 6))
        write_branch(g, "} else if ", 4);
    if (one_in(g, 2)) {
        write_line(g, "} else {");
        write_body(g, 6);
    }
    write_line(g, "}");
}

/* In the head and the tail of a loop, `@` is its counter and `#` the number of its rounds; `$b` and
 * `$f` are a condition and a float, and `$e` has an effect. */
static const struct {
    ScalarKind counter;
    const char *head;
    const char *tail;
} LOOPS[] = {
    {SCALAR_INT, "for (int @ = 0; @ < #; @++) {", "}"}, /* the one whose counter can be an index */
    {SCALAR_INT, "for (int @ = #; @ > 0; --@) {", "}"},
    {SCALAR_INT, "for (int @ = # - 1; -1 <= @; @ -= 1) {", "}"},
    {SCALAR_INT, "for (int @ = -3; @ != 2 * # - 3; @ += 2) {", "}"},
    {SCALAR_INT, "for (int @ = 1; @ <= 2 * #; @ *= 2) {", "}"},
    {SCALAR_INT, "for (int @ = 0; @ < # && $b; @++) {", "}"},
    {SCALAR_INT, "for (int @ = 0; @ < int(min($f, #.0)); @++) {", "}"},
    {SCALAR_INT, "for (int @ = int(max($f, -1.0)); @ < #; @++) {", "}"},
    {SCALAR_INT, "for (int @ = 0; @ < #; @++, $e) {", "}"},
    {SCALAR_INT, "int @ = 0; for (;;) { if (++@ > #) break;", "}"},
    {SCALAR_INT, "int @ = 0; while (@++ < #) {", "}"},
    {SCALAR_INT, "int @ = 0; do {", "} while (++@ < # && $b);"},
    {SCALAR_INT, "int @ = #; do {", "} while (false);"},
    {SCALAR_FLOAT, "for (float @ = 1.0; @ <= #.0; @ += 1.0) {", "}"},
    {SCALAR_UINT, "for (uint @ = #u; @ < 8u; @--) {", "}"}, /* last, for the versions without it */
};

static void write_loop_line(Generator *g, const char *pattern, const char *counter, uint32_t rounds)
{
    begin_line(g);
    for (const char *at = pattern; *at; at++) {
        if (*at == '@')
            text_add(&g->out, counter);
        else if (*at == '#')
            text_add_unsigned(&g->out, rounds);
        else if (*at != '$')
            text_add_char(&g->out, *at);
        else if (*++at == 'b')
            write_test(g);
        else if (*at == 'f')
            write_expression(g, type_scalar(SCALAR_FLOAT), 1);
        else
            write_effect(g, random_vector_type(g));
    }
    text_add_char(&g->out, '\n');
}

static void write_loop(Generator *g)
{
    uint32_t form = one_in(g, 4) ? 0 : pick(g, COUNT_OF(LOOPS) - (g->level < LEVEL_300));
    uint32_t rounds = one_in(g, 12) ? 0 : 1 + pick(g, MOST_ROUNDS);
    Named counter = {.name = new_name(g, "i"),
                     .type = type_scalar(LOOPS[form].counter),
                     .is_small_index = form == 0 && rounds <= 2};
    uint32_t repeats = g->repeats;
    bool was_in_loop = g->is_in_loop;
    g->repeats *= rounds + 1;
    write_loop_line(g, LOOPS[form].head, counter.name, rounds);
    g->is_in_loop = true;
    add_to_scope(g, counter);
    write_body(g, 12);
    g->scope.count--;
    write_loop_line(g, LOOPS[form].tail, counter.name, rounds);
    g->is_in_loop = was_in_loop;
    g->repeats = repeats;
}

static void write_switch(Generator *g)
{
    bool was_in_switch = g->is_in_switch;
    g->is_in_switch = true;
    write_around(g, "switch (", int_type(), " & 7) {");
    uint32_t count = 1 + pick(g, 4);
    uint32_t default_place = pick(g, count + 1);
    for (uint32_t i = 0, label = pick(g, 2); i < count; i++, label += 1 + pick(g, 2)) {
        if (one_in(g, 5)) write_line(g, "case %u:", label++);
        write_line(g, i == default_place ? "default: {" : "case %u: {", label);
        write_body(g, 4);
        write_line(g, one_in(g, 3) ? "}" : "} break;");
    }
    write_line(g, "}");
    g->is_in_switch = was_in_switch;
}

typedef void Writer(Generator *g);

static void write_as_piece(Generator *g, Writer *write)
{
    Piece piece = piece_begin(g);
    g->current.cost += g->repeats;
    write(g);
    piece_end_is_dropped(g, piece);
}

static void write_statement(Generator *g)
{
    static Writer *const SIMPLE[] = {write_declaration, write_declaration,   write_assignment,
                                     write_assignment,  write_assignment,    write_assignment,
                                     write_exchange,    write_call_statement};
    static Writer *const NESTED[] = {write_if, write_if, write_loop, write_loop, write_switch};
    if (g->indent <= MOST_NESTING && one_in(g, 1 + g->indent))
        write_as_piece(g, NESTED[pick(g, COUNT_OF(NESTED) - (g->level < LEVEL_300))]);
    else
        write_as_piece(g, SIMPLE[pick(g, COUNT_OF(SIMPLE))]);
}

/* Functions. */

static const Type *random_first_class_type(Generator *g)
{
    const Type *type = random_type(g);
    return is_first_class(g, type) ? type : random_vector_type(g);
}

static void write_parameter(Generator *g, Routine *routine, uint32_t index)
{
    static const char *const WORDS[] = {"", "out ", "inout "};
    uint32_t direction = routine->has_effects ? pick(g, COUNT_OF(WORDS)) : 0;
    Named named = {
        .name = new_name(g, "p"), .type = random_first_class_type(g), .is_writable = true};
    routine->params[index] = named.type;
    routine->directions[index] = STORAGE_PARAM_IN + direction;
    text_format(&g->out, "%s%s%s", index ? ", " : "", WORDS[direction],
                declarator(g, named.type, named.name));
    add_to_scope(g, named);
}

/* The `out` parameters are set first, from the globals alone. */
static void set_out_parameters(Generator *g, uint32_t first)
{
    Named params[MAX_PARAMS];
    memcpy(params, g->scope.items + first, g->current.param_count * sizeof *params);
    g->scope.count = first;
    for (uint32_t i = 0; i < g->current.param_count; i++)
        if (g->current.directions[i] == STORAGE_PARAM_OUT)
            write_setting(g, params[i].name, params[i].type);
    for (uint32_t i = 0; i < g->current.param_count; i++)
        add_to_scope(g, params[i]);
}

static void write_function(Generator *g)
{
    Piece piece = piece_begin(g);
    Routine *routine = &g->current;
    *routine = (Routine){.name = new_name(g, "f"), .cost = 1};
    routine->has_effects = !one_in(g, 3);
    routine->param_count = pick(g, MAX_PARAMS + 1);
    routine->result =
        routine->has_effects && one_in(g, 3) ? type_void() : random_first_class_type(g);

    uint32_t first = g->scope.count;
    uint32_t name_count = g->name_count; /* functions share the names of their locals */
    text_format(&g->out, "\n%s %s(", type_name(&g->context->arena, routine->result), routine->name);
    for (uint32_t i = 0; i < routine->param_count; i++)
        write_parameter(g, routine, i);
    text_add(&g->out, ")\n{\n");
    set_out_parameters(g, first);
    write_statements(g, 1 + pick(g, 4));
    write_return(g);
    text_add(&g->out, "}\n");
    g->scope.count = first;
    g->name_count = name_count;
    ARRAY_PUSH(&g->context->arena, &g->routines, *routine);
    piece_end_is_dropped(g, piece);
}

/* The program. */

static void write_struct(Generator *g)
{
    Context *context = g->context;
    Piece piece = piece_begin(g);
    Record *record = ARENA_NEW(&context->arena, Record);
    record->name = name_intern_string(&context->names, new_name(g, "S"));
    record->member_count = 1 + pick(g, 3);
    record->members = ARENA_NEW_N(&context->arena, Member, record->member_count);
    text_format(&g->out, "struct %s {", record->name->text);
    for (uint32_t i = 0; i < record->member_count; i++) {
        Member *member = &record->members[i];
        member->name = name_intern_string(&context->names, new_name(g, "m"));
        member->type = random_type(g);
        text_format(&g->out, " %s;", declarator(g, member->type, member->name->text));
    }
    text_add(&g->out, " };\n");
    const Type *type = type_declare(&g->types, TYPE_STRUCT, record);
    if (type->components <= 16) ARRAY_PUSH(&context->arena, &g->structs, type);
    piece_end_is_dropped(g, piece);
}

static void add_input(Generator *g, const char *name, const Type *type)
{
    add_to_scope(g, (Named){.name = name, .type = type, .is_global = true});
}

/* Float inputs are read through globals, which main() sets to small whole numbers. */
static void write_interface(Generator *g)
{
    static const char *const VERSIONS[] = {"100", "120", "300 es", "450"};
    text_format(&g->out, "#version %s\n", VERSIONS[g->level]);
    if (g->level == LEVEL_ES_100 || g->level == LEVEL_300)
        text_add(&g->out, "precision highp float;\nprecision highp int;\n");
    text_add(&g->out, "uniform ivec3 counts;\nuniform bool flag;\nuniform float scale;\n");
    add_input(g, "counts", type_vector(SCALAR_INT, 3));
    add_input(g, "flag", type_scalar(SCALAR_BOOL));
    text_add(&g->out, "float size;\nvec4 at;\n");
    add_input(g, "size", type_scalar(SCALAR_FLOAT));
    add_input(g, "at", type_vector(SCALAR_FLOAT, 4));
    if (g->level < LEVEL_300) {
        text_add(&g->out, "varying vec4 place;\n");
        return;
    }
    text_add(&g->out, "in vec4 place;\nflat in ivec4 ids;\nflat in uvec2 masks;\n"
                      "layout(location = 0) out vec4 sum;\nlayout(location = 1) out uvec4 bits;\n");
    add_input(g, "ids", type_vector(SCALAR_INT, 4));
    add_input(g, "masks", type_vector(SCALAR_UINT, 2));
    text_add(&g->out, "uniform highp sampler2D image;\nconst int TABLE[3] = int[3](5, -1, 2);\n");
    add_input(g, "TABLE", type_array(&g->types, int_type(), 3));
    if (g->level < LEVEL_450) return;
    text_add(&g->out, "layout(std430, binding = 0) buffer Store { int cells[4]; uvec3 words; };\n");
    add_to_scope(g, (Named){"cells", type_array(&g->types, int_type(), 4), true, true, false});
    add_to_scope(g, (Named){"words", type_vector(SCALAR_UINT, 3), true, true, false});
}

static void write_main(Generator *g, const char *settings, uint32_t first_global)
{
    g->current = (Routine){.result = type_void(), .has_effects = true};
    text_add(&g->out, "\nvoid main()\n{\n");
    write_line(g, g->level >= LEVEL_300 ? "sum = vec4(0.0); bits = uvec4(0u);"
                                        : "gl_FragColor = vec4(0.0);");
    write_line(g, "size = floor(clamp(scale * 2.0, -16.0, 16.0));");
    write_line(g, "at = floor(clamp(place * 4.0, -16.0, 16.0));");
    text_add(&g->out, settings);
    for (uint32_t count = pick(g, 4); count--;)
        write_as_piece(g, write_declaration);
    ARRAY_FOR(i, &g->routines)
        write_as_piece(g, write_call_statement);
    for (uint32_t count = 3 + pick(g, 5); count--;)
        write_statement(g);
    observe_scope_from(g, first_global);
    text_add(&g->out, "}\n");
}

/* Returns the statements that set the globals, with which main() starts. */
static const char *write_globals(Generator *g)
{
    Text settings = text_open(&g->context->arena);
    for (uint32_t count = pick(g, 4); count--;) {
        Piece piece = piece_begin(g);
        Named global = {new_name(g, "g"), random_type(g), true, true, false};
        text_format(&g->out, "%s;\n", declarator(g, global.type, global.name));
        size_t start = g->out.length;
        write_setting(g, global.name, global.type);
        const char *setting =
            arena_string(&g->context->arena, g->out.bytes + start, g->out.length - start);
        g->out.length = start;
        if (!piece_end_is_dropped(g, piece)) text_add(&settings, setting);
        add_to_scope(g, global);
    }
    return text_string(&settings);
}

static void write_program(Generator *g)
{
    static const Level LEVELS[] = {LEVEL_ES_100, LEVEL_120, LEVEL_300,
                                   LEVEL_300,    LEVEL_450, LEVEL_450};
    g->level = LEVELS[pick(g, COUNT_OF(LEVELS))];
    write_interface(g);
    for (uint32_t count = pick(g, 3); count--;)
        write_struct(g);
    uint32_t first_global = g->scope.count;
    const char *settings = write_globals(g);
    for (uint32_t count = pick(g, 4); count--;)
        write_function(g);
    write_main(g, settings, first_global);
}

static void write_formula(Generator *g)
{
    enum { RESULTS = 6 };
    g->level = LEVEL_120;
    text_add(
        &g->out,
        "#version 120\nvarying vec3 a;\nvarying float x;\nuniform mat3 m;\n\nvoid main()\n{\n");
    add_input(g, "a", type_vector(SCALAR_FLOAT, 3));
    add_input(g, "x", type_scalar(SCALAR_FLOAT));
    add_input(g, "m", type_matrix(SCALAR_FLOAT, 3, 3));
    for (uint32_t i = 0; i < RESULTS; i++) {
        Piece piece = piece_begin(g);
        Named result = {.name = new_name(g, "v"),
                        .type = type_vector(SCALAR_FLOAT, 1 + pick(g, 3))};
        text_format(&g->out, "    %s = ", declarator(g, result.type, result.name));
        write_expression(g, result.type, 2 + pick(g, 2));
        text_format(&g->out, ";\n    gl_FragData[%u].%.*s = %s;\n", i, result.type->rows, "xyz",
                    result.name);
        if (one_in(g, 3)) add_to_scope(g, result);
        piece_end_is_dropped(g, piece);
    }
    text_add(&g->out, "}\n");
}

Generated generate_program(Context *context, const Recipe *recipe)
{
    Generator g = {.context = context,
                   .types = {.arena = &context->arena},
                   .recipe = recipe,
                   .random = recipe->seed * UINT64_C(0x9E3779B97F4A7C15),
                   .out = text_open(&context->arena),
                   .indent = 1,
                   .repeats = 1};
    g.random ^= g.random >> 29;
    if (recipe->is_formula)
        write_formula(&g);
    else
        write_program(&g);
    return (Generated){text_string(&g.out), g.piece_count};
}
