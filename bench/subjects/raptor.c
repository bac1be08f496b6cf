/* Raptor's parser of RDF/XML. A document is valid if it parses with no error. Its triples are
 * written out as Turtle. Each input gets a fresh world, which counts the blank nodes. */
#include "libxml2.h"
#include "subject.h"

#include <raptor2.h>

static const char *const roots[] = {"rdf:RDF", NULL};

static const char *const words[] = {
    /* The names of RDF/XML, and two of another vocabulary. */
    "rdf:Description", "rdf:Bag", "rdf:Seq", "rdf:Alt", "rdf:li", "rdf:_1", "rdf:type", "rdf:value",
    "rdf:first", "rdf:rest", "rdf:about", "rdf:ID", "rdf:nodeID", "rdf:resource", "rdf:parseType",
    "rdf:datatype", "rdf:bagID", "xml:lang", "xml:base", "p:a", "p:b",
    /* Values. */
    "Literal", "Resource", "Collection", "a", "b", "#a", "../b", "en", "1", "true",
    "http://example.org/a", "http://www.w3.org/2001/XMLSchema#integer", NULL};

static bool has_error;

static void note_message(void *unused, raptor_log_message *message)
{
    (void)unused;
    has_error |= message->level >= RAPTOR_LOG_LEVEL_ERROR;
}

static void write_triple(void *serializer, raptor_statement *triple)
{
    raptor_serializer_serialize_statement(serializer, triple);
}

static void *open_world(void)
{
    raptor_world *world = raptor_new_world();
    raptor_world_set_log_handler(world, NULL, note_message);
    raptor_world_open(world);
    has_error = false;
    return world;
}

static bool run(void *world, const char *text, size_t size)
{
    raptor_uri *base = raptor_new_uri(world, (const unsigned char *)"http://example.org/input");
    raptor_parser *parser = raptor_new_parser(world, "rdfxml");
    raptor_serializer *serializer = raptor_new_serializer(world, "turtle");
    raptor_parser_set_option(parser, RAPTOR_OPTION_NO_NET, NULL, 1);
    raptor_parser_set_option(parser, RAPTOR_OPTION_NO_FILE, NULL, 1);
    raptor_parser_set_statement_handler(parser, serializer, write_triple);
    raptor_iostream *sink = raptor_new_iostream_to_sink(world);
    raptor_serializer_start_to_iostream(serializer, base, sink);
    bool has_parsed = !raptor_parser_parse_start(parser, base) &&
                      !raptor_parser_parse_chunk(parser, (const unsigned char *)text, size, 1);
    raptor_serializer_serialize_end(serializer);
    raptor_free_serializer(serializer);
    raptor_free_iostream(sink);
    raptor_free_parser(parser);
    raptor_free_uri(base);
    return has_parsed && !has_error;
}

static void close_world(void *world)
{
    raptor_free_world(world);
    xmlResetLastError();
}

const struct subject subject = {
    .language = {.syntax = LANGUAGE_XML,
                 .roots = roots,
                 .root_namespace = "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
                 .words = words},
    .set_up = libxml2_set_up,
    .open = open_world,
    .run = run,
    .close = close_world,
};
