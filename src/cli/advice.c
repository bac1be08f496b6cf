#include "cli/advice.h"

#include "base/units.h"

#define FREQUENTLY_OVER_BUDGET 0.1 /* of the runs */
#define LOW_STABILITY 0.9
enum { REPEATS_TO_JUDGE = 20 };

void advice_print(const struct campaign *campaign)
{
    const struct stats *stats = &campaign->stats;
    double over_budget = (double)stats->over_budget / (double)MAX(stats->runs, 1);
    if (over_budget >= FREQUENTLY_OVER_BUDGET && stats->valid)
        warning_print(
            "%.0f%% of the cases drew more than %s choices, which made them invalid. Raise "
            "--max-choices, or generate less.",
            100 * over_budget, units_count(campaign->settings->max_choices).text);
    if (campaign->engine_deaths)
        warning_print(
            "%s workers died between cases. A thread of the subject may outlive its case, "
            "or the subject may write over memory that is not its own.",
            units_count(campaign->engine_deaths).text);
    if (campaign->settings->is_test)
        return;
    if (!stats->branches_total)
        warning_print("no code is instrumented, so the search was blind and B(q) is 0. Compile the "
                      "subject with bediv-cc or bediv-c++.");
    if (stats->stability < LOW_STABILITY &&
        campaign->searcher.progress->repeats >= REPEATS_TO_JUDGE)
        warning_print(
            "only %.0f%% of repeated cases gave the same trace, so unique traces and B(q) "
            "are inflated. Look for state that outlives a case, a clock or a random seed.",
            100 * stats->stability);
    if (!stats->exact)
        warning_print("the set of unique traces is full at %s, and B(q) counts none after those.",
                      units_count(stats->unique_traces).text);
}
