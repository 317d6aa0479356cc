/* glsl.c - prints the parts of a shader in order.
 *
 * The order suits callers that read the output as text.  `#version` is alone on the first line, and
 * the directives follow.  Then come the default precisions and the loose uniforms, before any
 * statement that starts with another word.  The code is printed first, though, and set aside: only
 * then is it known which structs must be defined. */
#include "emit/glsl/printer.h"

enum { BYTES_PER_INSTRUCTION = 6 }; /* a guess that saves regrowing the text */

static Target target_for(const Dialect *dialect, const PrintOptions *options)
{
    static const Availability PRECISE = {
        SINCE(400, 320, ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5)};
    return (Target){
        .has_precision = dialect_has_precision(dialect),
        .has_precise = dialect_has(dialect, &PRECISE),
        .has_array_values = dialect_since(dialect, 120, 300),
        .restricts_index = dialect->es && dialect->version == 100,
        .is_compact = options->minify,
    };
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

/* GLSL 4.60 section 7.1.5: any static use of these two makes the shader run for each sample. */
static void keep_sample_shading(Printer *printer)
{
    const Interface *interface = printer->module->interface;
    ARRAY_FOR(i, &interface->globals) {
        const Variable *variable = interface->globals.items[i];
        bool is_per_sample =
            variable->builtin == BUILTIN_SAMPLE_ID || variable->builtin == BUILTIN_SAMPLE_POSITION;
        if (!is_per_sample || survey_variable(&printer->survey, variable)) continue;
        Ref name = body_spell(&printer->body, variable->name, variable->type);
        body_prepend(&printer->body, (Statement){.kind = STATEMENT_EVALUATE, .value = name});
    }
}

/* For each leaf, whether some statement writes to it. */
static const bool *find_written(Printer *printer)
{
    const Module *module = printer->module;
    bool *is_written = ARENA_NEW_N(printer->arena, bool, module->leaves.count);
    ARRAY_FOR(i, &module->funcs) {
        const Func *func = module->funcs.items[i];
        for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
            const Inst *inst = &func->insts.items[ref];
            if (inst->op != OP_STORE && inst->op != OP_CALL) continue;
            for (uint32_t k = 0; k < inst->arg_count; k++)
                if (ir_is_place(ir_inst(module, func, inst->arg[k])))
                    is_written[ref_leaf_index(ir_place_root(func, inst->arg[k]))] = true;
        }
    }
    return is_written;
}

/* Starts the body with `if (false) name = name;`. */
static void pretend_to_write(Printer *printer, const char *name, const Type *type)
{
    Text place = text_open(printer->arena);
    text_add(&place, name);
    for (; type->kind == TYPE_ARRAY; type = type->element)
        text_add(&place, "[0]");
    Names *names = &printer->module->context->names;
    Body *body = &printer->body;
    Ref output = body_spell(body, name_intern_string(names, text_string(&place)), type);
    Ref never = body_spell(body, name_intern_string(names, "false"), type_scalar(SCALAR_BOOL));
    Statement store = {.kind = STATEMENT_ASSIGN, .target = output, .value = output};
    body_prepend(body, (Statement){.kind = STATEMENT_IF,
                                   .value = never,
                                   .body = arena_copy(&body->arena, &store, sizeof store)});
}

/* GLSL 1.30 section 7.1, and 1.20 section 4.3.6: these versions link only if the vertex shader has
 * a statement that writes the position, and each varying that is read. */
static void keep_outputs_written(Printer *printer)
{
    const Interface *interface = printer->module->interface;
    if (printer->dialect->stage != STAGE_VERTEX || dialect_since(printer->dialect, 140, 100))
        return;
    const bool *is_written = find_written(printer);
    bool lacks_position = printer->options.is_translation && !printer->module->is_lone_unit;
    ARRAY_FOR(i, &interface->globals) {
        const Variable *variable = interface->globals.items[i];
        if (variable->qualifiers.storage != STORAGE_OUTPUT) continue;
        Ref leaf = survey_variable(&printer->survey, variable);
        bool is_lost =
            variable->usage & USAGE_WRITTEN && !(leaf && is_written[ref_leaf_index(leaf)]);
        if (variable->builtin == BUILTIN_POSITION) lacks_position = is_lost;
        if (is_lost && !variable->builtin && printer->dialect->version < 130)
            pretend_to_write(printer, public_name(printer, variable->name), variable->type);
    }
    if (lacks_position) pretend_to_write(printer, "gl_Position", type_vector(SCALAR_FLOAT, 4));
}

static void print_function(Printer *printer, const Func *func)
{
    const char *name = printer->func_names[func->index];
    put_line(printer);
    if (func->insts.count) {
        body_build(&printer->body, func);
        if (func == printer->module->main) {
            keep_sample_shading(printer);
            keep_outputs_written(printer);
        }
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
    text_grow(&printer->text, instructions * BYTES_PER_INSTRUCTION);

    ARRAY_FOR(i, &module->leaves)
        if (printer->leaf_names[i] && glsl_is_private_global(printer, i))
            declare_private_global(printer, i);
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

/* The interface is declared in these groups, each in the order of the source. */
typedef enum Group {
    GROUP_PLAIN_UNIFORMS, /* `uniform [precision] type name[N];` */
    GROUP_STRUCT_UNIFORMS,
    GROUP_REST,
} Group;

static Group group_of(const Variable *variable)
{
    if (!is_loose_uniform(variable) || has_layout(variable) || variable->qualifiers.flags)
        return GROUP_REST;
    return type_innermost(variable->type)->record ? GROUP_STRUCT_UNIFORMS : GROUP_PLAIN_UNIFORMS;
}

static void declare_interface(Printer *printer, Group group)
{
    const Interface *interface = printer->module->interface;
    ARRAY_FOR(i, &interface->globals) {
        const Variable *variable = interface->globals.items[i];
        if (group_of(variable) != group || !glsl_is_kept(printer, variable) ||
            variable_is_specialization_constant(variable))
            continue;
        if (variable->value) glsl_name_records(printer, variable->type);
        glsl_define_records(printer, variable->type);
        glsl_declare_global(printer, variable,
                            variable->name ? public_name(printer, variable->name) : NULL);
    }
}

static void print_declarations(Printer *printer)
{
    const Interface *interface = printer->module->interface;
    if (printer->dialect->es) print_default_precisions(printer);
    glsl_define_forwarders(printer);

    declare_interface(printer, GROUP_PLAIN_UNIFORMS);
    declare_interface(printer, GROUP_STRUCT_UNIFORMS);
    glsl_declare_layout(printer, &interface->input_layout, "in");
    glsl_declare_layout(printer, &interface->output_layout, "out");
    if (printer->dialect->vulkan) glsl_declare_specialization_constants(printer);
    declare_interface(printer, GROUP_REST);
    /* These come last, because each also changes the buffer that later outputs go to. */
    ARRAY_FOR(i, &interface->xfb_strides)
        glsl_declare_layout(printer, interface->xfb_strides.items[i], "out");
    glsl_redeclare_builtins(printer);
    ARRAY_FOR(i, &printer->records)
        glsl_define_records(printer, printer->records.items[i]->type);
}

static void print_head(Printer *printer, bool has_code)
{
    print_version(printer);
    print_directives(printer, true);
    print_directives(printer, false);
    size_t start = printer->text.length;
    print_declarations(printer);
    if (has_code || printer->text.length != start) return;
    /* GLSL 4.60 section 9: a unit holds at least one declaration.  This one is always true. */
    put(printer, "void main();");
    put_line(printer);
}

void glsl_print(Text *out, const Module *module, const PrintOptions *options)
{
    Arena arena = arena_open(module->context->heap);
    Printer printer = {
        .arena = &arena,
        .module = module,
        .dialect = &module->interface->dialect,
        .options = *options,
        .print_expression = glsl_print_expression,
        .survey = survey_module(&arena, module),
        .leaf_names = ARENA_NEW_N(&arena, const char *, module->leaves.count),
        .func_names = ARENA_NEW_N(&arena, const char *, module->funcs.count),
    };
    printer.body = body_open(&arena, &printer.survey, target_for(printer.dialect, options));
    namer_init(&printer.namer, &arena, glsl_is_reserved, options->minify);
    glsl_name_globals(&printer);
    Text code = print_code(&printer);

    printer.text = *out;
    printer.line_start = out->length;
    printer.declaration_end = 0;
    print_head(&printer, code.length != 0);
    const char *rest = text_string(&code);
    size_t skipped = printer.text.length == out->length && *rest == '\n';
    text_add_bytes(&printer.text, rest + skipped, code.length - skipped);
    *out = printer.text;
    if (options->is_joined) glsl_refuse_clashes(&printer);
    body_close(&printer.body);
    arena_close(&arena);
}
