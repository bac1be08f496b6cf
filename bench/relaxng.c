/* libxml2's RELAX NG compiler. A schema is valid if it compiles, and then judges one document. */
#include "shared.h"

#include <bediv.h>

#include <libxml/parser.h>
#include <libxml/relaxng.h>

static const char *const words[] = {
    "choice",     "element",   "attribute", "group",   "interleave", "optional",
    "zeroOrMore", "oneOrMore", "list",      "mixed",   "ref",        "parentRef",
    "empty",      "text",      "value",     "data",    "notAllowed", "grammar",
    "param",      "except",    "div",       "start",   "define",     "name",
    "anyName",    "nsName",    "type",      "combine", "ns",         "datatypeLibrary",
    "string",     "token",     "a",         "b",       NULL};

static xmlDocPtr document;
static struct stopwatch *stopwatch;

static void ignore_message(void *context, const char *format, ...)
{
    (void)context, (void)format;
}

static xmlParserInputPtr load_nothing(const char *url, const char *id, xmlParserCtxtPtr context)
{
    (void)url, (void)id, (void)context;
    return NULL;
}

BD_SETUP
{
    static const char text[] = "<a b='a'><b>token</b><a/></a>";
    stopwatch = stopwatch_open();
    xmlInitParser();
    xmlSetGenericErrorFunc(NULL, ignore_message);
    xmlSetExternalEntityLoader(load_nothing);
    xmlRelaxNGInitTypes();
    document = xmlReadMemory(text, sizeof text - 1, NULL, NULL, XML_PARSE_NONET);
}

static bool compiles(bd_slice text)
{
    xmlRelaxNGParserCtxtPtr parser = xmlRelaxNGNewMemParserCtxt(text.data, (int)text.size);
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

static void try_schema(bd_case *c, bd_profile profile, const char *const *vocabulary)
{
    static const char *const roots[] = {"element", "grammar"};
    bd_xml_options options = {.profile = profile,
                              .root = roots[bd_choose(c, 2)],
                              .root_namespace = "http://relaxng.org/ns/structure/1.0",
                              .words = vocabulary};
    bd_slice text = bd_xml(c, &options);
    bd_input(c, text.data, text.size);
    double start = stopwatch_start(stopwatch);
    bool is_valid = compiles(text);
    stopwatch_stop(stopwatch, start);
    BD_ASSUME(c, is_valid);
}

BD_PROPERTY(relaxng, c)
{
    try_schema(c, BD_PROFILE_DEFAULT, words);
}

/* The stopwatch misses a run that never returns. The known faults need the first word. */
BD_PROPERTY(faultless, c)
{
    try_schema(c, BD_PROFILE_DEFAULT, words + 1);
}

BD_PROPERTY(faultless_paper, c)
{
    try_schema(c, BD_PROFILE_PAPER, words + 1);
}
