/* Writes HTML pages. Each is one file that loads nothing, and all text from a user is escaped here
 * on its way in. */
#ifndef BEDIV_TOOL_RENDER_HTML_H
#define BEDIV_TOOL_RENDER_HTML_H

#include "base/text.h"
#include "base/units.h"

/* These escape text for an element, or for an attribute in double quotes. Bytes that do not print
 * become \xNN. */
void html_bytes(struct text *out, const void *data, size_t size);
void html_text(struct text *out, const char *string);

/* Copies `markup`, in which each {} stands for the next argument, a string that is escaped. */
#define html_put(out, markup, ...) html_fill(out, markup, (const char *const[]){__VA_ARGS__, NULL})
void html_fill(struct text *out, const char *markup, const char *const *strings);

/* One of a page's leading figures, which links to a section. */
void html_tile(struct text *out, const char *anchor, const char *label, const char *value,
               const char *remark);

/* A date from units_date, to the minute. */
struct label html_date(struct label date);

void html_begin(struct text *out, const char *title);
void html_end(struct text *out);

/* page.css and viewer.js, which the build embeds. */
extern const char html_style[], html_viewer[];

#endif
