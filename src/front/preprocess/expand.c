/* expand.c - replaces macros, by the rules of C++ (GLSL 4.60 section 3.3).
 *
 * A use of a macro pushes a frame of tokens, which are then read as any others; the macro is
 * switched off until its frame is gone.  A plain object-like macro is read straight from its
 * definition.  Only the expansion of an argument recurses. */
#include "front/preprocess/state.h"

enum { COST_OF_A_USE = 8 }; /* in tokens, for the Expansion that is kept of it */

TokenList *token_list_borrow(Preprocessor *pp)
{
    TokenList *list = pp->idle_lists;
    if (!list) return ARENA_NEW(&pp->arena, TokenList);
    pp->idle_lists = list->next_idle;
    list->tokens.count = 0;
    return list;
}

void token_list_return(Preprocessor *pp, TokenList *list)
{
    list->next_idle = pp->idle_lists;
    pp->idle_lists = list;
}

Token token_from_number(Preprocessor *pp, uint32_t value, Span span)
{
    enum { MOST_DIGITS = 10 };
    char *end = ARENA_NEW_N(&pp->arena, char, MOST_DIGITS + 1) + MOST_DIGITS;
    char *text = end;
    do {
        *--text = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    return (Token){
        .kind = TOKEN_NUMBER, .length = (uint32_t)(end - text), .span = span, .text = text};
}

/* A few lines of macros can stand for more tokens than there is time to read. */
static void spend(Preprocessor *pp, uint64_t tokens, Span use)
{
    if (UNLIKELY(tokens > pp->allowance))
        diag_fatal(pp->diag, source_file_span(&pp->context->sources, use),
                   "macros expand to more than %d tokens (MaxMacroTokens)",
                   pp->limits->value[LIMIT_MAX_MACRO_TOKENS]);
    pp->allowance -= tokens;
}

/* Tokens that wait in a list take memory as well as time, so fewer are allowed. */
static void reserve(Preprocessor *pp, TokenList *list, uint32_t extra, Span use)
{
    int32_t most = pp->limits->value[LIMIT_MAX_MACRO_USE_TOKENS];
    if (UNLIKELY(list->tokens.count + extra > (uint32_t)most))
        diag_fatal(pp->diag, source_file_span(&pp->context->sources, use),
                   "one use of a macro has more than %d tokens (MaxMacroUseTokens)", most);
    ARRAY_RESERVE(&pp->arena, &list->tokens, extra);
}

/* The frame that has the next token, or that ends an argument; NULL if the lexer is next. */
static Frame *current_frame(Preprocessor *pp)
{
    for (; pp->frames.count; pp->frames.count--) {
        Frame *frame = &ARRAY_LAST(&pp->frames);
        if (frame->at != frame->end || !frame->macro) return frame;
        frame->macro->is_active = false;
        if (frame->list) token_list_return(pp, frame->list);
    }
    return NULL;
}

static inline void copy_shifted(Token *copy, const Token *token, uint32_t shift)
{
    *copy = *token;
    copy->span = (Span){token->span.begin + shift, token->span.end + shift};
}

static inline bool take(Preprocessor *pp, Frame *frame, Token *token)
{
    copy_shifted(token, frame->at++, frame->shift);
    if (token->kind != TOKEN_IDENTIFIER) return token_is_plain(token->kind);
    const Macro *macro = macro_defined(pp, token->name);
    if (UNLIKELY(macro && macro->is_active)) token->is_painted = true;
    return !macro && !may_name_extension(token->name);
}

NO_INLINE static bool next_after_frame(Preprocessor *pp, Token *token)
{
    Frame *frame = current_frame(pp);
    if (!frame) return lexer_next(&pp->lexer, token);
    if (frame->at != frame->end) return take(pp, frame, token);
    *token = (Token){.kind = TOKEN_END};
    return false;
}

bool expand_next_from_frames(Preprocessor *pp, Token *token)
{
    Frame *frame = &ARRAY_LAST(&pp->frames);
    return LIKELY(frame->at != frame->end) ? take(pp, frame, token) : next_after_frame(pp, token);
}

static bool accept_left_paren(Preprocessor *pp)
{
    Frame *frame = current_frame(pp);
    if (frame) {
        bool found = frame->at != frame->end && frame->at->kind == TOKEN_LEFT_PAREN;
        frame->at += found;
        return found;
    }
    Lexer ahead = pp->lexer;
    Token token;
    lexer_next(&ahead, &token);
    if (token.kind == TOKEN_LEFT_PAREN) pp->lexer = ahead;
    return token.kind == TOKEN_LEFT_PAREN;
}

/* One use of a macro.  Each list of arguments starts with a header for each argument, whose span
 * holds the indices of that argument's tokens in the list. */
typedef struct Use {
    Macro *macro;
    Span span;
    uint32_t shift; /* from a position in the body to its mirror */
    TokenList *written;
    TokenList *expanded; /* NULL if no argument names a macro; a header is zero until wanted */
} Use;

static TokenList *borrow_argument_list(Preprocessor *pp, const Macro *macro)
{
    TokenList *list = token_list_borrow(pp);
    ARRAY_RESERVE(&pp->arena, &list->tokens, macro->parameter_count);
    for (uint32_t i = 0; i < macro->parameter_count; i++)
        list->tokens.items[i].span = (Span){0};
    list->tokens.count = macro->parameter_count;
    return list;
}

static bool check_argument_count(Preprocessor *pp, const Use *use, uint32_t count)
{
    const Macro *macro = use->macro;
    bool is_empty_list = count == 1 && use->written->tokens.count == macro->parameter_count;
    if (count == macro->parameter_count || (is_empty_list && !macro->parameter_count)) return true;
    diag_error(pp->diag, use->span, "macro '%s' takes %u argument%s, but is given %u",
               macro->name->text, macro->parameter_count, macro->parameter_count == 1 ? "" : "s",
               is_empty_list ? 0 : count);
    diag_note(pp->diag, macro->span, "it is defined here");
    return false;
}

/* After the `(`.  Returns false if the use is wrong. */
static bool read_arguments(Preprocessor *pp, Use *use)
{
    TokenList *list = use->written;
    uint32_t count = 0;
    uint32_t first = list->tokens.count;
    for (uint32_t depth = 0;;) {
        /* It is read into its place: copying what was just written stalls the processor. */
        ARRAY_RESERVE(&pp->arena, &list->tokens, 1);
        Token *token = &list->tokens.items[list->tokens.count];
        bool is_plain = expand_next_raw(pp, token);
        if (token->kind == TOKEN_END || token->kind == TOKEN_NEWLINE) {
            diag_error(pp->diag, use->span, "the arguments of macro '%s' have no closing ')'",
                       use->macro->name->text);
            return false;
        }
        if (token->kind == TOKEN_DIRECTIVE) {
            if (!use->expanded) use->expanded = borrow_argument_list(pp, use->macro);
            directive_run(pp);
        } else if (depth || (token->kind != TOKEN_COMMA && token->kind != TOKEN_RIGHT_PAREN)) {
            depth += (token->kind == TOKEN_LEFT_PAREN) - (token->kind == TOKEN_RIGHT_PAREN);
            spend(pp, 1, use->span);
            list->tokens.count++;
            if (!is_plain && !use->expanded && token->kind == TOKEN_IDENTIFIER &&
                macro_find(pp, token->name))
                use->expanded = borrow_argument_list(pp, use->macro);
        } else {
            if (count < use->macro->parameter_count)
                list->tokens.items[count].span = (Span){first, list->tokens.count};
            first = list->tokens.count;
            count++;
            if (token->kind == TOKEN_COMMA) continue;
            use->span.end = token->span.end;
            return check_argument_count(pp, use, count);
        }
    }
}

static void expand_argument(Preprocessor *pp, Use *use, uint32_t parameter)
{
    preprocessor_nest(pp, use->span, "macro arguments");
    const Token *written = use->written->tokens.items;
    Span range = written[parameter].span;
    ARRAY_PUSH(&pp->arena, &pp->frames,
               (Frame){.at = written + range.begin, .end = written + range.end});

    TokenList *list = use->expanded;
    uint32_t first = list->tokens.count;
    Token token;
    for (expand_next(pp, &token); token.kind != TOKEN_END; expand_next(pp, &token)) {
        reserve(pp, list, 1, use->span);
        list->tokens.items[list->tokens.count++] = token;
    }
    list->tokens.items[parameter].span = (Span){first, list->tokens.count};
    pp->frames.count--;
    pp->nesting--;
}

static void append_argument(Preprocessor *pp, Use *use, const Token *parameter, bool as_written,
                            TokenList *out)
{
    const TokenList *list = as_written || !use->expanded ? use->written : use->expanded;
    if (!list->tokens.items[parameter->parameter].span.begin)
        expand_argument(pp, use, parameter->parameter);
    Span range = list->tokens.items[parameter->parameter].span;
    uint32_t count = range.end - range.begin;
    if (!count) return;
    spend(pp, count, use->span);
    reserve(pp, out, count, use->span);
    Token *copy = out->tokens.items + out->tokens.count;
    memcpy(copy, list->tokens.items + range.begin, count * sizeof *copy);
    copy->follows_space = parameter->follows_space;
    out->tokens.count += count;
}

/* Joins the token at `index` to the one before it. */
static void paste(Preprocessor *pp, TokenList *out, uint32_t index, Span span)
{
    Token *left = &out->tokens.items[index - 1];
    Text text = text_open(&pp->arena);
    token_print(&text, left);
    token_print(&text, left + 1);
    size_t length = text.length;
    spend(pp, length, span);
    text_add_repeated(&text, '\0', SOURCE_PADDING);

    Lexer lexer = {.at = text.bytes,
                   .text = text.bytes,
                   .end = text.bytes + length,
                   .names = &pp->context->names,
                   .recent = pp->recent_names,
                   .in_directive = true};
    Token joined;
    lexer_next(&lexer, &joined);
    if (joined.length != length) {
        diag_error(pp->diag, span, "the two sides of '##' do not form one token");
        return;
    }
    joined.span = span;
    joined.follows_space = left->follows_space;
    *left = joined;
    out->tokens.count--;
    memmove(left + 1, left + 2, (out->tokens.count - index) * sizeof *left);
}

static inline void append(Preprocessor *pp, Use *use, const Token *token, bool as_written,
                          TokenList *out)
{
    if (token->kind == TOKEN_PARAMETER) {
        append_argument(pp, use, token, as_written, out);
        return;
    }
    ARRAY_RESERVE(&pp->arena, &out->tokens, 1);
    copy_shifted(&out->tokens.items[out->tokens.count++], token, use->shift);
}

/* Appends `a ## b ## c`, any part of which may be empty, and returns its last token. */
static const Token *append_pasted(Preprocessor *pp, Use *use, const Token *token, const Token *end,
                                  TokenList *out)
{
    uint32_t first = out->tokens.count;
    append(pp, use, token, true, out);
    while (token + 1 != end && token[1].kind == TOKEN_HASH_HASH) {
        token += 2;
        uint32_t right = out->tokens.count;
        append(pp, use, token, true, out);
        Span sign = {token[-1].span.begin + use->shift, token[-1].span.end + use->shift};
        if (first < right && right < out->tokens.count) paste(pp, out, right, sign);
    }
    return token;
}

/* The body with its parameters replaced and its `##` operators applied. */
static TokenList *substitute(Preprocessor *pp, Use *use)
{
    TokenList *out = token_list_borrow(pp);
    const Token *end = use->macro->body + use->macro->body_length;
    bool pastes = use->macro->pastes;
    for (const Token *token = use->macro->body; token != end; token++) {
        if (UNLIKELY(pastes) && token + 1 != end && token[1].kind == TOKEN_HASH_HASH)
            token = append_pasted(pp, use, token, end, out);
        else
            append(pp, use, token, false, out);
    }
    return out;
}

static void push_expansion(Preprocessor *pp, Use *use)
{
    Macro *macro = use->macro;
    spend(pp, (uint64_t)macro->body_length + macro->parameter_count + COST_OF_A_USE, use->span);
    if (!macro->body_length) return;

    Span body = span_join(macro->body[0].span, macro->body[macro->body_length - 1].span);
    SourcePos begin =
        source_add_expansion(&pp->context->sources, macro->name->text, body, use->span);
    if (!begin) diag_fatal(pp->diag, use->span, "macros expand to too much text");

    use->shift = begin - body.begin;
    Frame frame = {macro->body, macro->body + macro->body_length, macro, NULL, use->shift};
    if (macro->parameter_count || macro->pastes) {
        TokenList *list = substitute(pp, use);
        if (!list->tokens.count) {
            token_list_return(pp, list);
            return;
        }
        frame =
            (Frame){list->tokens.items, list->tokens.items + list->tokens.count, macro, list, 0};
    }
    macro->is_active = true;
    ARRAY_PUSH(&pp->arena, &pp->frames, frame);
}

static void call(Preprocessor *pp, Use *use)
{
    use->written = borrow_argument_list(pp, use->macro);
    if (read_arguments(pp, use)) push_expansion(pp, use);
    if (use->expanded) token_list_return(pp, use->expanded);
    token_list_return(pp, use->written);
}

/* A predefined macro is one number, which stands where its name does. */
static Token predefined_value(Preprocessor *pp, const Macro *macro, Span span)
{
    if (macro->kind == MACRO_OBJECT) {
        Token token = macro->body[0];
        token.span = span;
        return token;
    }
    Location location = source_locate_line(&pp->context->sources, span.begin);
    return token_from_number(pp, macro->kind == MACRO_LINE ? location.line : location.source_number,
                             span);
}

void expand_from(Preprocessor *pp, Token *token)
{
    bool follows_space = token->follows_space;
    while (token->kind == TOKEN_IDENTIFIER && !token->is_painted) {
        Use use = {.macro = macro_find(pp, token->name), .span = token->span};
        if (!use.macro) break;
        if (!use.macro->span.begin) {
            *token = predefined_value(pp, use.macro, token->span);
            break;
        }
        if (use.macro->kind == MACRO_OBJECT)
            push_expansion(pp, &use);
        else if (accept_left_paren(pp))
            call(pp, &use);
        else
            break;
        expand_next_raw(pp, token);
    }
    token->follows_space |= follows_space;
}

void expand_next(Preprocessor *pp, Token *token)
{
    expand_next_raw(pp, token);
    expand_from(pp, token);
}
