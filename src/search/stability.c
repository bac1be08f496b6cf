#include "search/stability.h"

enum {
    /* After each so many stable repeats in a row, one more case goes without its repeat. */
    STREAK_PER_SKIP = 64,
    MOST_SKIPPED = 15,
    OTHERS_COMPARED = 4,
};

/* Any case will do to disturb the subject's state, so this takes the shortest of a few. */
static void run_another(struct searcher *searcher)
{
    const struct corpus *corpus = &searcher->search->corpus;
    size_t kept = append_log_count(&corpus->cases);
    struct rng rng = rng_seeded(searcher->progress->repeats);
    size_t shortest = 0;
    for (int i = 0; kept && i < OTHERS_COMPARED; i++) {
        size_t index = rng_below(&rng, (uint32_t)kept);
        if (!i || corpus_size_of(corpus, index) < corpus_size_of(corpus, shortest))
            shortest = index;
    }
    struct choices other;
    if (corpus_get(corpus, shortest, &other))
        searcher_replay(searcher, other);
}

void stability_repeat(struct searcher *searcher, struct observation *seen)
{
    struct progress *progress = searcher->progress;
    seen->choices = choices_copy(&seen->choices, searcher->stash);
    seen->spans.items = memcpy(searcher->span_stash, seen->spans.items,
                               (seen->spans.count + 1) * sizeof(struct span));
    run_another(searcher);
    searcher_replay(searcher, seen->choices);
    progress->repeats++;
    bool is_stable = searcher->second_trace.hash == searcher->trace.hash;
    progress->stable_repeats += is_stable;
    progress->stable_streak = is_stable ? progress->stable_streak + 1 : 0;
    progress->repeats_to_skip = MIN(progress->stable_streak / STREAK_PER_SKIP, MOST_SKIPPED);
    if (!is_stable)
        tracer_mask_differences(&searcher->tracer, &searcher->trace, &searcher->second_trace);
}

bool stability_skips_repeat(struct progress *progress)
{
    bool skips = progress->repeats_to_skip > 0;
    progress->repeats_to_skip -= skips;
    return skips;
}
