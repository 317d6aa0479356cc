/* builtins.c - finds each built-in variable in the target, under whatever name it has there.
 *
 * What the fixed-function pipeline fed or read becomes an ordinary input, output or uniform, with
 * `shale_` in place of `gl_`.  Fragment outputs are left to colors.c. */
#include "emit/translate/translator.h"
#include "lang/builtin_gate.h"

/* ---- Those that the target has ---- */

static Variable *make(Translator *t, const BuiltinVariable *row)
{
    BuiltinEnvironment environment = {&t->context->names, t->module->types, t->target,
                                      t->module->limits};
    return builtin_variable_make(&environment, row);
}

/* How much all spellings of a variable have in common. */
static size_t stem_length(const char *name)
{
    if (strcmp(name, "gl_VertexIndex") == 0 || strcmp(name, "gl_VertexID") == 0)
        return strlen("gl_VertexI");
    size_t length = strlen(name);
    const char *suffix = name + length - 3;
    bool has_suffix = !strcmp(suffix, "EXT") || !strcmp(suffix, "ARB") || !strcmp(suffix, "OES") ||
                      !strcmp(suffix, "AMD");
    return has_suffix ? length - 3 : length;
}

/* The spelling that is nearest in the target; if none is there, the one that some version has. */
static const BuiltinVariable *find_spelling(const Translator *t, const char *name)
{
    size_t length = stem_length(name);
    const BuiltinVariable *best = NULL;
    Reach best_reach = REACH_NEVER;
    const char *other;
    for (uint32_t i = 0; (other = builtin_variable_name_at(i)) != NULL; i++) {
        if (strncmp(other, name, length) != 0 || stem_length(other) != length) continue;
        const BuiltinVariable *row = builtin_variable_find(&t->within[REACH_EXTENSION], other);
        Availability availability = builtin_variable_availability(row);
        Reach reach = target_reach(t, &availability);
        if (best && reach >= best_reach) continue;
        best = row;
        best_reach = reach;
    }
    return best;
}

static Variable *make_needed(Translator *t, const char *name, Span span)
{
    const BuiltinVariable *row = find_spelling(t, name);
    Availability availability = builtin_variable_availability(row);
    return target_need(t, &availability, row, span, "'%s'", name) ? make(t, row) : NULL;
}

Variable *builtins_get(Translator *t, const char *name, Span span)
{
    const Name *key = name_intern_string(&t->context->names, name);
    Variable *variable = pointer_map_get(&t->added_builtins, key);
    if (variable) return variable;
    variable = make_needed(t, name, span);
    if (!variable) return NULL;
    pointer_map_put(&t->scratch, &t->added_builtins, key, variable);
    ARRAY_PUSH(&t->context->arena, &t->interface->globals, variable);
    return variable;
}

/* A control shader has the members of an evaluation shader, but no such variables. */
static Availability member_availability(const Translator *t, const Name *name)
{
    Dialect dialect = t->within[REACH_EXTENSION];
    if (dialect.stage == STAGE_TESS_CONTROL) dialect.stage = STAGE_TESS_EVALUATION;
    Availability availability =
        builtin_variable_availability(builtin_variable_find(&dialect, name->text));
    availability.stages = 0;
    return availability;
}

void builtins_need_member(Translator *t, const Name *name, Span span)
{
    Availability availability = member_availability(t, name);
    target_need(t, &availability, name, span, "'%s'", name->text);
}

static bool has_member(Translator *t, const Name *name)
{
    Availability availability = member_availability(t, name);
    return target_takes(t, &availability, REACH_INHERITED);
}

static bool is_redeclared_block(const Variable *variable)
{
    return variable->is_redeclared &&
           (variable->builtin == BUILTIN_IN || variable->builtin == BUILTIN_OUT);
}

/* A declaration of gl_PerVertex stays if the target has all its members, and if it serves there: to
 * size an array, or for a separable program. */
static bool keeps_per_vertex(Translator *t)
{
    bool is_declared = false;
    bool sizes_array = false;
    if (!dialect_since(t->target, 150, 320)) return false;
    ARRAY_FOR(i, &t->interface->globals) {
        const Variable *variable = t->interface->globals.items[i];
        if (!is_redeclared_block(variable) && !variable->in_redeclared_block) continue;
        const Record *block = type_innermost(variable->type)->record;
        for (uint32_t k = 0; k < (block ? block->member_count : 1); k++) {
            if (!has_member(t, block ? block->members[k].name : variable->name)) return false;
            sizes_array |= (block ? block->members[k].type : variable->type)->kind == TYPE_ARRAY;
        }
        is_declared = true;
    }
    return is_declared &&
           (t->options->is_separable || target_has(t, FEATURE_VARYING_LOCATIONS) || sizes_array);
}

/* GLSL 4.60 section 7.5: a separable program declares the block.  Where another stage reads it,
 * both would have to list the same members, which is left to the source. */
static void declare_per_vertex(Translator *t)
{
    const Interface *next = t->options->next;
    if (!t->options->is_separable || t->target->vulkan || !dialect_since(t->target, 150, 0) ||
        (next && next->dialect.stage != STAGE_FRAGMENT))
        return;
    ARRAY_FOR(i, &t->interface->globals) {
        Variable *variable = t->interface->globals.items[i];
        if (variable->builtin && variable->qualifiers.storage == STORAGE_OUTPUT &&
            builtin_per_vertex_member(variable->name->text))
            variable->is_redeclared = variable->in_redeclared_block = true;
    }
}

static void settle_per_vertex(Translator *t)
{
    if (keeps_per_vertex(t)) return;
    ARRAY_FOR(i, &t->interface->globals) {
        Variable *variable = t->interface->globals.items[i];
        if (is_redeclared_block(variable)) variable->is_redeclared = false;
        /* These are never interpolated, and only in the block may they say how. */
        if (variable->builtin == BUILTIN_POSITION || variable->builtin == BUILTIN_POINT_SIZE ||
            variable->builtin == BUILTIN_CLIP_VERTEX) {
            variable->qualifiers.interpolation = INTERPOLATION_UNSTATED;
            variable->qualifiers.flags &= (uint16_t) ~(QUALIFIER_CENTROID | QUALIFIER_SAMPLE);
        }
        variable->in_redeclared_block = false;
    }
}

/* A built-in has no declaration, so its errors point at a use. */
static void place_at_uses(Translator *t)
{
    ARRAY_FOR(i, &t->module->funcs) {
        const Func *func = t->module->funcs.items[i];
        for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
            const Inst *inst = &func->insts.items[ref];
            if (!inst->arg_count || !ref_is_leaf(inst->arg[0])) continue;
            const Inst *leaf = ir_leaf(t->module, inst->arg[0]);
            if (leaf->op == OP_VARIABLE && !leaf->variable->span.begin)
                leaf->variable->span = span_at(inst->pos);
        }
    }
}

static void respell(Translator *t, Variable *variable)
{
    const Variable *own = make_needed(t, variable->name->text, variable->span);
    if (!own) return;
    variable->name = own->name;
    names_set_origin(t, variable, "%s", own->name->text);
    if (variable->builtin != BUILTIN_LAST_FRAG_DATA)
        variable->qualifiers.precision = own->qualifiers.precision;
    Inst *leaf = &t->module->leaves.items[ref_leaf_index(ir_variable(t->module, variable))];
    leaf->precision = ir_precision(t->module, variable->qualifiers.precision);
}

/* ---- Those of the fixed-function pipeline ---- */

static bool must_be_declared(const Translator *t, const Variable *variable)
{
    Availability availability =
        builtin_variable_availability(find_spelling(t, variable->name->text));
    if (target_reach(t, &availability) != REACH_NEVER) return false;
    if (variable->qualifiers.storage == STORAGE_UNIFORM) return true;
    /* The stages between would name them through gl_in. */
    return availability.left_core == GATE_TABLE[GATE_FIXED_FUNCTION].left_core &&
           (t->target->stage == STAGE_VERTEX || t->target->stage == STAGE_FRAGMENT);
}

/* gl_Color of a fragment shader is the colour of the front, since two-sided colour starts off. */
static const char *declared_stem(const Translator *t, const Variable *variable)
{
    if (t->target->stage == STAGE_FRAGMENT) {
        if (variable->builtin == BUILTIN_COLOR) return "FrontColor";
        if (variable->builtin == BUILTIN_SECONDARY_COLOR) return "FrontSecondaryColor";
    }
    return variable->name->text + strlen("gl_");
}

/* One variable for each element, so that the stages need not agree on a size. */
static void declare_texture_coordinates(Translator *t, Variable *array)
{
    uint64_t uses = translator_uses(t, array);
    Variable *inner = stand_in_for(t, array);
    for (uint32_t i = 0; i < array->type->length; i++) {
        if (!(uses >> MIN(i, 63) & 1)) continue;
        Variable *outer = translator_declare(
            t, array, names_fresh(t, "shale_TexCoord%u", (unsigned)i), array->type->element);
        names_set_origin(t, outer, "gl_TexCoord[%u]", (unsigned)i);
        stand_in_connect(t, (Connection){inner, &i, 1, outer,
                                         .is_input = array->qualifiers.storage == STORAGE_INPUT});
    }
}

static bool uses_distances(Translator *t)
{
    ARRAY_FOR(i, &t->module->leaves) {
        const Inst *leaf = &t->module->leaves.items[i];
        BuiltinVariableId id = leaf->op == OP_VARIABLE ? leaf->variable->builtin : BUILTIN_NONE;
        if ((id == BUILTIN_CLIP_DISTANCE || id == BUILTIN_CULL_DISTANCE) &&
            translator_uses(t, leaf->variable))
            return true;
    }
    return false;
}

/* OpenGL 2.1 section 2.12.  CLIP_PLANEi and CLIP_DISTANCEi are one switch, and there are at
 * least 8. */
static void declare_clip_planes(Translator *t, Variable *vertex)
{
    enum { PLANES = 8 };
    Variable *inner = stand_in_for(t, vertex);
    /* The planes take all the distances that there are. */
    Gate gate = uses_distances(t) ? GATE_FIXED_FUNCTION : GATE_CLIP_DISTANCE;
    if (!target_need(t, &GATE_TABLE[gate], vertex, vertex->span, "'gl_ClipVertex'")) return;
    Types *types = t->module->types;
    Variable *distances = builtins_get(t, "gl_ClipDistance", vertex->span);
    distances->type = type_array(types, distances->type->element, PLANES);
    Variable *planes = translator_declare(t, vertex, names_fresh(t, "shale_UserClipPlane"),
                                          type_array(types, vertex->type, PLANES));
    planes->qualifiers = (Qualifiers){STORAGE_UNIFORM, .precision = vertex->qualifiers.precision};
    names_set_origin(t, planes, "gl_ClipPlane");
    for (uint32_t i = 0; i < PLANES; i++)
        stand_in_connect(t, (Connection){inner, .outer = distances, .is_to_element = true,
                                         .element = i, .planes = planes});
}

static void declare(Translator *t, Variable *variable)
{
    if (variable->builtin == BUILTIN_CLIP_VERTEX) {
        declare_clip_planes(t, variable);
        return;
    }
    if (variable->builtin == BUILTIN_TEX_COORD) {
        declare_texture_coordinates(t, variable);
        return;
    }
    const Name *name = names_fresh(t, "shale_%s", declared_stem(t, variable));
    Variable *outer = translator_declare(t, variable, name, variable->type);
    names_set_origin(t, outer, "%s", variable->name->text);

    /* OpenGL 2.1 section 2.14.6: the colours of a vertex are clamped. */
    if (variable->builtin >= BUILTIN_FRONT_COLOR &&
        variable->builtin <= BUILTIN_BACK_SECONDARY_COLOR)
        stand_in_connect(t,
                         (Connection){stand_in_for(t, variable), .outer = outer, .clamps = true});
    else
        translator_replace(t, variable, ir_variable(t->module, outer));
}

/* ---- All of them ---- */

/* GLSL 4.60 section 7.1.5: to name one of these two is to be run for each sample.  And
 * stages must agree on the members of gl_PerVertex. */
static bool matters_when_unused(const Variable *variable)
{
    return variable->builtin == BUILTIN_SAMPLE_ID || variable->builtin == BUILTIN_SAMPLE_POSITION ||
           variable->in_redeclared_block || is_redeclared_block(variable);
}

static bool translate_builtin(Translator *t, Variable *variable)
{
    if (!variable->builtin || variable_is_specialization_constant(variable) ||
        pointer_map_get(&t->added_builtins, variable->name) == variable)
        return false;
    if (!translator_uses(t, variable) && !matters_when_unused(variable)) return true;
    if (must_be_declared(t, variable)) {
        declare(t, variable);
        return true;
    }
    respell(t, variable);
    return false;
}

void translate_builtins(Translator *t)
{
    place_at_uses(t);
    settle_per_vertex(t);
    translate_colors(t);
    translator_filter(t, translate_builtin);
    declare_per_vertex(t);
}
