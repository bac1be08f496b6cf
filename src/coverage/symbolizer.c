#include "coverage/symbolizer.h"

#include "base/process.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* A batch fits the socket's buffer, so it is sent whole before the answer is read. */
enum { BATCH = 256, MOST_KEPT = 8 };

struct symbolizer {
    char *path;
    pid_t pid;
    int socket;
};

static struct symbolizer kept[MOST_KEPT];
static size_t kept_count;
static bool keeps;

static void end(struct symbolizer *self)
{
    shutdown(self->socket, SHUT_RDWR);
    close(self->socket);
    process_wait(self->pid);
    free(self->path);
}

/* Nothing marks the end of an address's frames but the next address. So a batch ends with one that
 * is in no file, and what is printed of that is skipped at the start of the next answer. */
static bool ask_batch(int socket, const uint64_t *addresses, size_t count, struct text *output)
{
    CLEANUP(text_free) struct text question = {0};
    for (size_t i = 0; i <= count; i++)
        text_printf(&question, "0x%" PRIx64 "\n", i < count ? addresses[i] : UINT64_MAX);
    if (TEMP_FAILURE_RETRY(send(socket, question.data, question.size, MSG_NOSIGNAL)) !=
        (ssize_t)question.size)
        return false;
    CLEANUP(text_free) struct text answer = {0};
    for (size_t taken = 0, seen = 0; seen <= count;) {
        char block[4096];
        ssize_t size = TEMP_FAILURE_RETRY(read(socket, block, sizeof block));
        if (size <= 0)
            return false;
        text_append(&answer, block, (size_t)size);
        for (const char *last; (last = strchr(answer.data + taken, '\n'));) {
            const char *line = answer.data + taken;
            taken = (size_t)(last + 1 - answer.data);
            seen += strncmp(line, "0x", 2) == 0;
            if (seen && seen <= count)
                text_append(output, line, (size_t)(last + 1 - line));
        }
    }
    return true;
}

static bool ask(int socket, const uint64_t *addresses, size_t count, struct text *output)
{
    CLEANUP(text_free) struct text answers = {0};
    for (size_t at = 0; at < count; at += BATCH)
        if (!ask_batch(socket, addresses + at, MIN(count - at, BATCH), &answers))
            return false;
    text_append(output, answers.data, answers.size);
    return true;
}

static bool start_and_ask(const char *const *command, const char *path, const uint64_t *addresses,
                          size_t count, struct text *output)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    struct symbolizer self = {text_format("%s", path), process_start(command, ends[1]), ends[0]};
    close(ends[1]);
    bool done = ask(self.socket, addresses, count, output);
    if (!done || !keeps) {
        end(&self);
        return done;
    }
    if (kept_count == MOST_KEPT) {
        end(kept);
        memmove(kept, kept + 1, --kept_count * sizeof *kept);
    }
    kept[kept_count++] = self;
    return true;
}

bool symbolizer_ask(const char *path, const uint64_t *addresses, size_t count, struct text *output)
{
    for (size_t i = 0; i < kept_count; i++) {
        if (strcmp(kept[i].path, path) != 0)
            continue;
        if (ask(kept[i].socket, addresses, count, output))
            return true;
        end(&kept[i]);
        kept[i] = kept[--kept_count];
        break;
    }
    const char *llvm[] = {
        "llvm-symbolizer", "--output-style=GNU", "-a", "-f", "-i", "-C", "-e", path, NULL};
    const char *binutils[] = {"addr2line", "-a", "-f", "-i", "-C", "-e", path, NULL};
    return start_and_ask(llvm, path, addresses, count, output) ||
           start_and_ask(binutils, path, addresses, count, output);
}

void symbolizers_keep(void)
{
    keeps = true;
}

void symbolizers_end(void)
{
    keeps = false;
    while (kept_count)
        end(&kept[--kept_count]);
}

void symbolizers_leave_to_parent(void)
{
    keeps = false;
    while (kept_count) {
        close(kept[--kept_count].socket);
        free(kept[kept_count].path);
    }
}
