#include "coverage/symbols.h"

#include "base/file.h"
#include "coverage/listing.h"
#include "coverage/symbolizer.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const char *known(const char *name)
{
    return strcmp(name, "??") == 0 ? "" : name;
}

/* The place reads "file:line", perhaps with " (discriminator N)" after it. */
static struct symbol parse_frame(size_t address, const char *function, char *place)
{
    char *colon = strrchr(place, ':');
    if (!colon)
        return (struct symbol){address, known(function), "", 0};
    *colon = '\0';
    return (struct symbol){address, known(function), known(place),
                           (unsigned)strtoul(colon + 1, NULL, 10)};
}

/* Gives an unknown symbol to each address before `end` that has none. */
static void fill_to(struct symbols *symbols, size_t end)
{
    size_t next = symbols->count ? symbols->items[symbols->count - 1].address + 1 : 0;
    for (; next < end; next++)
        APPEND(symbols->items, symbols->count, (struct symbol){next, "", "", 0});
}

static void parse(struct symbols *symbols, size_t count)
{
    char *rest = symbols->storage.data;
    size_t seen = 0;
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (strncmp(line, "0x", 2) == 0)
            fill_to(symbols, MIN(seen, count)), seen++;
        else if (*line && rest && seen && seen <= count)
            APPEND(symbols->items, symbols->count,
                   parse_frame(seen - 1, line, strsep(&rest, "\n")));
    }
}

static char *assumed_path;
static int assumed_fd = -1;

void symbols_assume_program(const char *path)
{
    assumed_path = text_format("%s", path);
    assumed_fd = open(path, O_RDONLY | O_CLOEXEC);
}

bool symbols_program_is_assumed(void)
{
    return assumed_path;
}

char *symbols_program_path(void)
{
    return assumed_path ? text_format("%s", assumed_path) : file_this_program();
}

/* The program may have been rebuilt since it started, and then only the kernel has its file. */
char *symbols_file_of(const char *path)
{
    if (*path)
        return file_absolute(path);
    char *link = assumed_path ? text_format("/proc/%d/fd/%d", (int)getpid(), assumed_fd)
                              : text_format("/proc/%d/exe", (int)getpid());
    char *file = realpath(link, NULL);
    if (file)
        free(link);
    return file ? file : link;
}

struct symbols symbols_look_up(const char *path, const uint64_t *addresses, size_t count)
{
    struct symbols symbols = {0};
    if (!count)
        return symbols;
    struct text listing = {0};
    if (listing_read(path, &listing))
        return listing_look_up(listing, addresses, count);
    AUTO_FREE char *file = symbols_file_of(path);
    if (symbolizer_ask(file, addresses, count, &symbols.storage))
        parse(&symbols, count);
    fill_to(&symbols, count);
    return symbols;
}

static int preference(const struct symbol *symbol)
{
    bool is_system = strstr(symbol->file, "/usr/include/") ||
                     strstr(symbol->file, "/include/c++/") ||
                     strcmp(file_name(symbol->file), "bediv.h") == 0;
    return symbol->line ? 2 - is_system : 0;
}

const struct symbol *symbols_take_place(const struct symbols *symbols, size_t *cursor)
{
    const struct symbol *best = &symbols->items[*cursor];
    for (; *cursor < symbols->count && symbols->items[*cursor].address == best->address; ++*cursor)
        if (preference(&symbols->items[*cursor]) > preference(best))
            best = &symbols->items[*cursor];
    return best;
}

void symbols_free(struct symbols *symbols)
{
    free(symbols->items);
    text_free(&symbols->storage);
    *symbols = (struct symbols){0};
}

bool symbols_is_place(const char *place, const char *file, unsigned line)
{
    const char *colon = strrchr(place, ':');
    if (!colon || strtoul(colon + 1, NULL, 10) != line)
        return false;
    AUTO_FREE char *end = memory_copy(place, (size_t)(colon - place));
    return file_ends_in(file, end);
}

char *symbols_abbreviate(const char *function)
{
    enum { LONGEST_WHOLE = 100 };
    CLEANUP(text_free) struct text brief = {0};
    size_t depth = 0;
    for (const char *at = function, *next; *at; at = next) {
        size_t word = strncmp(at, "operator", strlen("operator")) == 0 ? strlen("operator") : 0;
        next = word ? at + word + strspn(at + word, "<>=-") : at + 1;
        depth -= depth && *at == '>';
        if (!depth)
            text_append(&brief, at, (size_t)(next - at));
        text_puts(&brief, *at == '<' && !depth++ ? "..." : "");
    }
    return text_format("%s", depth || strlen(function) <= LONGEST_WHOLE ? function : brief.data);
}
