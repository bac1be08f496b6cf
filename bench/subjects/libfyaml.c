/* libfyaml, a second reader of a wider language than JSON. An input is valid if it loads as YAML,
 * and it is then written out again in block style. */
#include "subject.h"

#include <libfyaml.h>

#include <stdlib.h>

static void set_up(void)
{
}

static void ignore(struct fy_diag *diagnostics, void *user, const char *text, size_t size)
{
    (void)diagnostics, (void)user, (void)text, (void)size;
}

static void *open_diagnostics(void)
{
    return fy_diag_create(&(struct fy_diag_cfg){.output_fn = ignore, .level = FYET_ERROR});
}

static bool run(void *diagnostics, const char *text, size_t size)
{
    struct fy_document *document = fy_document_build_from_string(
        &(struct fy_parse_cfg){.flags = FYPCF_RESOLVE_DOCUMENT, .diag = diagnostics}, text, size);
    if (!document)
        return false;
    free(fy_emit_document_to_string(document, FYECF_MODE_BLOCK));
    fy_document_destroy(document);
    return true;
}

static void close_diagnostics(void *diagnostics)
{
    fy_diag_destroy(diagnostics);
}

const struct subject subject = {
    {.syntax = LANGUAGE_JSON}, set_up, open_diagnostics, run, close_diagnostics};
