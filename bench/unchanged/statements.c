/* A statement of the grammar that SQL_GRAMMAR names is valid if SQLite's parser takes it. */
#include <bediv.h>

#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

/* With these in place, few statements are refused for a name before they are parsed to the end. */
static const char schema[] = "create table t0(c0, c1, c2); create table t1(c0, c1, c2);";

static bool is_about_syntax(const char *message)
{
    return strstr(message, "syntax error") || strstr(message, "unrecognized token") ||
           strstr(message, "incomplete input") || strstr(message, "parser stack overflow");
}

static bool parses(bd_case *c, const char *sql, const char *setting)
{
    sqlite3 *database = NULL;
    sqlite3_stmt *statement = NULL;
    BD_CHECK_EQ(c, sqlite3_open(":memory:", &database), SQLITE_OK);
    BD_DEFER(c, sqlite3_close, database);
    BD_CHECK_EQ(c, sqlite3_exec(database, setting, NULL, NULL, NULL), SQLITE_OK);
    int result = sqlite3_prepare_v2(database, sql, -1, &statement, NULL);
    sqlite3_finalize(statement);
    if (result != SQLITE_OK)
        bd_note(c, "%s", sqlite3_errmsg(database));
    return result == SQLITE_OK || !is_about_syntax(sqlite3_errmsg(database));
}

BD_PROPERTY(statement, c)
{
    bd_slice sql = bd_grammar(c, getenv("SQL_GRAMMAR"), &(bd_grammar_options){"statement"});
    bd_input(c, sql.data, sql.size);
    BD_ASSUME(c, parses(c, sql.data, schema) && parses(c, sql.data, ""));
}
