/* SQLite's parser alone, on statements of the grammar that SQL_GRAMMAR names. There is one database
 * for all cases, and it has no tables, so little is compiled and nothing is run. */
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

BD_PROPERTY(parse, c)
{
    bd_slice sql = bd_grammar(c, grammar, &(bd_grammar_options){"statement"});
    bd_input(c, sql.data, sql.size);
    double start = stopwatch_start(stopwatch);
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(database, sql.data, -1, &statement, NULL);
    sqlite3_finalize(statement);
    stopwatch_stop(stopwatch, start);
}
