/* metal.c - prints the parts of a shader in the order that glsl-optimizer's callers parse: structs,
 * constants, the three structs of the entry point, and the code.  The later parts are printed first
 * and set aside, since only then is it known which structs and helpers they need. */
#include "emit/metal/metal.h"

#include "emit/metal/printer.h"

/* ---- Names ---- */

/* How the code refers to the variable; or, for HOME_PORTS, to the struct that has its elements. */
static const char *access_text(Printer *printer, const Global *global)
{
    const char *ports = global->variable->qualifiers.storage == STORAGE_INPUT ? "_mtl_i" : "_mtl_o";
    switch (global->home) {
    case HOME_PORT: return arena_format(printer->arena, "%s.%s", ports, global->name);
    case HOME_PORTS: return ports;
    case HOME_UNIFORM: return arena_format(printer->arena, "_mtl_u.%s", global->name);
    default: return global->name;
    }
}

static void define_constant(Printer *printer, uint32_t index)
{
    const Inst *leaf = &printer->module->leaves.items[index];
    Element element = metal_element(leaf->type, PRECISION_HIGH);
    const char *type = metal_type(printer, leaf->type, element);
    const char *name = namer_global(&printer->namer, leaf->name ? leaf->name->text : "table")->text;
    printer->leaf_names[index] = name;
    PUT_FORMAT(printer, "constant %s %s = ", type, name);
    metal_print_literal(printer, leaf->type, leaf->value, element, BINDS_ANY);
    put(printer, ";\n");
    put_line(printer);
}

/* Also defines the constants that hold arrays. */
static void name_leaves(Printer *printer)
{
    ARRAY_FOR(i, &printer->module->leaves) {
        const Inst *leaf = &printer->module->leaves.items[i];
        const Global *global = metal_global(printer, leaf);
        if (global) printer->leaf_names[i] = access_text(printer, global);
        if (leaf->op == OP_CONSTANT && leaf->type->traits & HOLDS_ARRAY &&
            printer->survey.leaves[i].count)
            define_constant(printer, i);
    }
}

/* ---- The structs of the entry point ---- */

static void declare_ports(Printer *printer, const Global *global)
{
    ARRAY_FOR(i, &global->ports) {
        const Port *port = &global->ports.items[i];
        if (!port->name) continue;
        PUT_FORMAT(printer, "    %s %s",
                   metal_type(printer, type_innermost(port->type), port->element), port->name);
        if (*port->attribute) PUT_FORMAT(printer, " [[%s]]", port->attribute);
        PUT_FORMAT(printer, "%s;\n", metal_dimensions(printer, port->type));
    }
}

static void define_ports(Printer *printer, const char *name, Storage storage)
{
    const MetalInterface *interface = &metal_of(printer)->interface;
    bool lacks_position = storage == STORAGE_OUTPUT && printer->dialect->stage == STAGE_VERTEX;
    PUT_FORMAT(printer, "struct %s {\n", name);
    ARRAY_FOR(i, &interface->globals) {
        const Global *global = interface->globals.items[i];
        const Qualifiers *qualifiers = &global->variable->qualifiers;
        if (qualifiers->storage == storage || qualifiers->flags & QUALIFIER_FETCHED)
            declare_ports(printer, global);
        if (global->variable->builtin == BUILTIN_POSITION) lacks_position = false;
    }
    if (lacks_position) put(printer, "    float4 gl_Position [[position]];\n");
    put(printer, "};\n\n");
}

static void define_uniforms(Printer *printer)
{
    const MetalInterface *interface = &metal_of(printer)->interface;
    put(printer, "struct xlatMtlShaderUniform {\n");
    ARRAY_FOR(i, &interface->globals) {
        const Global *global = interface->globals.items[i];
        const Variable *variable = global->variable;
        if (global->home != HOME_UNIFORM) continue;
        const char *type = metal_type(printer, type_innermost(variable->type), global->element);
        PUT_FORMAT(printer, "    %s %s%s;\n", type, global->name,
                   metal_dimensions(printer, variable->type));
        if (variable->value)
            diag_warning(&printer->module->context->diag, WARNING_PORTABILITY, variable->span,
                         "a uniform has no initializer in Metal, so the host must set '%s'",
                         variable->name->text);
    }
    put(printer, "};\n");
}

/* ---- The whole ---- */

static void print_all_but_head(Printer *printer)
{
    const Module *module = printer->module;
    ARRAY_FOR(i, &module->funcs) {
        const Func *func = module->funcs.items[i];
        printer->func_names[i] = namer_global(&printer->namer, func->signature->name->text)->text;
    }
    if (printer->dialect->vulkan) metal_define_constants(printer);
    name_leaves(printer);
    define_ports(printer, "xlatMtlShaderInput", STORAGE_INPUT);
    define_ports(printer, "xlatMtlShaderOutput", STORAGE_OUTPUT);
    define_uniforms(printer);
    ARRAY_FOR(i, &module->funcs)
        metal_print_function(printer, module->funcs.items[i]);
}

static void open_printer(Metal *metal, Arena *arena, const Module *source)
{
    Printer *printer = &metal->printer;
    printer->arena = arena;
    printer->dialect = &source->interface->dialect;
    printer->print_expression = metal_print_expression;
    printer->text = text_open(arena);
    metal->definitions = text_open(arena);
    namer_init(&printer->namer, arena, metal_is_reserved, false);
    namer_keep(&printer->namer, metal->entry);

    Survey survey = survey_module(arena, source);
    metal_plan(&metal->interface, arena, &survey, &printer->namer);
    const Module *module = metal_lower(source, &metal->interface);
    printer->module = module;
    printer->survey = survey_module(arena, module);
    printer->body = body_open(arena, &printer->survey,
                              (Target){.has_precision = dialect_has_precision(printer->dialect),
                                       .has_array_values = true});
    printer->leaf_names = ARENA_NEW_N(arena, const char *, module->leaves.count);
    printer->func_names = ARENA_NEW_N(arena, const char *, module->funcs.count);
    metal->callees = ARENA_NEW_N(arena, Callee, module->funcs.count);
}

void metal_print(Text *out, const Module *module, const char *entry)
{
    Arena arena = arena_open(module->context->heap);
    Metal metal = {
        .entry = entry ? entry : METAL_DEFAULT_ENTRY,
        .inputs = {"thread xlatMtlShaderInput& _mtl_i", "_mtl_i", NULL},
        .outputs = {"thread xlatMtlShaderOutput& _mtl_o", "_mtl_o", NULL},
        .uniforms = {"constant xlatMtlShaderUniform& _mtl_u", "_mtl_u", NULL},
        .sizes = {"constant uint* _mtl_sizes", "_mtl_sizes", NULL},
    };
    Printer *printer = &metal.printer;
    open_printer(&metal, &arena, module);
    print_all_but_head(printer);
    Text rest = printer->text;

    printer->text = *out;
    put(printer, "#include <metal_stdlib>\nusing namespace metal;\n\n");
    put(printer, text_string(&metal.definitions));
    metal_define_helpers(printer);
    put(printer, text_string(&rest));
    *out = printer->text;

    ARRAY_FOR(i, &printer->module->funcs)
        arena_close(&printer->module->funcs.items[i]->storage);
    body_close(&printer->body);
    arena_close(&arena);
}
