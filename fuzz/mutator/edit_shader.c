/* edit_shader.c - edits that follow a shader's grammar and types, so that most mutants get past the
 * checker and reach the optimizer and the back ends. */
#include "mutator/outline.h"

#include "targets/input.h"

/* A word may be replaced by any other of its list. */
static const char *const FAMILIES[] = {
    "+ - * / ",
    "% & | ^ << >> ",
    "< <= > >= == != ",
    "&& || ^^ ",
    "= += -= *= /= ",
    "++ -- ",
    "break continue return discard ",
    "true false ",
    "x y z w ",
    "xy yx xx zw ",
    "xyz zyx xxy yzw rgb ",
    "in out inout const ",
    "highp mediump lowp ",
    "flat smooth noperspective centroid sample invariant precise ",
    "std140 std430 shared packed row_major column_major ",
    "points lines triangles lines_adjacency triangles_adjacency quads isolines ",
    "abs sign floor ceil fract trunc round roundEven sqrt inversesqrt normalize ",
    "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 log log2 abs ",
    "abs sin radians degrees dFdx dFdy fwidth ",
    "min max mod pow step reflect ",
    "mix clamp smoothstep fma faceforward ",
    "dot distance ",
    "lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual ",
    "texture textureProj textureGather texture2D texture2DProj ",
    "atomicAdd atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange ",
    "vertex fragment compute geometry ",
};

/* Every use of a word may be replaced by another of its list. */
static const char *const TYPE_FAMILIES[] = {
    "float int uint double ",
    "vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 dvec2 dvec3 dvec4 ",
    "mat2 mat3 mat4 mat2x3 mat3x2 mat4x3 mat2x4 dmat2 dmat3 dmat4 ",
    "sampler2D sampler2DRect sampler1DArray isampler2D usampler2D samplerExternalOES ",
    "sampler3D samplerCube sampler2DArray sampler2DShadow samplerCubeArray samplerCubeShadow ",
    "uniform buffer in out varying shared ",
};

/* Names that mean something to a target language, or that a printer makes up. */
static const char AWKWARD_NAMES[] =
    "a b t t1 tmp _ _a a_ i main1 texture sample min abs kernel constant float2 half4 uint "
    "_mtl_i _mtl_o _mtl_u xlatMtlMain metal fragment vertex device this GL_x ";

static const char *const VERSIONS[] = {
    "100", "300 es", "310 es", "320 es",           "110", "120", "130", "150", "330",
    "400", "430",    "460",    "460 compatibility"};

/* These three are patterns for invent(). */
static const char *const NEW_STATEMENTS[] = {
    "$X\n",
    "$X\n",
    "$X\n",
    "$X\n",
    "@T $Z = $T;\n",
    "@T $Z = $T;\n",
    "if ($b) return;\n",
    "if ($b) discard;\n",
    "if ($b) break;\n",
    "if ($b) continue;\n",
    "if ($b) return $T;\n",
};

static const char *const WRAPPERS[] = {
    "if ($b) { $G }\n",
    "if ($b) { $G } else { $X }\n",
    "if ($b) { $X $G } else { $G }\n",
    "for (int $Z = 0; $Z < $K; ++$Z) { $G $L }\n",
    "for (int $Z = $K; $Z != 0; $Z--) { $L $G }\n",
    "do { $L $G } while (false);\n",
    "while (true) { $G if ($b) break; $X break; }\n",
    "switch ($i) { case 1: $X default: $G break; case 0: $X }\n",
    "$G $G",
};

/* Each comes with a statement that uses it.  $G is its name. */
static const struct {
    const char *declaration;
    const char *use;
} NEW_GLOBALS[] = {
    {"uniform @T $G;\n", "'T = $G;\n"},
    {"uniform @T $G[3];\n", "'T = $G[$b ? 2 : 0];\n"},
    {"in @T $G;\n", "'T = $G;\n"},
    {"out @T $G;\n", "$G = $T;\n"},
    {"@T $G = @T(1);\n", "$G = $T; 'T = $G;\n"},
    {"uniform $GBlock { @A $Ga[2]; @T $G; };\n", "'T = $G;\n"},
    {"buffer $GBlock { @T $G; @A $Ga[]; };\n", "$G = $T; 'T = $Ga.length() > 1 ? $G : $T;\n"},
    {"@T $G(@T a, int n) { if (n > 1) return a; a = $T; return a; }\n", "'T = $G($T, $i);\n"},
    {"void $G(inout @T a, out @T b) { b = a; if ($b) return; a = $T; }\n", "$G('T, 'T);\n"},
    {"@T $G(@T a) { for (int i = 0; i < $K; i++) { if (a == $T) return $T; a = $T; } return a; }\n",
     "'T = $G($G($T));\n"},
};

#define PICK(edit, array) ((array)[random_below((edit)->random, LENGTH_OF(array))])

/* NULL if the shader has none. */
static const Statement *pick_statement(Edit *edit, const Outline *outline)
{
    if (!outline->statement_count) return NULL;
    return &outline->statements[random_below(edit->random, outline->statement_count)];
}

static Slice text_of(const Tokens *tokens, const Statement *statement)
{
    return tokens_between(tokens, statement->first, statement->end);
}

/* ---- Statements ---- */

static bool insert_statement(Edit *edit, const Outline *outline, const Statement *statement)
{
    edit->first = edit->end = statement->first;
    const char *pattern = PICK(edit, NEW_STATEMENTS);
    return invent(edit, outline, pattern, invent_type(edit->random, outline), (Slice){0});
}

static bool wrap_statement(Edit *edit, const Outline *outline, const Statement *statement)
{
    edit->first = statement->first;
    edit->end = statement->end;
    return invent(edit, outline, PICK(edit, WRAPPERS), (ValueType){BASE_FLOAT, 1, false},
                  text_of(&edit->tokens, statement));
}

static bool drop_statement(Edit *edit, const Outline *outline, const Statement *statement)
{
    (void)outline;
    edit->first = statement->first;
    edit->end = statement->end;
    return statement->end > statement->first;
}

static bool copy_statement(Edit *edit, const Outline *outline, const Statement *statement)
{
    const Statement *copied = pick_statement(edit, outline);
    if (copied->function != statement->function || copied->first > statement->first) return false;
    edit->first = edit->end = statement->first;
    edit_add(edit, text_of(&edit->tokens, copied));
    return true;
}

static bool add_global(Edit *edit, const Outline *outline, const Statement *statement)
{
    size_t kind = random_below(edit->random, LENGTH_OF(NEW_GLOBALS));
    ValueType type = invent_type(edit->random, outline);
    char letters[] = {'g', (char)('a' + random_below(edit->random, 26)), 'g'};
    Slice name = {letters, sizeof letters};

    edit->first = statement->function;
    invent(edit, outline, NEW_GLOBALS[kind].declaration, type, name);
    edit_add(edit, tokens_between(&edit->tokens, statement->function, statement->first));
    edit->first = edit->end = statement->first;
    bool is_used = invent(edit, outline, NEW_GLOBALS[kind].use, type, name);
    edit->first = statement->function;
    if (!is_used) buffer_truncate(&edit->text, 0);
    return is_used;
}

/* ---- Expressions ---- */

static ValueType type_of_operand(const Outline *outline, const Token *token, size_t place)
{
    Slice text = token->text;
    if (token->kind == TOKEN_NUMBER) {
        char last = text.bytes[text.length - 1];
        Base base = memchr(text.bytes, '.', text.length) ? BASE_FLOAT
                    : last == 'u'                        ? BASE_UINT
                                                         : BASE_INT;
        return (ValueType){base, 1, false};
    }
    for (size_t i = outline->variable_count; i-- > 0;) {
        const Declared *variable = &outline->variables[i];
        if (variable->first < place && place < variable->end && !variable->is_array &&
            slices_are_equal(variable->name, text))
            return variable->type;
    }
    return (ValueType){0};
}

static bool replace_operand(Edit *edit, const Outline *outline, const Statement *statement)
{
    size_t place = statement->first + random_below(edit->random, statement->end - statement->first);
    if (place == statement->first) return false;
    const Token *token = &edit->tokens.items[place];
    ValueType type = type_of_operand(outline, token, place);
    if (!type.size || list_has(". ++ -- ; { } ) case ", token[-1].text) ||
        list_has("= += -= *= /= ++ -- ", token[1].text))
        return false;
    edit->first = place;
    edit->end = place + 1;
    const char *pattern = type.base == BASE_BOOL || random_below(edit->random, 2) ? "($T) "
                          : random_below(edit->random, 2)                         ? "($G * $T) "
                                                                                  : "($T + $G) ";
    return invent(edit, outline, pattern, type, token->text);
}

/* ---- Words ---- */

static const char *family_of(Edit *edit, const char *const *families, size_t count, Slice word)
{
    const char *picked = NULL;
    for (size_t i = 0, seen = 0; i < count; i++)
        if (list_has(families[i], word) && !random_below(edit->random, ++seen))
            picked = families[i];
    return picked;
}

/* The blanks and comments between a token and the next. */
static Slice gap_after(const Tokens *tokens, size_t place)
{
    Slice whole = tokens_between(tokens, place, place + 1);
    size_t length = tokens->items[place].text.length;
    return (Slice){whole.bytes + length, whole.length - length};
}

static bool swap_word(Edit *edit, size_t place)
{
    const Token *token = &edit->tokens.items[place];
    const char *family = family_of(edit, FAMILIES, LENGTH_OF(FAMILIES), token->text);
    if (token->kind == TOKEN_NUMBER && place && !slice_is(token[-1].text, "version"))
        family = memchr(token->text.bytes, '.', token->text.length)
                     ? "0.0 1.0 2.0 0.5 1e38 1e-40 16777216.0 "
                     : "0 1 2 3 4 5 8 31 32 33 100 4000 65536 2147483647 ";
    if (!family) return false;
    edit->first = place;
    edit->end = place + 1;
    edit_add(edit, list_pick(edit->random, family));
    edit_add(edit, gap_after(&edit->tokens, place));
    return true;
}

/* A type or a name, throughout the text. */
static bool swap_everywhere(Edit *edit, size_t place)
{
    const Token *tokens = edit->tokens.items;
    Slice old = tokens[place].text;
    const char *family = family_of(edit, TYPE_FAMILIES, LENGTH_OF(TYPE_FAMILIES), old);
    if (!family && place && tokens[place].kind == TOKEN_WORD &&
        type_named(tokens[place - 1].text).size)
        family = AWKWARD_NAMES;
    if (!family) return false;
    Slice word = list_pick(edit->random, family);
    edit->first = 0;
    edit->end = edit->tokens.count;
    for (size_t i = 0; i < edit->tokens.count; i++) {
        edit_add(edit, slices_are_equal(tokens[i].text, old) ? word : tokens[i].text);
        edit_add(edit, gap_after(&edit->tokens, i));
    }
    return true;
}

static bool change_version(Edit *edit, const Outline *outline)
{
    const Token *tokens = edit->tokens.items;
    edit->first = edit->end = outline->first;
    if (slice_is(tokens[edit->first].text, "#") &&
        slice_is(tokens[edit->first + 1].text, "version"))
        while (!tokens[++edit->end].starts_line)
            continue;
    buffer_format(&edit->text, "#version %s\n", PICK(edit, VERSIONS));
    return true;
}

/* To the lexer the other options are comments, so this one follows them. */
static bool toggle_option(Edit *edit)
{
    edit->first = edit->end = 0;
    buffer_add_string(&edit->text, INPUT_OPTION_PREFIX " ");
    size_t passes = 0;
    while (shale_name_at(SHALE_NAMES_PASSES, passes))
        passes++;
    if (random_below(edit->random, 4))
        edit_add(edit, list_pick(edit->random, INPUT_OPTIONS));
    else
        buffer_format(&edit->text, "no-%s",
                      shale_name_at(SHALE_NAMES_PASSES, random_below(edit->random, passes)));
    buffer_add_string(&edit->text, "\n");
    return true;
}

bool edit_shader(Edit *edit)
{
    static bool (*const STATEMENT_EDITS[])(Edit *, const Outline *, const Statement *) = {
        insert_statement, insert_statement, wrap_statement,  drop_statement,  drop_statement,
        copy_statement,   add_global,       replace_operand, replace_operand, replace_operand,
        replace_operand,  replace_operand,  replace_operand, replace_operand, replace_operand,
    };
    size_t place = random_below(edit->random, edit->tokens.count);
    size_t percent = random_below(edit->random, 100);
    if (percent < 3) return toggle_option(edit);
    if (percent < 9) return swap_everywhere(edit, place);
    if (percent < 37) return swap_word(edit, place);

    Outline outline = outline_open(&edit->tokens, place);
    const Statement *statement = pick_statement(edit, &outline);
    bool is_done = percent < 39
                       ? change_version(edit, &outline)
                       : statement && PICK(edit, STATEMENT_EDITS)(edit, &outline, statement);
    outline_close(&outline);
    return is_done;
}
