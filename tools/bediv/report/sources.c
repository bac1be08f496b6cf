#include "report/sources.h"

#include "base/json.h"
#include "render/html.h"

enum { LARGEST_SOURCE = 32 << 20, ALL_SOURCES = 128 << 20, ALL_EXAMPLES = 4 << 20 };

/* Returns a note for the reader. */
static const char *read_source(const char *path, time_t built, size_t room, struct text *text)
{
    if (!file_is_regular(path))
        return "This file was not found, so only its lines' numbers are shown.";
    if (!file_read(path, MIN(room, LARGEST_SOURCE), text, &(struct error){0})) {
        text_free(text);
        return "This file is unreadable or too large to include, so only its lines' numbers are "
               "shown.";
    }
    size_t size = 0;
    for (size_t i = 0; i < text->size; i++)
        if (text->data[i] != '\r' || text->data[i + 1] != '\n')
            text->data[size++] = text->data[i];
    text->size = size;
    return built && file_time(path) > built
               ? "This file has changed since the build, so the colours may be on the wrong lines."
               : "";
}

struct page_sources page_sources_read(const struct breakdown *all, time_t built)
{
    struct page_sources sources = {all, memory_zeroed(all->file_count, sizeof *sources.files),
                                   .example_room = ALL_EXAMPLES};
    for (size_t i = 0, room = ALL_SOURCES; i < all->file_count; i++) {
        struct page_file *file = &sources.files[i];
        file->note = read_source(all->files[i].path, built, room, &file->text);
        room -= MIN(file->text.size, room);
    }
    return sources;
}

void page_sources_free(struct page_sources *sources)
{
    for (size_t i = 0; i < sources->all->file_count; i++) {
        text_free(&sources->files[i].text);
        free(sources->files[i].line_starts);
    }
    free(sources->files);
    free(sources->examples);
}

static int by_path(const void *path, const void *file)
{
    return strcmp(path, ((const struct breakdown_file *)file)->path);
}

/* SIZE_MAX if the page does not have it. */
static size_t number_of(const struct page_sources *sources, const char *path)
{
    const struct breakdown *all = sources->all;
    const struct breakdown_file *file =
        *path && all->file_count
            ? bsearch(path, all->files, all->file_count, sizeof *all->files, by_path)
            : NULL;
    return file ? (size_t)(file - all->files) : SIZE_MAX;
}

const char *page_sources_find(const struct page_sources *sources, const char *path)
{
    const char *found = NULL;
    for (size_t i = 0; i < sources->all->file_count; i++) {
        const char *each = sources->all->files[i].path;
        if (file_ends_in(each, path))
            found = found ? path : each;
    }
    return found ? found : path;
}

void page_sources_link(const struct page_sources *sources, const char *path, unsigned line,
                       const char *text, struct text *out)
{
    size_t number = number_of(sources, path);
    if (number != SIZE_MAX)
        text_printf(out, "<a href=\"#source-%zu-%u\">", number, line);
    html_text(out, text);
    text_puts(out, number != SIZE_MAX ? "</a>" : "");
}

struct view page_sources_line(const struct page_sources *sources, const char *path, unsigned line)
{
    enum { LONGEST = 160 };
    size_t number = number_of(sources, path);
    if (number == SIZE_MAX || !line)
        return view_of("");
    struct page_file *file = &sources->files[number];
    struct view text = text_view(&file->text);
    for (size_t at = 0, end = file->line_count ? 0 : text.size; at < end; at++)
        if (!at || text.data[at - 1] == '\n')
            APPEND(file->line_starts, file->line_count, (uint32_t)at);
    if (line > file->line_count)
        return view_of("");
    struct view rest = view_skip(text, file->line_starts[line - 1]);
    const char *end = memchr(rest.data, '\n', rest.size);
    rest = view_trim((struct view){rest.data, end ? (size_t)(end - rest.data) : rest.size});
    return (struct view){rest.data, MIN(rest.size, LONGEST)};
}

/* ---- Inputs ---- */

size_t page_sources_add_example(struct page_sources *sources, struct example *example)
{
    if (example && !example->number && example->json.size <= sources->example_room) {
        sources->example_room -= example->json.size;
        sources->examples =
            memory_grow(sources->examples, sources->example_count, sizeof(struct example *));
        sources->examples[sources->example_count] = example;
        example->number = ++sources->example_count;
    }
    return example ? example->number : 0;
}

void page_sources_format_excerpt(struct view json, struct text *out)
{
    struct view hex = json_unquoted(json_member(json, "hex"));
    AUTO_FREE char *text = json_string(json_member(json, "text"));
    CLEANUP(text_free) struct text bytes = {0};
    CLEANUP(text_free) struct text dump = {0};
    for (size_t i = 0; i + 1 < hex.size; i += 2)
        text_append(&bytes,
                    &(char){(char)(digit_value(hex.data[i]) << 4 | digit_value(hex.data[i + 1]))},
                    1);
    text_hex_dump(&dump, bytes.data, bytes.size);
    html_put(out, hex.size ? "<pre class=\"hexdump\">\n{}{}</pre>\n" : "<pre>\n{}{}</pre>\n",
             hex.size ? text_view(&dump).data : text,
             view_is(json_member(json, "is_whole"), "false") ? "..." : "");
}

static void format_example(const struct example *example, struct text *out)
{
    AUTO_FREE char *command = example_replay_command(example);
    bool is_input = view_is(json_member(example->json, "is_input"), "true");
    text_printf(out, "<div hidden id=\"example-%zu\">", example->number);
    html_put(out, "<p class=\"note\">Of <code>{}</code>, and {}", example->result->file.property,
             view_is(json_member(example->json, "valid"), "true") ? "valid" : "invalid");
    if (is_input)
        text_printf(out, "; %s byte%s", stats_show(example->size).text,
                    example->size == 1 ? "" : "s");
    text_puts(out, ":</p>");
    page_sources_format_excerpt(example->json, out);
    if (command)
        html_put(out, "<p class=\"note\">To replay it:</p><pre>{}</pre>", command);
    text_puts(out, "</div>\n");
}

/* ---- Files ---- */

/* One property's view leaves out the lines that it never covered, as the sum has them. */
static void format_lines(struct page_sources *sources, const struct breakdown *breakdown,
                         const struct breakdown_file *file, struct text *out)
{
    text_printf(out, " data-rare=\"%.0f\" data-lines=\"", breakdown->rare_below);
    for (size_t i = 0, count = 0; i < file->line_count; i++) {
        const struct breakdown_line *line = &breakdown->lines[file->first_line + i];
        if (!line->total.covered && breakdown != sources->all)
            continue;
        text_printf(out, "%s%u,%.0f,%.0f,%zu,%zu,%zu,%zu,%zu", count++ ? " " : "", line->number,
                    line->total.most_traces, line->total.most_valid_traces, line->total.branches,
                    line->total.covered, line->total.rare, line->total.saved_only,
                    page_sources_add_example(sources, breakdown_example_of(breakdown, line)));
    }
    text_puts(out, "\">");
}

void page_sources_format_counts(struct page_sources *sources, const struct breakdown *breakdown,
                                struct text *out)
{
    for (size_t i = 0; i < breakdown->file_count; i++) {
        size_t number = number_of(sources, breakdown->files[i].path);
        if (number == SIZE_MAX || !breakdown->files[i].total.covered)
            continue;
        text_printf(out, "<div hidden id=\"counts-%zu\"", number);
        format_lines(sources, breakdown, &breakdown->files[i], out);
        text_puts(out, "</div>\n");
    }
}

void page_sources_format(struct page_sources *sources, struct text *out)
{
    const struct breakdown *all = sources->all;
    for (size_t i = 0; i < all->file_count; i++) {
        if (!*all->files[i].path)
            continue;
        text_printf(out, "<div hidden id=\"file-%zu\"", i);
        html_put(out, " data-path=\"{}\" data-note=\"{}\"", all->files[i].path,
                 sources->files[i].note);
        format_lines(sources, all, &all->files[i], out);
        html_bytes(out, sources->files[i].text.data, sources->files[i].text.size);
        text_puts(out, "</div>\n");
    }
    for (size_t i = 0; i < sources->example_count; i++)
        format_example(sources->examples[i], out);
    text_printf(
        out,
        "<dialog id=\"viewer\"><header><b></b><span class=\"key\">Unique traces of a line's "
        "branches: <i class=\"never\">none</i>%s<i class=\"rare\"></i><i class=\"heat1\">more</i>"
        "<i class=\"heat2\">1,000</i><i class=\"heat3\">10,000</i></span>"
        "<button id=\"next\">Next weak line</button><button id=\"close\">Close</button></header>"
        "<p class=\"warning\"></p><div class=\"code\" tabindex=\"0\"></div></dialog>\n"
        "<dialog id=\"input\"><header><b>The smallest input that gets there</b><button>Close"
        "</button></header><div></div></dialog>\n<script>\n%s</script>\n",
        all->total.saved_only ? "<i class=\"saved\">only saved cases</i>" : "", html_viewer);
}
