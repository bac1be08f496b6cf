/* One campaign as a page. It leads with what is poorly tested. */
#ifndef BEDIV_TOOL_REPORT_PAGE_H
#define BEDIV_TOOL_REPORT_PAGE_H

#include "report/breakdown.h"

struct page {
    const struct result *result;
    const struct sites *sites;
    const struct breakdown *breakdown;
    bool is_running;
    const char *shards; /* a table of them as HTML, or NULL */
};

void page_format_campaign(const struct page *page, struct text *out);

#endif
