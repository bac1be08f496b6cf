/* Finds what standard output can show, and writes styled text and progress bars for it. */
#ifndef BEDIV_BASE_TERMINAL_H
#define BEDIV_BASE_TERMINAL_H

#include "base/text.h"

struct terminal {
    bool is_live; /* lines can be drawn again */
    bool is_coloured, is_unicode;
};

/* A terminal with fewer than `lines` rows counts as a plain stream. */
struct terminal terminal_find(unsigned lines);

enum style { STYLE_PLAIN = 0, STYLE_BOLD = 1, STYLE_DIM = 2, STYLE_RED = 31, STYLE_GREEN = 32 };

/* Escapes whatever does not print. */
PRINTF(4, 5)
void terminal_put(const struct terminal *terminal, struct text *out, enum style style,
                  const char *format, ...);

/* A progress bar, for `done` from 0 to 1. */
void terminal_put_bar(const struct terminal *terminal, double done, struct text *out);

/* A *panel* is some lines that are drawn again in place. The first frees it, and returns how many
 * it has. The second erases so many, and makes that 0. */
size_t terminal_draw_panel(struct text *panel, struct text *out);
void terminal_erase_panel(size_t *lines, struct text *out);

#endif
