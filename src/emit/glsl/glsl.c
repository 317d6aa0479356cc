/* glsl.c - names what is global, and prints the parts of a shader in order.
 *
 * The order suits callers that read the output as text.  `#version` is alone on the first line, and
 * the directives follow.  Then come the default precisions and the plain uniforms, inputs and
 * outputs, before any statement that starts with another word.  The code is printed first, though,
 * and set aside: only then is it known which structs must be defined. */
#include "emit/glsl/printer.h"
#include "front/keyword.h"

#include <stdlib.h>

enum {
    MAX_UNNAMED_COMPONENTS = 4, /* of a constant that is used more than once */
    BYTES_PER_INSTRUCTION = 12, /* a guess that saves regrowing the text */
};

bool glsl_is_reserved(const char *word)
{
    return keyword_find(word) || builtin_find(word) || strncmp(word, "gl_", 3) == 0 ||
           strcmp(word, "main") == 0;
}

static Target target_for(const Dialect *dialect, const GlslOptions *options)
{
    static const Availability PRECISE = {
        SINCE(400, 320, ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5)};
    return (Target){
        .has_precision = dialect->es,
        .has_precise = dialect_has(dialect, &PRECISE),
        .has_array_values = dialect_since(dialect, 120, 300),
        .restricts_index = dialect->es && dialect->version == 100,
        .is_compact = options->minify,
    };
}

/* ---- Which declarations stay ---- */

static bool is_loose_uniform(const Variable *variable)
{
    TypeKind kind = type_innermost(variable->type)->kind;
    return variable->qualifiers.storage == STORAGE_UNIFORM && kind != TYPE_BLOCK &&
           kind != TYPE_SUBROUTINE;
}

/* Whether the variable is declared, under the name that it has. */
static bool is_kept(const Printer *printer, const Variable *variable)
{
    if (variable->builtin) return false;
    if (printer->module->is_lone_unit && !(variable->qualifiers.flags & QUALIFIER_CONST))
        return true;
    if (!is_loose_uniform(variable)) return storage_is_interface(variable->qualifiers.storage);
    const Layout *layout = variable->qualifiers.layout;
    return printer->options.keep_unused_uniforms || layout_has(layout, LAYOUT_LOCATION) ||
           layout_has(layout, LAYOUT_BINDING) || survey_variable(&printer->survey, variable);
}

/* Whether the declaration starts with a word that every caller's parser expects. */
static bool is_plain(const Variable *variable)
{
    return is_loose_uniform(variable) && !type_innermost(variable->type)->record &&
           !has_layout(variable) && !variable->qualifiers.flags;
}

/* ---- Names ---- */

static void keep_type_names(Printer *printer, const Type *type)
{
    type = type_innermost(type);
    if (!type->record) return;
    bool is_known = pointer_map_get(&printer->record_uses, type->record);
    RecordUse *use = glsl_record_use(printer, type);
    use->is_shared = is_known;
    if (is_known) return;
    if (type->record->name) {
        use->spelling = public_name(printer, type->record->name);
        namer_keep(&printer->namer, use->spelling);
    }
    for (uint32_t i = 0; i < type->record->member_count; i++)
        keep_type_names(printer, type->record->members[i].type);
}

static void keep_variable_names(Printer *printer, const Variable *variable)
{
    keep_type_names(printer, variable->type);
    if (variable->name) {
        namer_keep(&printer->namer, public_name(printer, variable->name));
        return;
    }
    const Record *block = variable->type->record;
    for (uint32_t i = 0; i < block->member_count; i++)
        namer_keep(&printer->namer, glsl_member_name(printer, block, i));
}

static bool keeps_its_name(const Func *func)
{
    return func->is_exported || !func->insts.count;
}

static void keep_function_names(Printer *printer, const Func *func)
{
    const Signature *signature = func->signature;
    printer->func_names[func->index] = public_name(printer, signature->name);
    namer_keep(&printer->namer, printer->func_names[func->index]);
    keep_type_names(printer, signature->result);
    for (uint32_t i = 0; i < signature->param_count; i++)
        keep_type_names(printer, signature->params[i]->type);
    ARRAY_FOR(i, &signature->subroutine_types)
        keep_type_names(printer, signature->subroutine_types.items[i]);
}

static void keep_interface_names(Printer *printer)
{
    const Module *module = printer->module;
    ARRAY_FOR(i, &module->interface->globals) {
        const Variable *variable = module->interface->globals.items[i];
        bool is_declared = is_kept(printer, variable);
        if (is_declared) keep_variable_names(printer, variable);
        Ref leaf = survey_variable(&printer->survey, variable);
        if (leaf && variable->name && (is_declared || variable->builtin))
            printer->leaf_names[ref_leaf_index(leaf)] = public_name(printer, variable->name);
    }
    ARRAY_FOR(i, &module->funcs)
        if (keeps_its_name(module->funcs.items[i]))
            keep_function_names(printer, module->funcs.items[i]);
}

static bool constant_deserves_name(const Printer *printer, const Inst *leaf, const LeafUse *use)
{
    const Type *type = leaf->type;
    if (type->traits & HOLDS_ARRAY) return printer->body.target.has_array_values;
    if (literal_is_splat(type, leaf->value)) return false;
    return use->is_indexed || (type->components > MAX_UNNAMED_COMPONENTS && use->count > 1);
}

/* Whether the leaf is declared at the top, under a name that is ours to choose. */
static bool is_private_global(const Printer *printer, uint32_t index)
{
    const Inst *leaf = &printer->module->leaves.items[index];
    const LeafUse *use = &printer->survey.leaves[index];
    if (!use->count) return false;
    if (leaf->op == OP_CONSTANT) return constant_deserves_name(printer, leaf, use);
    return leaf->op == OP_VARIABLE && leaf->variable->qualifiers.storage == STORAGE_GLOBAL &&
           !leaf->variable->builtin && !is_kept(printer, leaf->variable);
}

typedef struct Wish {
    const char *text;
    const char **spelling;
    uint32_t uses;
    uint32_t order;
} Wish;

static int compare_wishes(const void *left, const void *right)
{
    const Wish *a = left;
    const Wish *b = right;
    if (a->uses != b->uses) return a->uses > b->uses ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

static const char *wish_of_leaf(const Inst *leaf)
{
    const Name *name = leaf->op == OP_VARIABLE ? leaf->variable->name : leaf->name;
    if (name && !name_starts_with(name, "gl_")) return name->text;
    return leaf->type->kind == TYPE_ARRAY ? "table" : "value";
}

/* When minifying, the most used get the shortest names. */
static void name_private_globals(Printer *printer)
{
    const Module *module = printer->module;
    ARRAY(Wish) wishes = {0};
    ARRAY_FOR(i, &module->funcs) {
        if (printer->func_names[i]) continue;
        Wish wish = {module->funcs.items[i]->signature->name->text, &printer->func_names[i],
                     printer->survey.funcs[i].calls, wishes.count};
        ARRAY_PUSH(printer->arena, &wishes, wish);
    }
    ARRAY_FOR(i, &module->leaves) {
        if (!is_private_global(printer, i)) continue;
        Wish wish = {wish_of_leaf(&module->leaves.items[i]), &printer->leaf_names[i],
                     printer->survey.leaves[i].count, wishes.count};
        ARRAY_PUSH(printer->arena, &wishes, wish);
    }
    if (printer->options.minify && wishes.count)
        qsort(wishes.items, wishes.count, sizeof *wishes.items, compare_wishes);
    ARRAY_FOR(i, &wishes)
        *wishes.items[i].spelling = namer_global(&printer->namer, wishes.items[i].text)->text;
}

/* ---- The code ---- */

static void declare_private_global(Printer *printer, uint32_t index)
{
    const Inst *leaf = &printer->module->leaves.items[index];
    Variable constant = {
        .type = leaf->type,
        .qualifiers = {.storage = STORAGE_GLOBAL,
                       .precision = printer->survey.leaves[index].precision,
                       .flags = QUALIFIER_CONST},
    };
    if (leaf->op == OP_CONSTANT) constant.value = leaf->value;
    glsl_name_records(printer, leaf->type);
    glsl_declare_global(printer, leaf->op == OP_CONSTANT ? &constant : leaf->variable,
                        printer->leaf_names[index]);
}

static void print_function(Printer *printer, const Func *func)
{
    const char *name = printer->func_names[func->index];
    put_line(printer);
    if (func->insts.count) {
        body_build(&printer->body, func);
        Scope scope = namer_enter(&printer->namer);
        glsl_print_signature(printer, func->signature, name, printer->body.params);
        put_line(printer);
        glsl_print_body(printer);
        namer_leave(&printer->namer, scope);
    } else {
        glsl_print_signature(printer, func->signature, name, NULL);
        put_char(printer, ';');
    }
    put_line(printer);
}

static Text print_code(Printer *printer)
{
    const Module *module = printer->module;
    size_t instructions = 0;
    ARRAY_FOR(i, &module->funcs)
        instructions += module->funcs.items[i]->insts.count;
    printer->text = text_open(printer->arena);
    text_grow(&printer->text, instructions * BYTES_PER_INSTRUCTION / 2);

    ARRAY_FOR(i, &module->leaves)
        if (is_private_global(printer, i)) declare_private_global(printer, i);
    ARRAY_FOR(i, &module->funcs)
        print_function(printer, module->funcs.items[i]);
    return printer->text;
}

/* ---- The head ---- */

static void print_version(Printer *printer)
{
    static const char PROFILES[][16] = {"", " core", " compatibility", " es"};
    const Dialect *dialect = printer->dialect;
    if (!dialect->version_is_stated) return;
    put(printer, "#version ");
    text_add_unsigned(&printer->text, dialect->version);
    if (dialect->version >= 150) put(printer, PROFILES[dialect->profile]);
    put_char(printer, '\n');
}

static void print_directives(Printer *printer, bool extensions)
{
    const Interface *interface = printer->module->interface;
    ARRAY_FOR(i, &interface->directives) {
        const char *text = interface->directives.items[i].text;
        if ((strncmp(text, "#extension", strlen("#extension")) == 0) != extensions) continue;
        put(printer, text);
        put_char(printer, '\n');
    }
}

static void print_default_precision(Printer *printer, Precision precision, const char *type)
{
    put_word(printer, "precision");
    put_word(printer, precision_name(precision));
    put(printer, type);
    put_char(printer, ';');
    put_line(printer);
}

/* ES 3.20 section 4.7.4 has the defaults that need no statement. */
static void print_default_precisions(Printer *printer)
{
    const Survey *survey = &printer->survey;
    bool is_fragment = printer->dialect->stage == STAGE_FRAGMENT;
    if (is_fragment || survey->usual_float_precision != PRECISION_HIGH)
        print_default_precision(printer, survey->usual_float_precision, "float");
    if (survey->usual_int_precision != (is_fragment ? PRECISION_MEDIUM : PRECISION_HIGH))
        print_default_precision(printer, survey->usual_int_precision, "int");
}

static void declare_interface(Printer *printer, bool plain)
{
    const Interface *interface = printer->module->interface;
    ARRAY_FOR(i, &interface->globals) {
        const Variable *variable = interface->globals.items[i];
        if (is_plain(variable) != plain || !is_kept(printer, variable)) continue;
        if (variable->value) glsl_name_records(printer, variable->type);
        glsl_define_records(printer, variable->type);
        glsl_declare_global(printer, variable,
                            variable->name ? public_name(printer, variable->name) : NULL);
    }
}

static void print_head(Printer *printer)
{
    const Interface *interface = printer->module->interface;
    print_version(printer);
    print_directives(printer, true);
    print_directives(printer, false);
    if (printer->dialect->es) print_default_precisions(printer);

    declare_interface(printer, true);
    glsl_declare_layout(printer, &interface->input_layout, "in");
    glsl_declare_layout(printer, &interface->output_layout, "out");
    declare_interface(printer, false);
    /* These come last, because each also changes the buffer that later outputs go to. */
    ARRAY_FOR(i, &interface->xfb_strides)
        glsl_declare_layout(printer, interface->xfb_strides.items[i], "out");
    glsl_redeclare_builtins(printer);
    ARRAY_FOR(i, &printer->records)
        glsl_define_records(printer, printer->records.items[i]->type);
}

void glsl_print(Text *out, const Module *module, const GlslOptions *options)
{
    Arena arena = arena_open(module->context->heap);
    Printer printer = {
        .arena = &arena,
        .module = module,
        .dialect = &module->interface->dialect,
        .options = *options,
        .survey = survey_module(&arena, module),
        .leaf_names = ARENA_NEW_N(&arena, const char *, module->leaves.count),
        .func_names = ARENA_NEW_N(&arena, const char *, module->funcs.count),
    };
    printer.body = body_open(&arena, &printer.survey, target_for(printer.dialect, options));
    namer_init(&printer.namer, &arena, glsl_is_reserved, options->minify);
    keep_interface_names(&printer);
    name_private_globals(&printer);
    Text code = print_code(&printer);

    printer.text = *out;
    printer.line_start = out->length;
    printer.declaration_end = 0;
    print_head(&printer);
    const char *rest = text_string(&code);
    size_t skipped = printer.text.length == out->length && *rest == '\n';
    text_add_bytes(&printer.text, rest + skipped, code.length - skipped);
    *out = printer.text;
    body_close(&printer.body);
    arena_close(&arena);
}
