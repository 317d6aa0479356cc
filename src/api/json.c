/* json.c - the keys that the library's JSON formats share. */
#include "api/json.h"

#include "base/unicode.h"

void json_add_string(Text *out, const char *key, const char *value)
{
    if (!*value) return;
    text_format(out, ", \"%s\": ", key);
    text_add_json_string(out, value);
}

void json_add_number(Text *out, const char *key, int64_t value, bool applies)
{
    if (!applies) return;
    text_format(out, ", \"%s\": ", key);
    text_add_signed(out, value);
}

void json_add_boolean(Text *out, const char *key, bool value, bool applies)
{
    if (applies) text_format(out, ", \"%s\": %s", key, value ? "true" : "false");
}

void json_add_stages(Text *out, uint32_t stages)
{
    const char *separator = ", \"stages\": [";
    for (Stage stage = STAGE_VERTEX; stage < STAGE_COUNT; stage++) {
        if (!(stages & STAGE_BIT(stage))) continue;
        text_format(out, "%s\"%s\"", separator, stage_key(stage));
        separator = ", ";
    }
    text_add_char(out, ']');
}
