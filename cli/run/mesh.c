/* mesh.c - an OBJ corner names a position, a texture coordinate and a normal separately.  Each
 * distinct triple becomes one vertex, found again through a hash table. */
#include "run/mesh.h"

#include "host/words.h"
#include "shale/source.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum List { LIST_POSITIONS, LIST_TEXCOORDS, LIST_NORMALS, LIST_COUNT } List;

static const struct {
    const char *keyword;
    const char *noun;
    size_t least_numbers;
} LISTS[LIST_COUNT] = {{"v", "vertex", 3}, {"vt", "texture coordinate", 1}, {"vn", "normal", 3}};

/* An entry of any list.  After a position may come a colour. */
typedef struct Entry {
    float numbers[6];
} Entry;

/* An entry in each list, counted from 1; 0 for none. */
typedef struct Corner {
    uint32_t entry[LIST_COUNT];
} Corner;

typedef struct Reader {
    Words words;
    Buffer lists[LIST_COUNT]; /* of Entry */
    Buffer corners;           /* of Corner, three for each triangle */
} Reader;

static size_t entry_count(const Reader *reader, List list)
{
    return reader->lists[list].length / sizeof(Entry);
}

static Entry *entry_of(const Reader *reader, Corner corner, List list)
{
    return (Entry *)reader->lists[list].bytes + corner.entry[list] - 1;
}

static void read_entry(Reader *reader, List list)
{
    Entry entry = {0};
    size_t count = 0;
    while (count < LISTS[list].least_numbers ||
           (count < LENGTH_OF(entry.numbers) && *words_peek(&reader->words))) {
        entry.numbers[count] = (float)words_number(&reader->words);
        if (!isfinite(entry.numbers[count++]))
            words_fail(&reader->words, "a %s must be finite", LISTS[list].noun);
    }
    if (count < LENGTH_OF(entry.numbers))
        entry.numbers[3] = entry.numbers[4] = entry.numbers[5] = 1;
    buffer_add(&reader->lists[list], &entry, sizeof entry);
}

/* As in 7, 7/2, 7//3 or 7/2/3.  A negative number counts back from the latest entry. */
static Corner read_corner(Reader *reader)
{
    Corner corner = {0};
    const char *word = words_take(&reader->words, "a face's third corner");
    const char *at = word;
    for (List list = 0; list < LIST_COUNT && *at; list++) {
        if (list && *at++ != '/') break;
        if (list && (*at == '/' || !*at)) continue;
        char *end;
        long long number = strtoll(at, &end, 10);
        long long count = (long long)entry_count(reader, list);
        if (end == at || (*end && *end != '/'))
            words_fail(&reader->words, "expected a corner such as 7 or 7/2/3, not '%s'", word);
        if (!number || number > count || number < -count)
            words_fail(&reader->words, "there is no %s %lld: %lld come before this line",
                       LISTS[list].noun, number, count);
        else
            corner.entry[list] = (uint32_t)(number < 0 ? count + number + 1 : number);
        at = end;
    }
    return corner;
}

static void read_face(Reader *reader)
{
    Corner triangle[3];
    triangle[0] = read_corner(reader);
    triangle[2] = read_corner(reader);
    do {
        triangle[1] = triangle[2];
        triangle[2] = read_corner(reader);
        buffer_add(&reader->corners, triangle, sizeof triangle);
    } while (*words_peek(&reader->words));
}

/* For each position, the sum of the normals of the triangles round it, each weighted by its area.
 * A float could not hold the area of a very large or very small triangle. */
static double *sum_normals(const Reader *reader, const Corner *corners, size_t count)
{
    double *sums = memory_new(3 * (entry_count(reader, LIST_POSITIONS) + 1), sizeof *sums);
    for (size_t first = 0; first < count; first += 3) {
        const float *a = entry_of(reader, corners[first], LIST_POSITIONS)->numbers;
        const float *b = entry_of(reader, corners[first + 1], LIST_POSITIONS)->numbers;
        const float *c = entry_of(reader, corners[first + 2], LIST_POSITIONS)->numbers;
        for (size_t x = 0; x < 3; x++) {
            size_t y = (x + 1) % 3;
            size_t z = (x + 2) % 3;
            double cross = ((double)b[y] - a[y]) * ((double)c[z] - a[z]) -
                           ((double)b[z] - a[z]) * ((double)c[y] - a[y]);
            for (size_t i = first; i < first + 3; i++)
                sums[3 * (size_t)corners[i].entry[LIST_POSITIONS] + x] += cross;
        }
    }
    return sums;
}

static Vertex make_vertex(const Reader *reader, Corner corner, const double *normal_sums)
{
    Vertex vertex = {0};
    const float *position = entry_of(reader, corner, LIST_POSITIONS)->numbers;
    memcpy(vertex.position, position, sizeof vertex.position);
    memcpy(vertex.color, position + 3, sizeof vertex.color);
    if (corner.entry[LIST_TEXCOORDS])
        memcpy(vertex.texcoord, entry_of(reader, corner, LIST_TEXCOORDS), sizeof vertex.texcoord);
    double normal[3];
    for (size_t i = 0; i < 3; i++)
        normal[i] = corner.entry[LIST_NORMALS]
                        ? entry_of(reader, corner, LIST_NORMALS)->numbers[i]
                        : normal_sums[3 * (size_t)corner.entry[LIST_POSITIONS] + i];
    double length = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (size_t i = 0; i < 3 && length > 0; i++)
        vertex.normal[i] = (float)(normal[i] / length);
    return vertex;
}

static size_t hash_corner(Corner corner)
{
    uint64_t hash = 0;
    for (List list = 0; list < LIST_COUNT; list++)
        hash = (hash + corner.entry[list]) * UINT64_C(0x9E3779B97F4A7C15);
    return (size_t)(hash >> 32);
}

static Mesh weld(const Reader *reader)
{
    const Corner *corners = (const Corner *)reader->corners.bytes;
    size_t count = reader->corners.length / sizeof *corners;
    double *normal_sums = sum_normals(reader, corners, count);
    Mesh mesh = {.vertices = memory_new(count, sizeof(Vertex)),
                 .indices = memory_new(count, sizeof(uint32_t)),
                 .index_count = (uint32_t)count};
    size_t slot_count = 2 * count;
    uint32_t *slots = memory_new(slot_count, sizeof *slots); /* an earlier corner, plus one */
    for (size_t i = 0; i < count; i++) {
        size_t slot = hash_corner(corners[i]) % slot_count;
        while (slots[slot] && memcmp(&corners[slots[slot] - 1], &corners[i], sizeof *corners) != 0)
            slot = (slot + 1) % slot_count;
        if (slots[slot]) {
            mesh.indices[i] = mesh.indices[slots[slot] - 1];
        } else {
            slots[slot] = (uint32_t)i + 1;
            mesh.indices[i] = mesh.vertex_count;
            mesh.vertices[mesh.vertex_count++] = make_vertex(reader, corners[i], normal_sums);
        }
    }
    free(slots);
    free(normal_sums);
    return mesh;
}

/* A backslash continues a line.  Its line break moves to the end of the whole, so that the later
 * lines keep their numbers. */
static void join_lines(const char *text, size_t length, Buffer *out)
{
    buffer_reserve(out, length);
    size_t owed = 0;
    bool is_comment = false;
    for (const char *at = text; at < text + length; at++) {
        is_comment = *at == '#' || (is_comment && *at != '\n');
        bool continues = *at == '\\' && !is_comment && at + 1 < text + length && at[1] == '\n';
        out->bytes[out->length++] = (char)(continues ? ' ' : *at);
        for (; *at == '\n' && owed; owed--)
            out->bytes[out->length++] = '\n';
        owed += continues;
        at += continues;
    }
    buffer_truncate(out, out->length);
}

/* Other statements are passed over, but not one that is unknown only for a pasted character: every
 * later index would then name the wrong vertex. */
static void skip_statement(Words *words)
{
    const char *keyword = words_peek(words);
    if (shale_find_lookalike(keyword, strlen(keyword)))
        words_fail(words, "unknown statement '%s'", keyword);
}

ExitStatus mesh_parse(const char *name, const char *text, size_t length, Mesh *mesh,
                      Buffer *messages)
{
    Buffer joined = {0};
    join_lines(text, length, &joined);
    Reader reader = {.words = words_open(joined.bytes, joined.length, 1)};
    while (words_next_line(&reader.words)) {
        List list = 0;
        while (list < LIST_COUNT && !words_accept(&reader.words, LISTS[list].keyword))
            list++;
        if (list < LIST_COUNT)
            read_entry(&reader, list);
        else if (words_accept(&reader.words, "f"))
            read_face(&reader);
        else
            skip_statement(&reader.words);
    }
    ExitStatus status = EXIT_OK;
    if (!words_are_good(&reader.words))
        status = report_error(messages, "cannot read the mesh '%s': line %zu: %s", name,
                              reader.words.line_number, reader.words.problem.bytes);
    else if (!reader.corners.length)
        status = report_error(
            messages, "cannot read the mesh '%s': it has no faces; is it an OBJ file?", name);
    else
        *mesh = weld(&reader);

    words_close(&reader.words);
    buffer_free(&joined);
    for (List list = 0; list < LIST_COUNT; list++)
        buffer_free(&reader.lists[list]);
    buffer_free(&reader.corners);
    return status;
}

Mesh mesh_rectangle(void)
{
    static const uint32_t INDICES[] = {0, 1, 2, 2, 1, 3};
    Mesh mesh = {memory_new(4, sizeof(Vertex)), 4, memory_new(1, sizeof INDICES),
                 LENGTH_OF(INDICES)};
    memcpy(mesh.indices, INDICES, sizeof INDICES);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        float u = (float)(i & 1);
        float v = (float)(i >> 1);
        mesh.vertices[i] = (Vertex){{2 * u - 1, 2 * v - 1, 0}, {0, 0, 1}, {u, v}, {1, 1, 1}};
    }
    return mesh;
}

void mesh_free(Mesh *mesh)
{
    free(mesh->vertices);
    free(mesh->indices);
    *mesh = (Mesh){0};
}
