/* expat, with namespaces and parameter entities. An input is valid if it is well-formed. It has a
 * handler for each kind of content, as expat skips the work for any that has none. */
#include "../subjects/subject.h"

#include <expat.h>

static void set_up(void)
{
}

static void on_start(void *context, const char *name, const char **attributes)
{
    (void)context, (void)name, (void)attributes;
}

static void on_string(void *context, const char *string)
{
    (void)context, (void)string;
}

static void on_pair(void *context, const char *first, const char *second)
{
    (void)context, (void)first, (void)second;
}

static void on_text(void *context, const char *text, int size)
{
    (void)context, (void)text, (void)size;
}

static void *open_parser(void)
{
    XML_Parser parser = XML_ParserCreateNS(NULL, '|');
    if (!parser)
        return NULL;
    XML_SetHashSalt(parser, 1);
    XML_SetParamEntityParsing(parser, XML_PARAM_ENTITY_PARSING_ALWAYS);
    XML_SetElementHandler(parser, on_start, on_string);
    XML_SetNamespaceDeclHandler(parser, on_pair, on_string);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetCommentHandler(parser, on_string);
    XML_SetProcessingInstructionHandler(parser, on_pair);
    return parser;
}

static bool parse(void *parser, const char *text, size_t size)
{
    return XML_Parse(parser, text, (int)size, XML_TRUE) == XML_STATUS_OK;
}

static void close_parser(void *parser)
{
    XML_ParserFree(parser);
}

const struct subject subject = {
    .language = {.syntax = LANGUAGE_XML, .roots = (const char *const[]){"root", NULL}},
    .set_up = set_up,
    .open = open_parser,
    .run = parse,
    .close = close_parser,
};
