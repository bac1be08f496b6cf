/* libyaml, which reads a wider language than the JSON that it is given, and takes microseconds. An
 * input is valid if it loads, and it is then written out again. */
#include "subject.h"

#include <yaml.h>

static yaml_parser_t parser;
static yaml_emitter_t emitter;

static void set_up(void)
{
}

static int discard(void *context, unsigned char *bytes,
                   size_t size) // NOLINT(readability-non-const-parameter)
{
    (void)context, (void)bytes, (void)size;
    return 1;
}

static void *open_state(void)
{
    return yaml_parser_initialize(&parser) && yaml_emitter_initialize(&emitter) ? &parser : NULL;
}

static bool run(void *state, const char *text, size_t size)
{
    (void)state;
    yaml_document_t document;
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, size);
    yaml_emitter_set_output(&emitter, discard, NULL);
    if (!yaml_parser_load(&parser, &document))
        return false;
    yaml_emitter_dump(&emitter, &document);
    return true;
}

static void close_state(void *state)
{
    (void)state;
    yaml_parser_delete(&parser);
    yaml_emitter_delete(&emitter);
}

const struct subject subject = {{.syntax = LANGUAGE_JSON}, set_up, open_state, run, close_state};
