/* Has a fork server's runs start with the pages of code and constants that they use ready mapped.
 *
 * A fork leaves a file's pages unmapped. Each that a child touches then costs a fault, which maps
 * 15 others too, and all must be unmapped again at the exit. That is a quarter of a short run's
 * time. But once a mapping has one private page, a fork copies whatever the parent has mapped in
 * it. So the server learns which pages its runs touch, and maps just those.
 *
 * To learn, it splits the mappings into single pages, which keeps a fault from mapping any others,
 * and has one run say what it has mapped by its end. Where a step fails, runs are only slower. */
#ifndef BEDIV_EXECUTOR_PROGRAM_HOT_PAGES_H
#define BEDIV_EXECUTOR_PROGRAM_HOT_PAGES_H

#include "base/base.h"

enum { HOT_PAGES_MOST = 8192 };

/* In the server, these bracket each run. Few of them learn, and fewer as time goes on. */
void hot_pages_before_run(void);
void hot_pages_after_run(const bool is_touched[HOT_PAGES_MOST]);

/* In a run, as it exits. */
void hot_pages_report(bool is_touched[HOT_PAGES_MOST]);

#endif
