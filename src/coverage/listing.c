#include "coverage/listing.h"

#include "base/file.h"
#include "base/hash.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#define HEADING "bediv-listing 1\n"

uint64_t listing_identity(struct view text)
{
    return view_starts_with(text, HEADING) ? hash_bytes(text.data, text.size, 0) | 1 : 0;
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

size_t listing_count(struct view text)
{
    size_t count = 0;
    for (size_t i = 1; i < text.size; i++)
        count += text.data[i - 1] == '\n' && is_digit(text.data[i]);
    return count;
}

/* Ends each line with a NUL. The array has `count` symbols. */
static struct symbol *parse(struct text *text, size_t count)
{
    struct symbol *all = memory_zeroed(count, sizeof *all);
    struct symbol current = {0, "", ""};
    char *const end = text->data + text->size;
    for (char *at = text->data, *stop; current.address < count; at = stop + 1) {
        stop = memchr(at, '\n', (size_t)(end - at));
        stop = stop ? stop : end;
        *stop = '\0';
        struct view line = {at, (size_t)(stop - at)};
        uint64_t number = 0;
        if (view_starts_with(line, "file ")) {
            current.file = at + strlen("file ");
        } else if (view_starts_with(line, "function ")) {
            current.function = at + strlen("function ");
        } else if (at > text->data && is_digit(*at)) {
            bool is_sound = view_to_number(line, 10, &number) && number <= INT_MAX;
            current.line = is_sound ? (unsigned)number : 0;
            all[current.address] = current;
            current.address++;
        }
    }
    return all;
}

struct symbols listing_look_up(struct text text, const uint64_t *addresses, size_t count)
{
    size_t listed = listing_count(text_view(&text));
    AUTO_FREE struct symbol *all = listed ? parse(&text, listed) : NULL;
    struct symbols symbols = {memory_zeroed(count, sizeof *symbols.items), count, text};
    for (size_t i = 0; i < count; i++) {
        bool is_listed = addresses[i] - 1 < listed;
        symbols.items[i] = is_listed ? all[addresses[i] - 1] : (struct symbol){0, "", ""};
        symbols.items[i].address = i;
    }
    return symbols;
}

bool listing_read(const char *path, struct text *text)
{
    char start[sizeof HEADING - 1];
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool done = pread(fd, start, sizeof start, 0) == sizeof start &&
                memcmp(start, HEADING, sizeof start) == 0 &&
                file_read_fd(fd, LISTING_MAX_SIZE, text);
    close(fd);
    if (!done)
        text_free(text);
    return done;
}
