/* SQLite's parser, on statements of the grammar that SQL_GRAMMAR names. No statement is run. */
#include "../lib/shared.h"

#include <bediv.h>

#include <sqlite3.h>

static struct stopwatch *stopwatch;
static const char *grammar;
static sqlite3 *database;

BD_SETUP
{
    stopwatch = stopwatch_open();
    grammar = getenv("SQL_GRAMMAR");
    if (sqlite3_open(":memory:", &database) != SQLITE_OK)
        abort();
}

static const char *statement_of(bd_case *c)
{
    bd_slice sql = bd_grammar(c, grammar, &(bd_grammar_options){"statement"});
    bd_input(c, sql.data, sql.size);
    return sql.data;
}

static void prepare(sqlite3 *in, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(in, sql, -1, &statement, NULL);
    sqlite3_finalize(statement);
}

/* There is one database for all cases. It has no tables, so little is compiled. */
BD_PROPERTY(parse, c)
{
    const char *sql = statement_of(c);
    double start = stopwatch_start(stopwatch);
    prepare(database, sql);
    stopwatch_stop(stopwatch, start);
}

BD_PROPERTY(parse_in_schema, c)
{
    static const char schema[] = "create table t0(c0, c1, c2); create table t1(c0, c1, c2);";
    const char *sql = statement_of(c);
    double start = stopwatch_start(stopwatch);
    sqlite3 *fresh = NULL;
    BD_CHECK_EQ(c, sqlite3_open(":memory:", &fresh), SQLITE_OK);
    BD_CHECK_EQ(c, sqlite3_exec(fresh, schema, NULL, NULL, NULL), SQLITE_OK);
    prepare(fresh, sql);
    sqlite3_close(fresh);
    stopwatch_stop(stopwatch, start);
}
