/* libxslt, without EXSLT. A stylesheet is valid if it compiles, and transforms one fixed document
 * without an error. The result is then serialised, as xsl:output acts only there.
 *
 * The library is reused, as it keeps only its table of extensions, which no stylesheet changes. The
 * document is fresh for each input, as a transformation strips its spaces and marks its nodes. */
#include "libxml2.h"
#include "quota.h"
#include "subject.h"

#include <libxslt/extensions.h>
#include <libxslt/security.h>
#include <libxslt/transform.h>
#include <libxslt/xsltutils.h>

#include <stdlib.h>

enum { MAX_INSTRUCTIONS = 10000, MAX_XPATH_STEPS = 100000, MAX_TEMPLATE_DEPTH = 100 };

static const char *const roots[] = {"xsl:stylesheet", "xsl:transform", NULL};

static const char *const words[] = {
    /* The elements of XSLT 1.0, and a literal one. */
    "apply-imports", "apply-templates", "attribute", "attribute-set", "call-template", "choose",
    "comment", "copy", "copy-of", "decimal-format", "element", "fallback", "for-each", "if",
    "import", "include", "key", "message", "namespace-alias", "number", "otherwise", "output",
    "param", "preserve-space", "processing-instruction", "sort", "strip-space", "template", "text",
    "value-of", "variable", "when", "with-param", "p:out",
    /* Their attributes. */
    "case-order", "cdata-section-elements", "count", "data-type", "decimal-separator", "digit",
    "disable-output-escaping", "doctype-public", "doctype-system", "elements", "encoding",
    "exclude-result-prefixes", "extension-element-prefixes", "format", "from", "grouping-separator",
    "grouping-size", "href", "id", "indent", "infinity", "lang", "letter-value", "level", "match",
    "media-type", "method", "minus-sign", "mode", "name", "namespace", "NaN",
    "omit-xml-declaration", "order", "pattern-separator", "per-mille", "percent", "priority",
    "result-prefix", "select", "standalone", "stylesheet-prefix", "terminate", "test", "use",
    "use-attribute-sets", "value", "version", "zero-digit",
    /* Values. */
    "1.0", "yes", "no", "html", "a", "b", "/", ".", "*", "@*", "node()", "//b[1]", "$a",
    "position()", "{.}", NULL};

/* A limit on steps alone would let a recursive template double a string or a tree. */
static void *reallocate(void *block, size_t size)
{
    return quota_resize(block, size ? size : 1);
}

static void *allocate(size_t size)
{
    return reallocate(NULL, size);
}

static void release(void *block)
{
    quota_resize(block, 0);
}

static char *duplicate(const char *text)
{
    return (char *)xmlCharStrdup(text);
}

static void forbid_files_and_network(void)
{
    static const xsltSecurityOption options[] = {
        XSLT_SECPREF_READ_FILE, XSLT_SECPREF_WRITE_FILE, XSLT_SECPREF_CREATE_DIRECTORY,
        XSLT_SECPREF_READ_NETWORK, XSLT_SECPREF_WRITE_NETWORK};
    xsltSecurityPrefsPtr preferences = xsltNewSecurityPrefs();
    if (!preferences)
        abort();
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        xsltSetSecurityPrefs(preferences, options[i], xsltSecurityForbid);
    xsltSetDefaultSecurityPrefs(preferences);
}

static void set_up(void)
{
    xmlMemSetup(release, allocate, reallocate, duplicate);
    libxml2_set_up();
    xsltInit();
    xsltInitGlobals();
    xsltSetGenericErrorFunc(NULL, libxml2_ignore_message);
    forbid_files_and_network();
}

static void *open_document(void)
{
    static const char text[] = "<a b='1'> <b>text</b><!--c--><b a='x'>2.5</b><?d e?><a/></a>";
    quota_renew();
    return xmlReadMemory(text, sizeof text - 1, NULL, NULL, XSLT_PARSE_OPTIONS | XML_PARSE_NONET);
}

static xsltStylesheetPtr compile(const char *text, size_t size)
{
    xmlDocPtr tree =
        xmlReadMemory(text, (int)size, "input.xsl", NULL, XSLT_PARSE_OPTIONS | XML_PARSE_NONET);
    if (!tree)
        return NULL;
    xsltStylesheetPtr stylesheet = xsltParseStylesheetDoc(tree);
    if (!stylesheet) /* one that compiles owns its tree */
        xmlFreeDoc(tree);
    return stylesheet;
}

static void serialise(xmlDocPtr result, xsltStylesheetPtr stylesheet)
{
    xmlChar *text = NULL;
    int size;
    xsltSaveResultToString(&text, &size, result, stylesheet);
    xmlFree(text);
}

static bool transforms(xsltStylesheetPtr stylesheet, xmlDocPtr document)
{
    xsltTransformContextPtr context = xsltNewTransformContext(stylesheet, document);
    if (!context)
        return false;
    context->opLimit = MAX_INSTRUCTIONS;
    context->xpathCtxt->opLimit = MAX_XPATH_STEPS;
    context->maxTemplateDepth = MAX_TEMPLATE_DEPTH;
    xmlDocPtr result = xsltApplyStylesheetUser(stylesheet, document, NULL, NULL, NULL, context);
    bool succeeded = result && context->state == XSLT_STATE_OK;
    if (succeeded)
        serialise(result, stylesheet);
    xmlFreeDoc(result);
    xsltFreeTransformContext(context);
    return succeeded;
}

static bool run_stylesheet(void *document, const char *text, size_t size)
{
    xsltStylesheetPtr stylesheet = compile(text, size);
    if (!stylesheet)
        return false;
    bool is_valid = transforms(stylesheet, document);
    xsltFreeStylesheet(stylesheet);
    return is_valid;
}

const struct subject subject = {
    .language = {.syntax = LANGUAGE_XML,
                 .roots = roots,
                 .root_namespace = "http://www.w3.org/1999/XSL/Transform",
                 .words = words},
    .set_up = set_up,
    .open = open_document,
    .run = run_stylesheet,
    .close = libxml2_close,
};
