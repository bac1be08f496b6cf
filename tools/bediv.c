/* bediv: the tool that works on campaigns' results. */
#include "bediv.h"
#include "base/file.h"
#include "counts.h"
#include "diversity/hill.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: bediv COMMAND [ARGUMENT...]\n"
    "\n"
    "Commands:\n"
    "  hill FILE    B(0), B(1) and B(2) of a campaign's branches.csv, or of a list of counts\n"
    "\n"
    "To fuzz, build a harness with bediv-cc or bediv-c++, and run that:\n"
    "  bediv-cc harness.c -o harness && ./harness fuzz --time 1m\n";

static enum status hill(const char *path)
{
    struct text text = {0};
    struct counts counts = {0};
    struct error error;
    bool done = file_read(path, COUNTS_MAX_FILE, &text, &error) &&
                (counts_parse(&counts, (struct view){text.data, text.size}, &error) ||
                 error_set(&error, "%s: %s", path, error.message));
    for (int q = 0; done && q < 3; q++)
        printf("B(%d) %.*f\n", q, q ? 6 : 0, hill_number(counts.items, counts.count, q));
    free(counts.items);
    text_free(&text);
    return done ? STATUS_PASSED : error_print(&error);
}

int main(int argc, char **argv)
{
    struct error error;
    const char *last = argv[argc - 1];
    if (strcmp(last, "--help") == 0 || strcmp(last, "-h") == 0)
        return fputs(help, stdout) < 0 ? STATUS_ERROR : STATUS_PASSED;
    if (strcmp(last, "--version") == 0)
        return puts("bediv " BEDIV_VERSION) < 0 ? STATUS_ERROR : STATUS_PASSED;
    if (argc == 3 && strcmp(argv[1], "hill") == 0)
        return (int)hill(argv[2]);
    if (argc < 2)
        error_set(&error, "a command is needed; see bediv --help");
    else if (strcmp(argv[1], "hill") == 0)
        error_set(&error, "hill takes one file");
    else
        error_set(&error, "unknown command '%s'; see bediv --help", argv[1]);
    return (int)error_print(&error);
}
