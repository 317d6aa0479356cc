/* function.c - signatures, and what the entry point does before and after `main`. */
#include "emit/metal/printer.h"

/* ---- What functions are handed ---- */

static const char *buffer_type(Printer *printer, const Global *buffer)
{
    bool is_uniform = buffer->variable->qualifiers.storage == STORAGE_UNIFORM;
    return arena_format(printer->arena, "%s %s", is_uniform ? "constant" : "device",
                        metal_buffer_struct(printer, buffer->layout));
}

/* Of a variable that the entry point declares.  An array of blocks is one of pointers. */
static const char *variable_type(Printer *printer, const Global *global)
{
    const Type *type = global->variable->type;
    if (global->home != HOME_BUFFER) return metal_type(printer, type, global->element);
    return arena_format(printer->arena, "array<%s*, %u>", buffer_type(printer, global),
                        (unsigned)type->length);
}

/* With its sampler, if it has one; and with attributes, unless `number` is negative. */
static const char *texture_parameters(Printer *printer, const Variable *variable, Element element,
                                      const char *name, int32_t number)
{
    Text text = text_open(printer->arena);
    TypeKind kind = type_innermost(variable->type)->kind;
    if (kind != TYPE_SAMPLER_STATE) {
        text_format(&text, "%s %s", metal_texture_type(printer, variable, element), name);
        if (number >= 0) text_format(&text, " [[texture(%d)]]", (int)number);
    }
    if (kind == TYPE_SAMPLER) text_add(&text, ", ");
    if (kind == TYPE_SAMPLER || kind == TYPE_SAMPLER_STATE) {
        text_format(&text, "%s _mtlsmp_%s", metal_sampler_type(printer, variable->type), name);
        if (number >= 0) text_format(&text, " [[sampler(%d)]]", (int)number);
    }
    return text_string(&text);
}

static Carrier carrier_of(Printer *printer, const Global *global)
{
    const Variable *variable = global->variable;
    const char *name = global->name;
    if (global->home == HOME_TEXTURE) {
        TypeKind kind = type_innermost(variable->type)->kind;
        const char *arguments = name;
        if (kind == TYPE_SAMPLER)
            arguments = arena_format(printer->arena, "%s, _mtlsmp_%s", name, name);
        if (kind == TYPE_SAMPLER_STATE)
            arguments = arena_format(printer->arena, "_mtlsmp_%s", name);
        return (Carrier){texture_parameters(printer, variable, global->element, name, -1),
                         arguments, NULL};
    }
    const char *type = global->home == HOME_BUFFER && variable->type->kind != TYPE_ARRAY
                           ? buffer_type(printer, global)
                           : arena_format(printer->arena, "%s %s",
                                          global->home == HOME_SHARED ? "threadgroup" : "thread",
                                          variable_type(printer, global));
    return (Carrier){arena_format(printer->arena, "%s& %s", type, name), name, NULL};
}

static Carrier *carrier_for(Printer *printer, const Global *global)
{
    Metal *metal = metal_of(printer);
    if (global->home == HOME_UNIFORM) return &metal->uniforms;
    if (global->home == HOME_PORT || global->home == HOME_PORTS)
        return global->variable->qualifiers.storage == STORAGE_INPUT ? &metal->inputs
                                                                     : &metal->outputs;
    Carrier *carrier = pointer_map_get(&metal->carriers, global);
    if (carrier) return carrier;
    carrier = ARENA_NEW(printer->arena, Carrier);
    *carrier = carrier_of(printer, global);
    pointer_map_put(printer->arena, &metal->carriers, global, carrier);
    return carrier;
}

static void take(Printer *printer, const Func *func, Carrier *carrier)
{
    if (carrier->last_taker == func) return;
    carrier->last_taker = func;
    ARRAY_PUSH(printer->arena, &metal_of(printer)->callees[func->index].carriers, carrier);
}

static void find_carriers(Printer *printer, const Func *func)
{
    Metal *metal = metal_of(printer);
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        if (inst->op == OP_ARRAY_LENGTH) take(printer, func, &metal->sizes);
        if (inst->op == OP_CALL) {
            const Callee *callee = &metal->callees[inst->callee->index];
            ARRAY_FOR(i, &callee->carriers)
                take(printer, func, callee->carriers.items[i]);
        }
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            const Global *global =
                metal_global(printer, ir_inst(printer->module, func, inst->arg[i]));
            if (global && global->home != HOME_CONSTANT)
                take(printer, func, carrier_for(printer, global));
        }
    }
}

/* ---- Signatures ---- */

/* `local` is NULL if the function is only declared.  Returns the element that it takes. */
static Element print_parameter(Printer *printer, const Variable *param, Local *local)
{
    const Name *name = namer_local(&printer->namer, param->name);
    if (local) local->spelling = name;
    if (param->type->traits & HOLDS_OPAQUE) {
        Element element = metal_element(param->type, PRECISION_HIGH);
        put(printer, texture_parameters(printer, param, element, name->text, -1));
        return element;
    }
    Element element = local ? metal_element(local->type, local->precision)
                            : declared_element(printer, param->type, &param->qualifiers);
    PUT_FORMAT(printer, param->qualifiers.storage == STORAGE_PARAM_IN ? "%s %s" : "thread %s& %s",
               metal_type(printer, param->type, element), name->text);
    return element;
}

static void print_signature(Printer *printer, const Func *func, Local *params)
{
    const Signature *signature = func->signature;
    Callee *callee = &metal_of(printer)->callees[func->index];
    Element result = declared_element(printer, signature->result, &signature->qualifiers);
    PUT_FORMAT(printer, "%s%s %s(", func->is_exported || !params ? "" : "static ",
               metal_type(printer, signature->result, result), printer->func_names[func->index]);
    callee->params = ARENA_TAKE_N(printer->arena, Element, signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        if (i) put_comma(printer);
        callee->params[i] =
            print_parameter(printer, signature->params[i], params ? &params[i] : NULL);
    }
    ARRAY_FOR(i, &callee->carriers) {
        if (i || signature->param_count) put_comma(printer);
        put(printer, callee->carriers.items[i]->parameters);
    }
    put_char(printer, ')');
}

static void print_buffer_parameters(Printer *printer, const Global *buffer)
{
    const char *type = buffer_type(printer, buffer);
    int number = (int)buffer->number;
    if (buffer->variable->type->kind != TYPE_ARRAY) {
        PUT_FORMAT(printer, ",\n    %s& %s [[buffer(%d)]]", type, buffer->name, number);
        return;
    }
    for (int end = number + (int)buffer->variable->type->length; number < end; number++)
        PUT_FORMAT(printer, ",\n    %s& _mtl_buffer%d [[buffer(%d)]]", type, number, number);
}

static void print_entry_parameter(Printer *printer, const Global *global)
{
    if (global->home == HOME_TEXTURE)
        PUT_FORMAT(printer, ",\n    %s",
                   texture_parameters(printer, global->variable, global->element, global->name,
                                      global->number));
    else if (global->home == HOME_BUFFER)
        print_buffer_parameters(printer, global);
    else
        PUT_FORMAT(printer, ",\n    %s %s [[%s]]", variable_type(printer, global), global->name,
                   global->attribute);
}

/* Callers search for the text up to the bracket, with its space. */
static void print_entry_signature(Printer *printer, const Func *func)
{
    static const Home ORDER[] = {HOME_TEXTURE, HOME_BUFFER, HOME_ARGUMENT};
    const Metal *metal = metal_of(printer);
    Stage stage = printer->dialect->stage;
    if (layout_tests_early(&printer->module->interface->input_layout))
        put(printer, "[[early_fragment_tests]]\n");
    if (stage == STAGE_COMPUTE)
        PUT_FORMAT(printer, "kernel void %s (", metal->entry);
    else
        PUT_FORMAT(printer, "%s xlatMtlShaderOutput %s (xlatMtlShaderInput _mtl_i [[stage_in]], ",
                   stage_name(stage), metal->entry);
    PUT_FORMAT(printer, "%s [[buffer(0)]]", metal->uniforms.parameters);
    for (size_t kind = 0; kind < COUNT_OF(ORDER); kind++) {
        ARRAY_FOR(i, &metal->interface.globals)
            if (metal->interface.globals.items[i]->home == ORDER[kind])
                print_entry_parameter(printer, metal->interface.globals.items[i]);
    }
    if (metal->sizes.last_taker == func)
        PUT_FORMAT(printer, ",\n    %s [[buffer(%d)]]", metal->sizes.parameters,
                   METAL_SIZES_BUFFER);
    put_char(printer, ')');
}

void metal_print_function(Printer *printer, const Func *func)
{
    Scope scope = namer_enter(&printer->namer);
    put_line(printer);
    if (func->insts.count) {
        find_carriers(printer, func);
        body_build(&printer->body, func);
        if (func == printer->module->main)
            print_entry_signature(printer, func);
        else
            print_signature(printer, func, printer->body.params);
        put_line(printer);
        metal_print_body(printer);
    } else {
        print_signature(printer, func, NULL);
        put_char(printer, ';');
    }
    put_line(printer);
    namer_leave(&printer->namer, scope);
}

/* ---- Before and after `main` ---- */

static void declare_variable(Printer *printer, const Global *global)
{
    const Variable *variable = global->variable;
    put_line(printer);
    PUT_FORMAT(printer, "%s%s %s", global->home == HOME_SHARED ? "threadgroup " : "",
               variable_type(printer, global), global->name);
    if (global->home == HOME_BUFFER) {
        for (uint32_t i = 0; i < variable->type->length; i++)
            PUT_FORMAT(printer, "%s&_mtl_buffer%u", i ? ", " : " = {",
                       (unsigned)global->number + i);
        put_char(printer, '}');
    } else if (variable->value) {
        put(printer, " = ");
        metal_print_literal(printer, variable->type, variable->value, global->element, BINDS_ANY);
    } else if (global->home != HOME_SHARED) {
        put(printer, " = {}");
    }
    put_char(printer, ';');
}

static void copy_ports(Printer *printer, const Global *global, bool is_inward)
{
    ARRAY_FOR(i, &global->ports) {
        const Port *port = &global->ports.items[i];
        if (!port->name) continue;
        put_line(printer);
        if (global->home != HOME_COPY)
            PUT_FORMAT(printer, "_mtl_o.%s = _mtl_i.%s;", port->name, port->name);
        else if (is_inward)
            PUT_FORMAT(printer, "%s%s = %s(_mtl_i.%s);", global->name, port->path,
                       metal_type(printer, port->type, port->copy_element), port->name);
        else
            PUT_FORMAT(printer, "_mtl_o.%s = %s(%s%s);", port->name,
                       metal_type(printer, port->type, port->element), global->name, port->path);
    }
}

void metal_print_prologue(Printer *printer)
{
    const MetalInterface *interface = &metal_of(printer)->interface;
    if (printer->dialect->stage != STAGE_COMPUTE) {
        put_line(printer);
        put(printer, "xlatMtlShaderOutput _mtl_o = {};");
    }
    ARRAY_FOR(i, &interface->globals) {
        const Global *global = interface->globals.items[i];
        const Variable *variable = global->variable;
        if (global->home == HOME_COPY || global->home == HOME_PRIVATE ||
            global->home == HOME_SHARED ||
            (global->home == HOME_BUFFER && variable->type->kind == TYPE_ARRAY))
            declare_variable(printer, global);
        if (variable->qualifiers.flags & QUALIFIER_FETCHED ||
            (global->home == HOME_COPY && variable->qualifiers.storage == STORAGE_INPUT))
            copy_ports(printer, global, true);
    }
}

void metal_print_epilogue(Printer *printer)
{
    const MetalInterface *interface = &metal_of(printer)->interface;
    ARRAY_FOR(i, &interface->globals) {
        const Global *global = interface->globals.items[i];
        if (global->home == HOME_COPY && global->variable->qualifiers.storage == STORAGE_OUTPUT)
            copy_ports(printer, global, false);
    }
}
