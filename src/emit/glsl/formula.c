/* formula.c - declares specialization constants, and the array sizes that are made of them.
 *
 * Two such arrays have one type only if one name sizes both (GL_KHR_vulkan_glsl, "Specialization-
 * Constant Qualifier"), so each operation of a formula becomes a constant of its own. */
#include "emit/glsl/printer.h"

void glsl_name_formulas(Printer *printer)
{
    const Interface *interface = printer->module->interface;
    printer->formula_names = ARENA_NEW_N(printer->arena, const char *, interface->formulas.count);
    ARRAY_FOR(i, &interface->formulas) {
        const Formula *formula = interface->formulas.items[i];
        const char *wish = formula->name ? formula->name->text : "size";
        if (formula->op == OP_VARIABLE)
            printer->formula_names[i] = public_name(printer, formula->variable->name);
        else if (formula->op != OP_CONSTANT)
            printer->formula_names[i] = namer_global(&printer->namer, wish)->text;
    }
}

static void print_operand(Printer *printer, const Formula *formula)
{
    if (formula->op == OP_CONSTANT)
        glsl_print_literal(printer, formula->type, &formula->value, BINDS_PREFIX);
    else
        put(printer, printer->formula_names[formula->index]);
}

void glsl_print_length(Printer *printer, const Type *array)
{
    if (array->formula)
        print_operand(printer, array->formula);
    else
        text_add_unsigned(&printer->text, array->length);
}

static void print_operation(Printer *printer, const Formula *formula)
{
    if (formula->op == OP_SELECT) {
        print_operand(printer, formula->arg[2]);
        put_spaced(printer, " ? ");
        print_operand(printer, formula->arg[1]);
        put_spaced(printer, " : ");
        print_operand(printer, formula->arg[0]);
    } else if (op_info(formula->op)->arg_count == 2) {
        print_operand(printer, formula->arg[0]);
        put_gap(printer);
        put(printer, op_spelling(formula->op));
        put_gap(printer);
        print_operand(printer, formula->arg[1]);
    } else {
        bool converts = formula->op == OP_CONVERT;
        put(printer, converts ? formula->type->keyword : op_spelling(formula->op));
        open_if(printer, converts);
        print_operand(printer, formula->arg[0]);
        close_if(printer, converts);
    }
}

static void declare_formula(Printer *printer, const Formula *formula)
{
    bool has_precision = printer->body.target.has_precision;
    put_word(printer, "const");
    glsl_print_specifier(printer, formula->type, has_precision ? PRECISION_HIGH : PRECISION_NONE);
    print_operand(printer, formula);
    put_spaced(printer, " = ");
    print_operation(printer, formula);
    put_char(printer, ';');
    put_line(printer);
}

/* The axes of the work group are declared by the stage's layout. */
static void declare_constant(Printer *printer, const Variable *variable)
{
    if (variable->builtin == BUILTIN_LIMIT) {
        glsl_declare_layout(printer, variable->qualifiers.layout, variable->name->text);
    } else if (!variable->builtin) {
        Variable constant = *variable;
        constant.qualifiers.storage = STORAGE_GLOBAL;
        constant.qualifiers.flags = QUALIFIER_CONST;
        glsl_declare_global(printer, &constant, public_name(printer, variable->name));
    }
}

void glsl_declare_specialization_constants(Printer *printer)
{
    const Interface *interface = printer->module->interface;
    ARRAY_FOR(i, &interface->globals) {
        const Variable *variable = interface->globals.items[i];
        if (variable_is_specialization_constant(variable)) declare_constant(printer, variable);
    }
    ARRAY_FOR(i, &interface->formulas) {
        const Formula *formula = interface->formulas.items[i];
        if (op_info(formula->op)->arg_count) declare_formula(printer, formula);
    }
}
