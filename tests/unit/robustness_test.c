/* robustness_test.c - mangled input goes through every step on a
 * small stack and in bounded memory.  It is compiled or refused; what is printed compiles again. */
#include "base/text.h"
#include "shale/shale.h"
#include "support/unit.h"

#include <pthread.h>

/* The promise is for an optimized build: frames are far larger in any other. */
#ifdef NDEBUG
enum { STACK_SIZE = 256 * 1024 };
#else
enum { STACK_SIZE = 2048 * 1024 };
#endif

enum { MEMORY_LIMIT = 1 << 30, MUTANTS = 3000 };

typedef struct Trial {
    const char *text;
    size_t length;
    ShaleStatus status;
    ShaleStatus status_of_output;
} Trial;

static void *run_all_steps(void *data)
{
    Trial *trial = data;
    ShaleProgramOptions options = {.size = sizeof options, .memory_limit = MEMORY_LIMIT};
    ShaleProgram *program = shale_program_new(&options);
    ShaleText output;
    compile_fragment(program, trial->text, trial->length);
    shale_link(program, NULL);
    shale_optimize(program, NULL);
    trial->status = shale_emit(program, SHALE_STAGE_FRAGMENT, NULL, &output);
    if (trial->status == SHALE_OK) {
        ShaleProgram *again = shale_program_new(&options);
        trial->status_of_output = compile_fragment(again, output.bytes, output.length);
        shale_program_free(again);
    }
    shale_render_diagnostics(program, NULL, &output);
    shale_program_free(program);
    return NULL;
}

/* Returns whether the text compiled. */
static bool try_text(Text *text)
{
    Trial trial = {text_string(text), text->length, SHALE_OK, SHALE_OK};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, &attributes, run_all_steps, &trial), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);

    if (trial.status > SHALE_ERROR_SHADER || trial.status_of_output != SHALE_OK)
        fail_msg("status %d, and %d for the output, from:\n%.3000s", trial.status,
                 trial.status_of_output, trial.text);
    return trial.status == SHALE_OK;
}

/* Spaces part the words that a mutation may drop, repeat or replace. */
static const char SEED[] =
    "#version 450 \n #define TWICE(x) ((x)*2) \n struct S { vec3 p ; float w [ 2 ] ; } ; "
    "layout ( std140 ) uniform B { mat4 m ; S s [ 3 ] ; } ; uniform sampler2D t ; uniform int n ; "
    "flat in uint k ; in vec2 uv ; out vec4 o ; const float c [ ] = float [ ] ( 1.0 , 2.5 ) ; "
    "float f ( inout S a , out int i ) { i = TWICE( n ) ; a . w [ n & 1 ] += c [ 1 ] ; "
    "if ( a . p . x > 0.0 && ++ i < 4 ) return a . w [ 0 ] ; return length ( a . p ) ; } "
    "void main ( ) { S a = s [ n ] ; int j ; o = m * texture ( t , uv ) ; "
    "for ( int i = 0 ; i < 3 ; i ++ ) { if ( i == n ) continue ; o [ i ] *= f ( a , j ) ; } "
    "switch ( k >> 1 ) { case 0u : o . xy = uv ; case 1u : o = - o ; break ; default : discard ; } "
    "do { o /= 2.0 ; } while ( j -- > 0 ? o . x > 1.0 : false ) ; } ";

static void add_word(Text *text, const char *word)
{
    text_add_bytes(text, word, strcspn(word, " ") + 1);
}

static void mangled_input_compiles_or_is_refused(void **state)
{
    Arena *arena = &((Context *)*state)->arena;
    ARRAY(const char *) words = {0};
    for (const char *word = SEED; *word; word = strchr(word, ' ') + 1)
        ARRAY_PUSH(arena, &words, word);

    Text text = text_open(arena);
    text_add(&text, SEED);
    assert_true(try_text(&text));

    uint64_t random = 1;
    unsigned compiled = 0;
    for (unsigned mutant = 0; mutant < MUTANTS; mutant++) {
        text.length = 0;
        uint32_t place = random_below(&random, words.count);
        ARRAY_FOR(i, &words) {
            uint32_t change = i == place ? random_below(&random, 4) : UINT32_MAX;
            if (change == 0) text_add_char(&text, (char)random_below(&random, 256));
            if (change == 1 || change == 2)
                add_word(&text, words.items[random_below(&random, words.count)]);
            if (change != 2 && change != 3) add_word(&text, words.items[i]);
        }
        compiled += try_text(&text);
    }
    assert_in_range(compiled, MUTANTS / 100, MUTANTS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(mangled_input_compiles_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
