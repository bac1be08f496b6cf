/* libxml2's RELAX NG compiler. A schema is valid if it compiles. It then judges one fixed document,
 * and the verdict does not matter.
 *
 * The library is reused, as it keeps only its table of types, which no schema changes. The document
 * is fresh for each input, as validation leaves marks and IDs on it. */
#include "libxml2.h"
#include "subject.h"

#include <libxml/relaxng.h>

static const char *const roots[] = {"element", "grammar", NULL};

/* "choice" comes first, so that a benchmark can leave out the word that the known faults need. */
static const char *const words[] = {
    "choice",     "element",   "attribute", "group",   "interleave", "optional",
    "zeroOrMore", "oneOrMore", "list",      "mixed",   "ref",        "parentRef",
    "empty",      "text",      "value",     "data",    "notAllowed", "grammar",
    "param",      "except",    "div",       "start",   "define",     "name",
    "anyName",    "nsName",    "type",      "combine", "ns",         "datatypeLibrary",
    "string",     "token",     "a",         "b",       NULL};

static void set_up(void)
{
    libxml2_set_up();
    xmlRelaxNGInitTypes();
}

static void *open_document(void)
{
    static const char text[] = "<a b='a'><b>token</b><a/></a>";
    return xmlReadMemory(text, sizeof text - 1, NULL, NULL, XML_PARSE_NONET);
}

static bool run_schema(void *document, const char *text, size_t size)
{
    xmlRelaxNGParserCtxtPtr parser = xmlRelaxNGNewMemParserCtxt(text, (int)size);
    xmlRelaxNGPtr schema = xmlRelaxNGParse(parser);
    xmlRelaxNGFreeParserCtxt(parser);
    if (!schema)
        return false;
    xmlRelaxNGValidCtxtPtr validator = xmlRelaxNGNewValidCtxt(schema);
    xmlRelaxNGValidateDoc(validator, document);
    xmlRelaxNGFreeValidCtxt(validator);
    xmlRelaxNGFree(schema);
    return true;
}

const struct subject subject = {
    .language = {.syntax = LANGUAGE_XML,
                 .roots = roots,
                 .root_namespace = "http://relaxng.org/ns/structure/1.0",
                 .words = words},
    .set_up = set_up,
    .open = open_document,
    .run = run_schema,
    .close = libxml2_close,
};
