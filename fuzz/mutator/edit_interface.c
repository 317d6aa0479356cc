/* edit_interface.c - edits to what a shader shares with others, which reach the linker and the
 * translation of interfaces: qualifiers, built-ins, and whole stages. */
#include "mutator/edit.h"

static const char STORAGES[] = "in out varying attribute uniform buffer ";

/* A `#` stands for a small number. */
static const char QUALIFIERS[] =
    "layout(location=#) layout(location=#) layout(location=#,component=#) layout(binding=#) "
    "layout(set=#,binding=#) layout(location=0,index=1) layout(xfb_offset=0,xfb_buffer=#) "
    "layout(std140) layout(std430) layout(row_major) layout(push_constant) layout(stream=#) flat "
    "smooth noperspective centroid sample patch invariant precise readonly coherent ";

static const char PRECISIONS[] = "lowp mediump highp ";

/* The stage may lack one, or have it with another type. */
static const char READ_BUILTINS[] =
    "gl_Color gl_SecondaryColor gl_TexCoord[#] gl_FogFragCoord gl_FragCoord gl_PointCoord "
    "gl_FrontFacing gl_Vertex gl_MultiTexCoord1 gl_VertexID gl_InstanceID gl_PrimitiveID "
    "gl_ClipDistance[#] gl_in[0].gl_Position gl_in[0].gl_PointSize gl_in[0].gl_ClipDistance[#] "
    "gl_LightSource[#].diffuse gl_DepthRange.far gl_SampleID gl_Layer ";
static const char WRITTEN_BUILTINS[] =
    "gl_Position.x gl_PointSize gl_ClipDistance[#] gl_CullDistance[#] gl_ClipVertex.x "
    "gl_FrontColor.x gl_BackColor.x gl_TexCoord[#].x gl_FogFragCoord gl_FragColor.x "
    "gl_FragData[#].x gl_FragDepth gl_out[gl_InvocationID].gl_Position.x ";

static void add_word(Edit *edit, const char *list)
{
    Slice word = list_pick(edit->random, list);
    for (size_t i = 0; i < word.length; i++)
        buffer_add(&edit->text,
                   word.bytes[i] == '#' ? &"0123"[random_below(edit->random, 4)] : &word.bytes[i],
                   1);
    buffer_add_string(&edit->text, " ");
}

/* The place of a token from the list; 0 if there is none. */
static size_t pick_place(Random *random, const Tokens *tokens, const char *list)
{
    size_t picked = 0;
    for (size_t i = 1, seen = 0; i < tokens->count; i++)
        if (list_has(list, tokens->items[i].text) && !random_below(random, ++seen)) picked = i;
    return picked;
}

static bool add_qualifier(Edit *edit)
{
    size_t storage = pick_place(edit->random, &edit->tokens, STORAGES);
    if (!storage) return false;
    bool is_precision = !random_below(edit->random, 6);
    edit->first = edit->end = storage + is_precision;
    add_word(edit, is_precision ? PRECISIONS : QUALIFIERS);
    return true;
}

static bool use_builtin(Edit *edit)
{
    size_t place = pick_place(edit->random, &edit->tokens, "main ");
    while (place && place < edit->tokens.count && !slice_is(edit->tokens.items[place].text, "{"))
        place++;
    if (!place || place == edit->tokens.count) return false;
    edit->first = edit->end = place + 1;
    add_word(edit, WRITTEN_BUILTINS);
    buffer_add_string(&edit->text, "= float(");
    add_word(edit, random_below(edit->random, 2) ? READ_BUILTINS : "0.5 ");
    buffer_add_string(&edit->text, ");\n");
    return true;
}

/* The end of the statement that holds a place, braces and all. */
static size_t end_of_declaration(const Tokens *tokens, size_t place)
{
    for (size_t depth = 0; place < tokens->count; place++) {
        Slice text = tokens->items[place].text;
        if (slice_is(text, "{")) depth++;
        if (slice_is(text, "}") && depth) depth--;
        if (slice_is(text, ";") && !depth) return place + 1;
    }
    return place;
}

static size_t start_of_line(const Tokens *tokens, size_t place)
{
    while (!tokens->items[place].starts_line)
        place--;
    return place;
}

/* From the donor, or from another of the text's own shaders. */
static bool borrow_declaration(Edit *edit)
{
    const Tokens *lender = random_below(edit->random, 2) ? &edit->donor : &edit->tokens;
    size_t storage = pick_place(edit->random, lender, STORAGES);
    size_t main = pick_place(edit->random, &edit->tokens, "main ");
    if (!storage || !main) return false;
    edit->first = edit->end = main - 1;
    edit_add(edit, tokens_between(lender, start_of_line(lender, storage),
                                  end_of_declaration(lender, storage)));
    return true;
}

/* It becomes another stage, or one more unit of a stage if its `main` is renamed. */
static bool borrow_shader(Edit *edit)
{
    const Tokens *lender = random_below(edit->random, 2) ? &edit->donor : &edit->tokens;
    size_t heading = pick_place(edit->random, lender, "shader ");
    if (!heading) return false;
    bool is_unit = random_below(edit->random, 2);
    edit->first = edit->end = edit->tokens.count;
    buffer_add_string(&edit->text, "\n");
    for (size_t i = start_of_line(lender, heading); i < lender->count; i++) {
        const Token *token = &lender->items[i];
        if (i > heading && token->starts_line && slice_is(token->text, "[")) break;
        if (is_unit && slice_is(token->text, "main")) buffer_add_string(&edit->text, "other_");
        edit_add(edit, tokens_between(lender, i, i + 1));
    }
    return true;
}

bool edit_interface(Edit *edit)
{
    static bool (*const EDITS[])(Edit *) = {
        add_qualifier, add_qualifier, use_builtin, borrow_declaration, borrow_shader,
    };
    return EDITS[random_below(edit->random, LENGTH_OF(EDITS))](edit);
}
