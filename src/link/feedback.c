/* feedback.c - where transform feedback writes the outputs that have an `xfb_offset`, and the
 * strides of its buffers (GLSL 4.60 section 4.4.2.1). */
#include "link/match.h"
#include "link/occupancy.h"

typedef struct Buffer {
    Occupancy words;
    int32_t given_stride; /* -1 if none */
    Span stride_span;
    uint32_t end; /* of the last capture */
    Span end_span;
    bool holds_64_bits;
} Buffer;

typedef struct Feedback {
    Linker *linker;
    ARRAY(Buffer) buffers;
    uint32_t most_bytes;
} Feedback;

static uint64_t align_for(const Type *type, uint64_t offset)
{
    return type->traits & HOLDS_64_BITS ? (offset + 7) & ~UINT64_C(7) : offset;
}

uint64_t feedback_size(const Type *type)
{
    if (!(type->traits & HOLDS_64_BITS)) return (uint64_t)type->components * 4;
    if (type_is_basic(type)) return (uint64_t)type->components * 8;
    if (type->kind == TYPE_ARRAY) return type->length * feedback_size(type->element);
    uint64_t size = 0;
    for (uint32_t i = 0; i < type->record->member_count; i++) {
        const Type *member = type->record->members[i].type;
        size = align_for(member, size) + feedback_size(member);
    }
    return align_for(type, size);
}

/* NULL, after an error, if there is no such buffer. */
static Buffer *buffer_at(Feedback *f, uint32_t index, Span span)
{
    uint32_t most = linker_limit(f->linker, LIMIT_MAX_TRANSFORM_FEEDBACK_BUFFERS);
    if (index >= most) {
        diag_error(f->linker->diag, span,
                   "there is no transform feedback buffer %u: the limit is %u (%s)", index, most,
                   limit_name(LIMIT_MAX_TRANSFORM_FEEDBACK_BUFFERS));
        return NULL;
    }
    while (f->buffers.count <= index)
        ARRAY_PUSH(&f->linker->scratch, &f->buffers, (Buffer){.given_stride = -1});
    return &f->buffers.items[index];
}

static void give_stride(Feedback *f, const Layout *layout, uint32_t index, Span span)
{
    Buffer *buffer = layout_has(layout, LAYOUT_XFB_STRIDE) ? buffer_at(f, index, span) : NULL;
    if (!buffer) return;
    int32_t stride = layout->value[LAYOUT_XFB_STRIDE];
    if (buffer->given_stride >= 0 && buffer->given_stride != stride)
        diag_error(f->linker->diag, span,
                   "transform feedback buffer %u is given two strides, %d and %d", index,
                   buffer->given_stride, stride);
    buffer->given_stride = stride;
    buffer->stride_span = span;
}

static void capture(Feedback *f, Capture capture, const Type *type, Occupant who)
{
    Linker *linker = f->linker;
    Buffer *buffer = buffer_at(f, capture.buffer, who.span);
    if (!buffer) return;
    uint64_t end = capture.offset + feedback_size(type);
    if (end > f->most_bytes) {
        diag_error(linker->diag, who.span, "capturing '%s' goes past the limit of %u bytes (%s)",
                   who.name->text, f->most_bytes,
                   limit_name(LIMIT_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS));
        return;
    }
    const Occupant *other = occupancy_claim(
        &linker->scratch, &buffer->words, arena_copy(&linker->scratch, &who, sizeof who),
        capture.offset / 4, (uint32_t)(end - capture.offset) / 4, WHOLE_SLOT);
    if (other) {
        diag_error(linker->diag, who.span, "'%s' overlaps '%s' in transform feedback buffer %u",
                   who.name->text, other->name->text, capture.buffer);
        diag_note(linker->diag, other->span, "'%s' is declared here", other->name->text);
    }
    buffer->holds_64_bits |= (type->traits & HOLDS_64_BITS) != 0;
    if (end > buffer->end) {
        buffer->end = (uint32_t)end;
        buffer->end_span = who.span;
    }
    ARRAY_PUSH(&linker->context->arena, &linker->program->captures, capture);
}

/* With an offset on the block every member is captured; without, only those with their own. */
typedef struct BlockCursor {
    uint32_t buffer;
    uint64_t offset;
    bool takes_all;
} BlockCursor;

/* Each element of an array of blocks goes to the next buffer. */
static BlockCursor block_cursor(const Layout *layout, uint32_t element)
{
    return (BlockCursor){(uint32_t)layout_get(layout, LAYOUT_XFB_BUFFER, 0) + element,
                         (uint32_t)layout_get(layout, LAYOUT_XFB_OFFSET, 0),
                         layout_has(layout, LAYOUT_XFB_OFFSET)};
}

static void capture_in_block(Feedback *f, BlockCursor *cursor, Capture what)
{
    const Variable *variable = what.variable;
    Member member = what.member ? *what.member
                                : (Member){.name = variable->name,
                                           .type = variable->type,
                                           .qualifiers = variable->qualifiers,
                                           .span = variable->span};
    const Layout *own = member.qualifiers.layout;
    what.buffer = what.member
                      ? cursor->buffer
                      : (uint32_t)layout_get(own, LAYOUT_XFB_BUFFER, (int32_t)cursor->buffer);
    give_stride(f, own, what.buffer, member.span);
    if (layout_has(own, LAYOUT_XFB_OFFSET))
        cursor->offset = (uint32_t)own->value[LAYOUT_XFB_OFFSET];
    else if (cursor->takes_all)
        cursor->offset = align_for(member.type, cursor->offset);
    else
        return;
    what.offset = (uint32_t)MIN(cursor->offset, INT32_MAX);
    capture(f, what, member.type, (Occupant){.name = member.name, .span = member.span});
    cursor->offset += feedback_size(member.type);
}

static bool has_captured_member(const Variable *variable)
{
    const Record *block = variable_block(variable);
    bool found = layout_has(variable->qualifiers.layout, LAYOUT_XFB_OFFSET);
    for (uint32_t i = 0; i < block->member_count; i++)
        found |= layout_has(block->members[i].qualifiers.layout, LAYOUT_XFB_OFFSET);
    return found;
}

/* A variable on its own is like the one member of a block that says nothing. */
static void capture_output(Feedback *f, const Variable *variable)
{
    const Record *block = variable_block(variable);
    if (!block) {
        capture_in_block(f, &(BlockCursor){0}, (Capture){.variable = variable});
        return;
    }
    uint32_t errors = f->linker->diag->error_count;
    uint32_t count = has_captured_member(variable) ? type_instance_count(variable->type) : 1;
    for (uint32_t element = 0; element < count && f->linker->diag->error_count == errors;
         element++) {
        BlockCursor cursor = block_cursor(variable->qualifiers.layout, element);
        give_stride(f, variable->qualifiers.layout, cursor.buffer, variable->span);
        for (uint32_t i = 0; i < block->member_count; i++)
            capture_in_block(f, &cursor,
                             (Capture){.variable = variable, .member = &block->members[i]});
    }
}

/* The members of an unnamed gl_PerVertex are variables, and the block's layout is the stage's. */
static void capture_per_vertex(Feedback *f, const Unit *unit)
{
    const Layout *layout = unit->interface.per_vertex_layout;
    BlockCursor cursor = block_cursor(layout, 0);
    give_stride(f, layout, cursor.buffer, unit_span(unit));
    ARRAY_FOR(i, &unit->interface.globals) {
        const Variable *variable = unit->interface.globals.items[i];
        if (variable->in_redeclared_block && variable->qualifiers.storage == STORAGE_OUTPUT)
            capture_in_block(f, &cursor, (Capture){.variable = variable});
    }
}

static uint32_t settle_stride(Feedback *f, const Buffer *buffer, uint32_t index)
{
    Diagnostics *diag = f->linker->diag;
    uint32_t alignment = buffer->holds_64_bits ? 8 : 4;
    if (buffer->given_stride < 0) return (buffer->end + alignment - 1) / alignment * alignment;
    uint32_t stride = (uint32_t)buffer->given_stride;
    if (stride < buffer->end)
        diag_error(diag, buffer->end_span,
                   "this ends at byte %u, past the stride of %u of transform feedback buffer %u",
                   buffer->end, stride, index);
    else if (stride % alignment)
        diag_error(diag, buffer->stride_span,
                   "the stride of transform feedback buffer %u must be a multiple of %u", index,
                   alignment);
    else if (stride > f->most_bytes)
        diag_error(diag, buffer->stride_span,
                   "the stride of transform feedback buffer %u is over %u bytes (%s)", index,
                   f->most_bytes, limit_name(LIMIT_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS));
    return stride;
}

void feedback_lay_out(Linker *linker, const Unit *unit)
{
    const Interface *interface = &unit->interface;
    uint64_t components = linker_limit(linker, LIMIT_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS);
    Feedback f = {.linker = linker, .most_bytes = (uint32_t)MIN(4 * components, INT32_MAX)};
    ARRAY_FOR(i, &interface->xfb_strides) {
        const Layout *layout = interface->xfb_strides.items[i];
        give_stride(&f, layout, (uint32_t)layout_get(layout, LAYOUT_XFB_BUFFER, 0),
                    unit_span(unit));
    }
    ARRAY_FOR(i, &interface->globals) {
        const Variable *variable = interface->globals.items[i];
        if (variable->qualifiers.storage == STORAGE_OUTPUT && !variable->in_redeclared_block)
            capture_output(&f, variable);
    }
    capture_per_vertex(&f, unit);
    ARRAY_FOR(i, &f.buffers) {
        uint32_t stride = settle_stride(&f, &f.buffers.items[i], i);
        ARRAY_PUSH(&linker->context->arena, &linker->program->feedback_strides, stride);
    }
}
