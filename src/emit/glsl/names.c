/* names.c - decides what is declared outside functions, and what each such thing is called. */
#include "emit/glsl/printer.h"
#include "front/keyword.h"

#include <stdlib.h>

enum { MAX_UNNAMED_COMPONENTS = 4 }; /* of a constant that is used more than once */

bool glsl_is_reserved(const Name *word)
{
    return keyword_named(word) || builtin_named(word) || name_starts_with(word, "gl_") ||
           name_is(word, "main");
}

/* ---- Names that others rely on ---- */

bool glsl_is_kept(const Printer *printer, const Variable *variable)
{
    if (variable->builtin) return false;
    if (printer->module->is_lone_unit && !(variable->qualifiers.flags & QUALIFIER_CONST))
        return true;
    if (!is_loose_uniform(variable)) return storage_is_interface(variable->qualifiers.storage);
    const Layout *layout = variable->qualifiers.layout;
    return printer->options.keep_unused_uniforms || layout_has(layout, LAYOUT_LOCATION) ||
           layout_has(layout, LAYOUT_BINDING) || layout_has(layout, LAYOUT_CONSTANT_ID) ||
           survey_variable(&printer->survey, variable);
}

static void keep_name(Printer *printer, const char *name)
{
    glsl_note_hiding(printer, namer_keep(&printer->namer, name));
}

static void keep_type_names(Printer *printer, const Type *type)
{
    type = type_innermost(type);
    if (!type->record) return;
    bool is_known = pointer_map_get(&printer->record_uses, type->record);
    RecordUse *use = glsl_record_use(printer, type);
    use->is_shared = is_known;
    if (is_known) return;
    /* The struct that stands in for `yuvCscStandardEXT` cannot keep that name. */
    const Keyword *keyword = type->record->name ? keyword_named(type->record->name) : NULL;
    if (keyword && keyword->kind == KEYWORD_YUV_TYPE &&
        keyword_is_taken(keyword, printer->dialect)) {
        use->spelling = namer_global(&printer->namer, keyword_text(keyword))->text;
    } else if (type->record->name) {
        use->spelling = public_name(printer, type->record->name);
        keep_name(printer, use->spelling);
    }
    for (uint32_t i = 0; i < type->record->member_count; i++) {
        const Type *member = type_innermost(type->record->members[i].type);
        keep_type_names(printer, member);
        /* Only GLSL 1.10 lets one definition stand inside another. */
        if (member->record && printer->dialect->version != 110)
            glsl_record_use(printer, member)->is_shared = true;
    }
}

static void keep_variable_names(Printer *printer, const Variable *variable)
{
    keep_type_names(printer, variable->type);
    if (variable->name) {
        keep_name(printer, public_name(printer, variable->name));
        return;
    }
    const Record *block = variable->type->record;
    for (uint32_t i = 0; i < block->member_count; i++)
        keep_name(printer, glsl_member_name(printer, block, i));
}

static bool keeps_its_name(const Func *func)
{
    return func->is_exported || !func->insts.count;
}

static void keep_function_names(Printer *printer, const Func *func)
{
    const Signature *signature = func->signature;
    printer->func_names[func->index] = public_name(printer, signature->name);
    const Name *kept = namer_keep(&printer->namer, printer->func_names[func->index]);
    /* GLSL 4.60 chapter 8: it hides all built-in functions of its name.  Where it is one more
     * overload, it may still be a better match than the one that was meant. */
    glsl_note_hiding(printer, kept);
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
        bool is_declared = glsl_is_kept(printer, variable);
        if (is_declared) keep_variable_names(printer, variable);
        Ref leaf = survey_variable(&printer->survey, variable);
        if (leaf && variable->name && (is_declared || variable->builtin))
            printer->leaf_names[ref_leaf_index(leaf)] = public_name(printer, variable->name);
    }
    ARRAY_FOR(i, &module->funcs)
        if (keeps_its_name(module->funcs.items[i]))
            keep_function_names(printer, module->funcs.items[i]);
}

/* ---- Names that are ours to choose ---- */

static bool constant_deserves_name(const Printer *printer, const Inst *leaf, const LeafUse *use)
{
    const Type *type = leaf->type;
    if (type->kind == TYPE_SCALAR) return false;
    if (type->traits & HOLDS_ARRAY && !printer->body.target.has_array_values) return false;
    if (literal_is_splat(type, leaf->value)) return false;
    return use->is_indexed || type->components > MAX_BASIC_COMPONENTS ||
           (type->components > MAX_UNNAMED_COMPONENTS && use->count > 1);
}

bool glsl_is_private_global(const Printer *printer, uint32_t index)
{
    const Inst *leaf = &printer->module->leaves.items[index];
    const LeafUse *use = &printer->survey.leaves[index];
    if (!use->count) return false;
    if (leaf->op == OP_CONSTANT) return constant_deserves_name(printer, leaf, use);
    return leaf->op == OP_VARIABLE && leaf->variable->qualifiers.storage == STORAGE_GLOBAL &&
           !leaf->variable->builtin && !glsl_is_kept(printer, leaf->variable);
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
        if (!glsl_is_private_global(printer, i)) continue;
        Wish wish = {wish_of_leaf(&module->leaves.items[i]), &printer->leaf_names[i],
                     printer->survey.leaves[i].count, wishes.count};
        ARRAY_PUSH(printer->arena, &wishes, wish);
    }
    if (printer->options.minify && wishes.count)
        qsort(wishes.items, wishes.count, sizeof *wishes.items, compare_wishes);
    ARRAY_FOR(i, &wishes)
        *wishes.items[i].spelling = namer_global(&printer->namer, wishes.items[i].text)->text;
}

void glsl_name_globals(Printer *printer)
{
    keep_interface_names(printer);
    if (printer->dialect->vulkan) glsl_name_formulas(printer);
    name_private_globals(printer);
}
