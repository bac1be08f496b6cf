/* libpg_query, which is PostgreSQL's parser. A statement is valid if it parses, and its tree is
 * then written out as SQL again. The grammar is SQLite's dialect, so many statements are not. */
#include "subject.h"

#include <pg_query.h>

static bool run(void *state, const char *text, size_t size)
{
    (void)state, (void)size;
    PgQueryProtobufParseResult parsed = pg_query_parse_protobuf(text);
    bool is_valid = !parsed.error;
    if (is_valid)
        pg_query_free_deparse_result(pg_query_deparse_protobuf(parsed.parse_tree));
    pg_query_free_protobuf_parse_result(parsed);
    return is_valid;
}

/* The first call makes the memory contexts that all later ones share. */
static void set_up(void)
{
    run(NULL, "select 1", 0);
}

static void *open_nothing(void)
{
    return "";
}

static void close_nothing(void *state)
{
    (void)state;
}

const struct subject subject = {
    {.syntax = LANGUAGE_GRAMMAR, .grammar = SQL_GRAMMAR, .start = "statement"},
    set_up,
    open_nothing,
    run,
    close_nothing};
