/* probe.c - builds probes. */
#include "ir/probe.h"

ProbeDraft probe_draft(Builder *b, Ref condition)
{
    ProbeDraft draft = {.b = b, .text = text_open(&b->scratch)};
    probe_add_value(&draft, condition ? condition : build_number(b, type_scalar(SCALAR_BOOL), 1));
    return draft;
}

void probe_add_value(ProbeDraft *draft, Ref value)
{
    ARRAY_PUSH(&draft->b->scratch, &draft->operands, value);
}

void probe_add_hole(ProbeDraft *draft, Ref value)
{
    text_add(&draft->text, PROBE_HOLE);
    probe_add_value(draft, value);
}

/* Recursion is bounded by LIMIT_MAX_TYPE_DEPTH. */
bool probe_add_place(ProbeDraft *draft, Ref place)
{
    const Inst *inst = builder_inst(draft->b, place);
    if (inst->op == OP_VARIABLE) {
        if (inst->variable->name) text_add(&draft->text, inst->variable->name->text);
        return inst->variable->name;
    }
    bool is_named = probe_add_place(draft, inst->arg[0]);
    if (inst->op == OP_MEMBER) {
        const Record *record = builder_type(draft->b, inst->arg[0])->record;
        text_format(&draft->text, "%s%s", is_named ? "." : "",
                    record->members[inst->index].name->text);
    } else {
        text_add_char(&draft->text, '[');
        probe_add_hole(draft, inst->arg[1]);
        text_add_char(&draft->text, ']');
    }
    return true;
}

void probe_build(ProbeDraft *draft, Probe probe)
{
    Arena *arena = &draft->b->module->context->arena;
    if (draft->text.length) probe.text = arena_string(arena, draft->text.bytes, draft->text.length);
    build_inst(draft->b, &(Inst){.op = OP_PROBE,
                                 .type = type_void(),
                                 .arg = draft->operands.items,
                                 .arg_count = draft->operands.count,
                                 .probe = arena_copy(arena, &probe, sizeof probe)});
}
