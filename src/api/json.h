/* json.h - each of these adds a key to a JSON object that already has one. */
#ifndef SHALE_API_JSON_H
#define SHALE_API_JSON_H

#include "lang/dialect.h"

/* Does nothing if the value is empty. */
void json_add_string(Text *out, const char *key, const char *value);

void json_add_number(Text *out, const char *key, int64_t value, bool applies);
void json_add_boolean(Text *out, const char *key, bool value, bool applies);

/* "stages", from a bit for each. */
void json_add_stages(Text *out, uint32_t stages);

#endif
