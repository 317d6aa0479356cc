/* declaration.c - types, signatures, and the variables outside functions. */
#include "emit/glsl/printer.h"
#include "front/feature.h"
#include "lang/location.h"

/* ---- Types ---- */

RecordUse *glsl_record_use(Printer *printer, const Type *type)
{
    RecordUse *use = pointer_map_get(&printer->record_uses, type->record);
    if (use) return use;
    use = ARENA_NEW(printer->arena, RecordUse);
    use->type = type;
    const Name *name = type->record->name;
    if (name && name_starts_with(name, "gl_")) {
        use->spelling = name->text;
        use->is_defined = true;
    }
    pointer_map_put(printer->arena, &printer->record_uses, type->record, use);
    ARRAY_PUSH(printer->arena, &printer->records, use);
    return use;
}

static const char *record_spelling(Printer *printer, const Type *type)
{
    RecordUse *use = glsl_record_use(printer, type);
    const Name *name = type->record->name;
    if (!use->spelling)
        use->spelling = namer_global(&printer->namer, name ? name->text : "Struct")->text;
    return use->spelling;
}

void glsl_name_records(Printer *printer, const Type *type)
{
    type = type_innermost(type);
    if (!type->record || glsl_record_use(printer, type)->has_named_members) return;
    glsl_record_use(printer, type)->has_named_members = true;
    record_spelling(printer, type);
    for (uint32_t i = 0; i < type->record->member_count; i++)
        glsl_name_records(printer, type->record->members[i].type);
}

static void print_base_type(Printer *printer, const Type *type)
{
    if (type->record)
        put(printer, record_spelling(printer, type));
    else if (type == type_scalar(SCALAR_UINT) && !dialect_since(printer->dialect, 130, 100))
        put(printer, "unsigned int"); /* of EXT_gpu_shader4 */
    else
        put(printer, type->keyword);
}

void glsl_print_dimensions(Printer *printer, const Type *type)
{
    for (; type->kind == TYPE_ARRAY; type = type->element) {
        put_char(printer, '[');
        if (type->length) glsl_print_length(printer, type);
        put_char(printer, ']');
    }
}

void glsl_print_type(Printer *printer, const Type *type)
{
    print_base_type(printer, type_innermost(type));
    glsl_print_dimensions(printer, type);
}

/* What the output's `precision` statements and ES 3.20 section 4.7.4 give the type. */
static Precision default_precision(const Printer *printer, const Type *type)
{
    if (type_is_opaque(type) && !printer->dialect->es) return PRECISION_HIGH;
    if (type->kind == TYPE_SAMPLER) {
        bool is_plain = type->scalar == SCALAR_FLOAT && !type->is_layered && !type->is_shadow;
        bool has_default = type->dimension == DIM_2D || type->dimension == DIM_CUBE;
        return is_plain && has_default ? PRECISION_LOW : PRECISION_NONE;
    }
    if (!type_is_basic(type)) return PRECISION_NONE;
    return type->scalar == SCALAR_FLOAT ? printer->survey.usual_float_precision
                                        : printer->survey.usual_int_precision;
}

static void print_precision(Printer *printer, const Type *type, Precision precision, bool always)
{
    type = type_innermost(type);
    if (!precision || type->record || type->scalar == SCALAR_BOOL) return;
    /* For Vulkan, what is not spelled out is `highp`. */
    if (printer->dialect->vulkan && !printer->dialect->es) {
        if (!printer->dialect->relaxes_precision || type->traits & HOLDS_64_BITS) return;
        always = false;
    }
    /* Desktop GLSL takes the words from 1.30 on, and gives them no meaning (section 4.5). */
    bool is_wanted = dialect_has_precision(printer->dialect)
                         ? always || precision != default_precision(printer, type)
                         : always && printer->dialect->version >= 130 && !printer->options.minify;
    if (is_wanted) put_word(printer, precision_name(precision));
}

void glsl_print_specifier(Printer *printer, const Type *type, Precision precision)
{
    print_precision(printer, type, precision, false);
    print_base_type(printer, type_innermost(type));
    put_char(printer, ' ');
}

/* ---- Qualifiers ---- */

typedef struct FlagWord {
    QualifierFlag flag;
    char word[12];
} FlagWord;

static const FlagWord LEADING_FLAGS[] = {
    {QUALIFIER_PRECISE, "precise"},
    {QUALIFIER_INVARIANT, "invariant"},
};

static const FlagWord TRAILING_FLAGS[] = {
    {QUALIFIER_CENTROID, "centroid"}, {QUALIFIER_SAMPLE, "sample"},
    {QUALIFIER_PATCH, "patch"},       {QUALIFIER_COHERENT, "coherent"},
    {QUALIFIER_VOLATILE, "volatile"}, {QUALIFIER_RESTRICT, "restrict"},
    {QUALIFIER_READONLY, "readonly"}, {QUALIFIER_WRITEONLY, "writeonly"},
};

static void print_flags(Printer *printer, unsigned flags, const FlagWord *words, size_t count)
{
    for (size_t i = 0; i < count && flags; i++)
        if (flags & words[i].flag) put_word(printer, words[i].word);
}

static void print_layout(Printer *printer, const Layout *layout)
{
    if (!layout || !layout->given) return;
    Layout written = *layout;
    /* Push constants are `std430` by default, also in versions that lack the word. */
    if (layout_has(layout, LAYOUT_PUSH_CONSTANT)) {
        int32_t packing = layout->value[LAYOUT_PACKING];
        Feature feature = layout_feature(printer->dialect, LAYOUT_PACKING, packing);
        if (!feature_exists(printer->dialect, feature))
            written.given &= ~(UINT64_C(1) << LAYOUT_PACKING);
    }
    Text text = text_open(printer->arena);
    layout_print(&text, &written);
    put_spaced(printer, text_string(&text));
    put_gap(printer);
}

/* All that comes before the storage, in the order that GLSL 4.10 section 4.7 demands. */
static void print_qualifiers(Printer *printer, Qualifiers qualifiers)
{
    static const char INTERPOLATIONS[][16] = {"", "smooth ", "flat ", "noperspective "};
    print_layout(printer, qualifiers.layout);
    print_flags(printer, qualifiers.flags, LEADING_FLAGS, COUNT_OF(LEADING_FLAGS));
    put(printer, INTERPOLATIONS[qualifiers.interpolation]);
    print_flags(printer, qualifiers.flags, TRAILING_FLAGS, COUNT_OF(TRAILING_FLAGS));
}

/* With the space that follows. */
static const char *storage_words(const Printer *printer, const Variable *variable)
{
    unsigned flags = variable->qualifiers.flags;
    Stage stage = printer->dialect->stage;
    bool is_legacy = flags & QUALIFIER_LEGACY ||
                     (variable->builtin && !dialect_since(printer->dialect, 130, 300));
    /* The variable may come from a unit of an earlier version, and may have inherited a layout.
     * The extensions that bring a layout bring `in` and `out` with them. */
    is_legacy = is_legacy && !has_layout(variable) &&
                feature_exists(printer->dialect, FEATURE_LEGACY_STORAGE);
    switch (variable->qualifiers.storage) {
    case STORAGE_INPUT:
        if (variable->builtin == BUILTIN_LAST_FRAG_DATA) return "";
        if (!is_legacy) return "in ";
        return stage == STAGE_VERTEX ? "attribute " : "varying ";
    case STORAGE_OUTPUT:
        if (flags & QUALIFIER_FETCHED) return "inout ";
        if (!is_legacy) return "out ";
        return stage == STAGE_FRAGMENT ? "varying out " : "varying ";
    case STORAGE_UNIFORM:
        return type_innermost(variable->type)->kind == TYPE_SUBROUTINE ? "subroutine uniform "
                                                                       : "uniform ";
    case STORAGE_BUFFER: return "buffer ";
    case STORAGE_SHARED: return "shared ";
    case STORAGE_PARAM_OUT: return "out ";
    case STORAGE_PARAM_INOUT: return "inout ";
    case STORAGE_GLOBAL: return flags & QUALIFIER_CONST && variable->value ? "const " : "";
    default: return "";
    }
}

void glsl_declare_layout(Printer *printer, const Layout *layout, const char *storage)
{
    if (!layout->given) return;
    print_layout(printer, layout);
    put(printer, storage);
    put_char(printer, ';');
    put_line(printer);
}

/* ---- Structs and blocks ---- */

const char *glsl_member_name(const Printer *printer, const Record *record, uint32_t index)
{
    const Name *name = record->members[index].name;
    return record->name && name_starts_with(record->name, "gl_") ? name->text
                                                                 : public_name(printer, name);
}

static void print_members(Printer *printer, const Record *record);

/* A struct with no name keeps none where it can, since stages match structs by name. */
static bool is_defined_in_place(Printer *printer, const Type *type)
{
    if (type->kind != TYPE_STRUCT || type->record->name) return false;
    const RecordUse *use = glsl_record_use(printer, type);
    return !use->spelling && !use->is_shared;
}

static void print_declared_type(Printer *printer, const Type *type)
{
    type = type_innermost(type);
    if (type->kind == TYPE_BLOCK || is_defined_in_place(printer, type)) {
        put(printer,
            type->kind == TYPE_BLOCK ? public_name(printer, type->record->name) : "struct");
        print_members(printer, type->record);
    } else {
        print_base_type(printer, type);
        put_char(printer, ' ');
    }
}

/* When minifying, `T a;T ` becomes `T a,`. */
static void end_specifier(Printer *printer, size_t start)
{
    Text *text = &printer->text;
    size_t length = text->length - start;
    const char *words = text->bytes + start;
    if (printer->options.minify && start && start == printer->declaration_end &&
        length == printer->specifier_length && !memchr(words, '(', length) &&
        !memchr(words, '{', length) &&
        memcmp(words, text->bytes + printer->specifier_start, length) == 0) {
        text->bytes[start - 1] = ',';
        text->length = start;
        return;
    }
    printer->specifier_start = start;
    printer->specifier_length = length;
}

static void end_declaration(Printer *printer)
{
    put_char(printer, ';');
    printer->declaration_end = printer->text.length;
}

static void print_declared_dimensions(Printer *printer, const Type *type, bool is_open)
{
    if (is_open) put(printer, "[]");
    glsl_print_dimensions(printer, is_open ? type->element : type);
}

static void print_member(Printer *printer, const char *name, const Member *member)
{
    put_line(printer);
    size_t start = printer->text.length;
    print_qualifiers(printer, member->qualifiers);
    print_precision(printer, member->type, member->qualifiers.precision, !printer->options.minify);
    print_declared_type(printer, member->type);
    end_specifier(printer, start);
    put(printer, name);
    /* An index that gave the member its size may be gone, and the block must stay as it was. */
    bool is_open = printer->module->is_lone_unit || strncmp(name, "gl_", strlen("gl_")) == 0;
    print_declared_dimensions(printer, member->type, member->is_implicitly_sized && is_open);
    end_declaration(printer);
}

static void open_members(Printer *printer)
{
    put_spaced(printer, " {");
    printer->indent++;
}

static void close_members(Printer *printer)
{
    printer->indent--;
    put_line(printer);
    put_char(printer, '}');
}

static void print_members(Printer *printer, const Record *record)
{
    open_members(printer);
    for (uint32_t i = 0; i < record->member_count; i++)
        print_member(printer, glsl_member_name(printer, record, i), &record->members[i]);
    close_members(printer);
}

static void define_records_of_signature(Printer *printer, const Signature *signature)
{
    glsl_define_records(printer, signature->result);
    for (uint32_t i = 0; i < signature->param_count; i++)
        glsl_define_records(printer, signature->params[i]->type);
}

void glsl_define_records(Printer *printer, const Type *type)
{
    type = type_innermost(type);
    const Record *record = type->record;
    if (!record || glsl_record_use(printer, type)->is_defined) return;
    glsl_record_use(printer, type)->is_defined = true;
    for (uint32_t i = 0; i < record->member_count; i++)
        glsl_define_records(printer, record->members[i].type);
    if (type->kind == TYPE_BLOCK || is_defined_in_place(printer, type)) return;

    if (type->kind == TYPE_SUBROUTINE) {
        define_records_of_signature(printer, record->signature);
        put_word(printer, "subroutine");
        glsl_print_signature(printer, record->signature, record_spelling(printer, type), NULL);
    } else {
        put_word(printer, "struct");
        put(printer, record_spelling(printer, type));
        print_members(printer, record);
    }
    put_char(printer, ';');
    put_line(printer);
}

/* ---- Functions ---- */

static void print_param(Printer *printer, const Variable *variable, Local *local)
{
    Qualifiers qualifiers = variable->qualifiers;
    if (local && local->is_precise) qualifiers.flags |= QUALIFIER_PRECISE;
    print_qualifiers(printer, qualifiers);
    put(printer, storage_words(printer, variable));
    print_precision(printer, variable->type, local ? local->precision : qualifiers.precision,
                    false);
    if (!local) {
        print_base_type(printer, type_innermost(variable->type));
        /* GLSL 1.10 has the size only after a name. */
        if (variable->type->kind == TYPE_ARRAY && printer->dialect->version == 110) {
            put_char(printer, ' ');
            put(printer, namer_global(&printer->namer, "array")->text);
        }
    } else {
        glsl_print_specifier(printer, variable->type, PRECISION_NONE);
        local->spelling = namer_local(&printer->namer, local->name);
        put_name(printer, local->spelling);
    }
    glsl_print_dimensions(printer, variable->type);
}

void glsl_print_signature(Printer *printer, const Signature *signature, const char *name,
                          Local *params)
{
    print_qualifiers(printer, signature->qualifiers);
    ARRAY_FOR(i, &signature->subroutine_types) {
        put_spaced(printer, i ? ", " : "subroutine(");
        glsl_print_type(printer, signature->subroutine_types.items[i]);
    }
    if (signature->subroutine_types.count) put_spaced(printer, ") ");

    print_precision(printer, signature->result, signature->qualifiers.precision, false);
    glsl_print_type(printer, signature->result);
    put_char(printer, ' ');
    put(printer, name);
    put_char(printer, '(');
    for (uint32_t i = 0; i < signature->param_count; i++) {
        if (i) put_comma(printer);
        print_param(printer, signature->params[i], params ? &params[i] : NULL);
    }
    put_char(printer, ')');
}

/* ---- Globals ---- */

static bool spells_out_precision(const Printer *printer, const Variable *variable)
{
    Storage storage = variable->qualifiers.storage;
    Stage stage = printer->dialect->stage;
    bool is_varying = (storage == STORAGE_INPUT && stage != STAGE_VERTEX) ||
                      (storage == STORAGE_OUTPUT && stage != STAGE_FRAGMENT);
    return is_varying || (storage_is_interface(storage) && !printer->options.minify);
}

/* Whether a size that the source left open depends on the driver, or on another stage or unit. */
static bool leaves_size_open(const Printer *printer, const Variable *variable)
{
    return variable->is_implicitly_sized &&
           (variable->builtin || variable->is_runtime_array || printer->module->is_lone_unit ||
            variable->qualifiers.storage == STORAGE_UNIFORM ||
            variable_is_per_vertex(variable, printer->dialect->stage));
}

void glsl_declare_global(Printer *printer, const Variable *variable, const char *name)
{
    const Type *type = variable->type;
    size_t start = printer->text.length;
    print_qualifiers(printer, variable->qualifiers);
    put(printer, storage_words(printer, variable));
    print_precision(printer, type, variable->qualifiers.precision,
                    spells_out_precision(printer, variable));
    print_declared_type(printer, type);
    end_specifier(printer, start);
    if (name) {
        if (last_char(printer) == '}') put_gap(printer);
        put(printer, name);
        print_declared_dimensions(printer, type, leaves_size_open(printer, variable));
    }
    if (variable->value) {
        put_spaced(printer, " = ");
        glsl_print_literal(printer, type, variable->value, BINDS_ANY);
    }
    end_declaration(printer);
    put_line(printer);
}

/* Whether `invariant gl_X;` cannot say all that the source said. */
static bool needs_full_redeclaration(const Variable *variable)
{
    return has_layout(variable) || variable->qualifiers.interpolation ||
           type_innermost(variable->type)->kind == TYPE_BLOCK ||
           builtin_variable_size_limit(variable->builtin) != LIMIT_NONE ||
           variable->builtin == BUILTIN_LAST_FRAG_DATA;
}

static void redeclare_builtin(Printer *printer, const Variable *variable)
{
    Variable plain = *variable;
    plain.qualifiers.flags &= (uint16_t) ~(QUALIFIER_PRECISE | QUALIFIER_INVARIANT);
    if (needs_full_redeclaration(variable)) glsl_declare_global(printer, &plain, plain.name->text);
    for (size_t i = 0; i < COUNT_OF(LEADING_FLAGS); i++) {
        if (!(variable->qualifiers.flags & LEADING_FLAGS[i].flag)) continue;
        put_word(printer, LEADING_FLAGS[i].word);
        put_name(printer, variable->name);
        put_char(printer, ';');
        put_line(printer);
    }
}

/* The members of the unnamed gl_PerVertex are variables; this gathers them again. */
static void redeclare_per_vertex(Printer *printer)
{
    const Interface *interface = printer->module->interface;
    bool is_open = false;
    ARRAY_FOR(i, &interface->globals) {
        const Variable *variable = interface->globals.items[i];
        if (!variable->in_redeclared_block) continue;
        if (!is_open) {
            print_layout(printer, interface->per_vertex_layout);
            put(printer, "out gl_PerVertex");
            open_members(printer);
            is_open = true;
        }
        Member member = {.type = variable->type,
                         .qualifiers = variable->qualifiers,
                         .is_implicitly_sized = variable->is_implicitly_sized};
        print_member(printer, variable->name->text, &member);
    }
    if (!is_open) return;
    close_members(printer);
    put_char(printer, ';');
    put_line(printer);
}

void glsl_redeclare_builtins(Printer *printer)
{
    const Interface *interface = printer->module->interface;
    redeclare_per_vertex(printer);
    ARRAY_FOR(i, &interface->globals) {
        const Variable *variable = interface->globals.items[i];
        if (variable->is_redeclared && !variable->in_redeclared_block)
            redeclare_builtin(printer, variable);
    }
}
