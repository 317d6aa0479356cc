/* clashes.c - refuses a stage of several units that one text cannot hold.
 *
 * Each unit has its own names for structs, blocks and functions, and its own version, so two may
 * mean different things by a word (GLSL 4.60 section 4.2).  The printer finds another name for what
 * is private, but the host and the other stages rely on the rest. */
#include "emit/glsl/printer.h"
#include "front/keyword.h"

typedef enum Meaning { MEANS_VARIABLE, MEANS_FUNCTION, MEANS_BLOCK, MEANS_TYPE } Meaning;

typedef struct Claim {
    Meaning meaning;
    const Record *block; /* that it is, or is a member or an instance of; or NULL */
    Span span;
} Claim;

static void refuse_keyword(const Printer *printer, const char *name, Span span)
{
    const Keyword *keyword = keyword_find(name);
    if (keyword && keyword_is_taken(keyword, printer->dialect))
        diag_error(&printer->module->context->diag, span,
                   "the stage cannot be printed as one shader: '%s' is a keyword in another of its "
                   "units",
                   name);
}

static bool can_share_name(const Printer *printer, const Claim *a, const Claim *b)
{
    if (a->block && a->block == b->block) return true;
    if (a->meaning == b->meaning) return a->meaning == MEANS_FUNCTION || a->meaning == MEANS_BLOCK;
    /* GLSL 1.10 keeps the names of functions apart from those of variables. */
    return printer->dialect->version == 110 && MAX(a->meaning, b->meaning) == MEANS_FUNCTION;
}

static void claim_name(Printer *printer, PointerMap *claims, const char *name, Claim claim)
{
    Context *context = printer->module->context;
    refuse_keyword(printer, name, claim.span);
    const Name *key = name_intern_string(&context->names, name);
    const Claim *other = pointer_map_get(claims, key);
    if (other && !can_share_name(printer, other, &claim)) {
        diag_error(&context->diag, claim.span,
                   "the stage cannot be printed as one shader: '%s' means something else in "
                   "another of its units",
                   name);
        diag_note(&context->diag, other->span, "that is declared here");
    }
    pointer_map_put(printer->arena, claims, key, arena_copy(printer->arena, &claim, sizeof claim));
}

static void claim_record(Printer *printer, PointerMap *claims, const RecordUse *use)
{
    const Record *record = use->type->record;
    if (use->spelling && strncmp(use->spelling, "gl_", strlen("gl_")) == 0) return;
    bool is_block = use->type->kind == TYPE_BLOCK;
    if (use->spelling)
        claim_name(
            printer, claims, use->spelling,
            (Claim){is_block ? MEANS_BLOCK : MEANS_TYPE, is_block ? record : NULL, record->span});
    for (uint32_t i = 0; i < record->member_count; i++)
        refuse_keyword(printer, glsl_member_name(printer, record, i), record->members[i].span);
}

static void claim_variable(Printer *printer, PointerMap *claims, const Variable *variable)
{
    const Type *type = type_innermost(variable->type);
    const Record *block = type->kind == TYPE_BLOCK ? type->record : NULL;
    if (variable->name)
        claim_name(printer, claims, public_name(printer, variable->name),
                   (Claim){MEANS_VARIABLE, block, variable->span});
    for (uint32_t i = 0; block && !variable->name && i < block->member_count; i++)
        claim_name(printer, claims, glsl_member_name(printer, block, i),
                   (Claim){MEANS_VARIABLE, block, block->members[i].span});
}

void glsl_refuse_clashes(Printer *printer)
{
    const Module *module = printer->module;
    PointerMap claims = {0};
    ARRAY_FOR(i, &printer->records)
        claim_record(printer, &claims, printer->records.items[i]);
    ARRAY_FOR(i, &module->interface->globals)
        if (glsl_is_kept(printer, module->interface->globals.items[i]))
            claim_variable(printer, &claims, module->interface->globals.items[i]);
    ARRAY_FOR(i, &module->funcs)
        claim_name(printer, &claims, printer->func_names[i],
                   (Claim){MEANS_FUNCTION, NULL, module->funcs.items[i]->signature->span});
}
