/* libxml2's RELAX NG compiler. A schema is valid if it compiles, and then judges one document. */
#include <bediv.h>

#include <libxml/parser.h>
#include <libxml/relaxng.h>

static const char *const words[] = {
    "element",    "attribute", "group", "interleave", "choice",     "optional",
    "zeroOrMore", "oneOrMore", "list",  "mixed",      "ref",        "parentRef",
    "empty",      "text",      "value", "data",       "notAllowed", "grammar",
    "param",      "except",    "div",   "start",      "define",     "name",
    "anyName",    "nsName",    "type",  "combine",    "ns",         "datatypeLibrary",
    "string",     "token",     "a",     "b",          NULL};

static xmlDocPtr document;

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
    xmlInitParser();
    xmlSetGenericErrorFunc(NULL, ignore_message);
    xmlSetExternalEntityLoader(load_nothing);
    xmlRelaxNGInitTypes();
    document = xmlReadMemory(text, sizeof text - 1, NULL, NULL, XML_PARSE_NONET);
}

BD_PROPERTY(relaxng, c)
{
    static const char *const roots[] = {"element", "grammar"};
    bd_xml_options options = {.root = roots[bd_choose(c, 2)],
                              .root_namespace = "http://relaxng.org/ns/structure/1.0",
                              .words = words};
    bd_slice text = bd_xml(c, &options);
    bd_input(c, text.data, text.size);
    bd_begin(c);
    xmlRelaxNGParserCtxtPtr parser = xmlRelaxNGNewMemParserCtxt(text.data, (int)text.size);
    BD_DEFER(c, xmlRelaxNGFreeParserCtxt, parser);
    xmlRelaxNGPtr schema = xmlRelaxNGParse(parser);
    BD_ASSUME(c, schema);
    BD_DEFER(c, xmlRelaxNGFree, schema);
    xmlRelaxNGValidCtxtPtr validator = xmlRelaxNGNewValidCtxt(schema);
    BD_DEFER(c, xmlRelaxNGFreeValidCtxt, validator);
    xmlRelaxNGValidateDoc(validator, document);
}
