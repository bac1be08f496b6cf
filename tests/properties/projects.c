/* bediv fuzzes what serves projects: diffs, lists of known findings, histories and dominators. */
#include "base/json.h"
#include "change/diff.h"
#include "change/line_table.h"
#include "change/tested_lines.h"
#include "flow/edges.h"
#include "soup.h"
#include "store/builds.h"
#include "triage/history.h"
#include "triage/known.h"

#include <bediv.h>

static struct diff *new_diff(bd_case *c)
{
    struct diff *diff = BD_NEW(c, struct diff);
    BD_DEFER(c, diff_free, diff);
    return diff;
}

BD_PROPERTY(any_text_is_a_diff_or_is_refused, c)
{
    bd_slice text = soup(c, bd_maybe(c) ? "--- a/x.c\n+++ b/x.c\n@@ -1,2 +1,2 @@\n" : "",
                         WORDS("--- ", "+++ ", "a/x.c\n", "\"b/\\303", "/dev/null\n", "@@ -", " +",
                               ",", " @@\n", "@@ -3,0 +4 @@\n", "+a\n", "-b\n", " c\n", "@@@",
                               "\033[", "32m", "\\ No newline\n", "diff --git "));
    struct diff *diff = new_diff(c);
    struct error error = {""};
    bool is_parsed = diff_parse(diff, exactly(c, text), &error);
    BD_CHECK(c, is_parsed || *error.message);
    BD_ASSUME(c, is_parsed);
    for (const struct changed_file *file = diff->files; file != diff->files + diff->count; file++)
        for (size_t i = 0; i < file->line_count; i++)
            BD_CHECK(c, diff_find_line(file, file->lines[i].number) == &file->lines[i]);
}

/* Each line's text looks like a header, and only the hunk's counts say that it is none. */
BD_PROPERTY(a_diff_gives_the_lines_that_it_adds, c)
{
    enum { MOST = 30 };
    static const char *const texts[] = {"", "++ b/y.c", "-- a/y.c", "@@ -1 +1 @@", "x = 1;"};
    const char *added[MOST + 1] = {0};
    const char *end = bd_maybe(c) ? "\r\n" : "\n";
    bd_buf *hunk = bd_buf_new(c);
    unsigned before = 0;
    unsigned after = 0;
    BD_REPEAT(c, 1, MOST) {
        char sign = " +-"[bd_choose(c, 3)];
        const char *text = BD_PICK(c, texts);
        bd_printf(hunk, "%c%s%s", sign, text, end);
        before += sign != '+';
        after += sign != '-';
        if (sign == '+')
            added[after] = text;
    }
    bd_buf *out = bd_buf_new(c);
    bd_printf(out, "A title%s--- a/x y.c\t2026%s+++ b/x y.c\t2026%s@@ -1,%u +1,%u @@%s%s", end, end,
              end, before, after, end, bd_buf_slice(hunk).data);
    struct diff *diff = new_diff(c);
    BD_CHECK(c, diff_parse(diff, exactly(c, bd_buf_slice(out)), &(struct error){0}));
    BD_CHECK_EQ(c, diff->count, 1);
    BD_CHECK_EQ(c, diff->files->path, "x y.c");
    for (unsigned number = 1; number <= MOST; number++) {
        const struct added_line *line = diff_find_line(diff->files, number);
        BD_CHECK_EQ(c, line ? line->text : "none", added[number] ? added[number] : "none");
    }
}

BD_PROPERTY(only_ids_become_known, c)
{
    struct strings *ids = BD_NEW(c, struct strings);
    BD_DEFER(c, strings_free, ids);
    struct error error = {""};
    bd_slice text =
        soup(c, "", WORDS("crash-", "out-of-memory-", "418F6dff", "leak-0000000a\n", ",", "id"));
    BD_CHECK(c, known_parse(ids, exactly(c, text), &error) || strstr(error.message, "line "));
    for (size_t i = 0; i < ids->count; i++)
        BD_CHECK(c, strlen(strrchr(ids->items[i], '-')) == 9 &&
                        strlen(ids->items[i]) < FAILURE_ID_SIZE);
}

BD_PROPERTY(a_row_of_lines_is_read_or_skipped, c)
{
    bd_slice text = soup(c, bd_maybe(c) ? "a b.c 12 " : "", WORDS("0x", "1f", " x", "src/", "12 "));
    char *copy = memcpy(bd_alloc(c, text.size + 1), text.data, text.size);
    struct line_row row;
    bd_input(c, text.data, text.size);
    BD_ASSUME(c, line_table_parse_row(copy, text.size, &row));
    BD_CHECK(c, !strchr(row.name, '/') && strlen(row.name) < text.size);
}

static bool is_json(const struct text *text)
{
    return json_root(text_view(text), &(size_t){0}).size;
}

BD_PROPERTY(any_history_is_written_back_as_json, c)
{
    static const char *const words[] = {"format", "state",  "back", "first_seen", "count",
                                        "cause",  "builds", "runs", "build",      "started",
                                        "file",   "line",   NULL};
    struct view json = exactly(c, bd_json(c, &(bd_json_options){.words = words}));
    struct findings *findings = BD_NEW(c, struct findings);
    struct builds *builds = BD_NEW(c, struct builds);
    struct tested_lines *lines = BD_NEW(c, struct tested_lines);
    BD_DEFER(c, findings_free, findings);
    BD_DEFER(c, builds_free, builds);
    BD_DEFER(c, tested_lines_free, lines);
    struct text *out = new_text(c);
    text_puts(out, "{\"lines\": ");
    tested_lines_parse(lines, json);
    tested_lines_settle(lines, JOIN_PROPERTIES);
    tested_lines_format(lines, out);
    builds_parse(builds, json);
    builds_format(builds, ", ", out);
    if (history_parse(findings_append(findings, "crash-00000000", NULL), json))
        history_format(findings->items, ", ", out);
    text_puts(out, "}");
    BD_CHECK(c, is_json(out));
}

enum { NODES = 8 };

/* The nodes that node 0 leads to without passing through one, as bits. */
static unsigned reach_without(const struct edge_list *list, uint32_t left_out)
{
    unsigned reached = left_out != 0;
    for (size_t round = 0; round < NODES; round++)
        for (size_t i = 0; i < list->count; i++)
            if (reached >> list->items[i].from & 1 && list->items[i].to != left_out)
                reached |= 1U << list->items[i].to;
    return reached;
}

static void free_list(struct edge_list *list)
{
    free(list->items);
}

BD_PROPERTY(a_dominator_is_on_every_way_to_its_node, c)
{
    struct edge_list *list = BD_NEW(c, struct edge_list);
    struct edges *edges = bd_alloc(c, 2 * sizeof *edges);
    BD_DEFER(c, free_list, list);
    BD_REPEAT(c, 0, 20) {
        uint32_t from = (uint32_t)bd_choose(c, NODES);
        edge_list_add(list, from, (uint32_t)bd_choose(c, NODES));
    }
    for (size_t i = 0; i < 2; i++) {
        edges[i] = edges_of(list, NODES, i);
        BD_DEFER(c, edges_free, &edges[i]);
    }
    uint32_t *dominator = edges_find_dominators(edges, edges + 1, (const bool[NODES]){true}, NODES);
    BD_DEFER(c, free, dominator);
    for (uint32_t node = 1; node < NODES; node++) {
        unsigned above = 0;
        for (uint32_t at = dominator[node]; at != NO_NODE; at = dominator[at])
            above |= 1U << at;
        bool is_reached = reach_without(list, NODES) >> node & 1;
        for (uint32_t other = 0; other < NODES; other++)
            BD_CHECK_EQ(c, above >> other & 1,
                        is_reached && other != node && !(reach_without(list, other) >> node & 1));
    }
}
