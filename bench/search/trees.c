/* The paper's tree, valid if it is a strict search tree. Each node writes its key into a counter
 * for its position, so distinct trees are distinct traces. It is built by a plain compiler. */
#include <bediv.h>

enum { DEPTH = 5, HIGHEST_KEY = 10 };

void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *end);

static uint8_t counters[2 << DEPTH];

__attribute__((constructor)) static void prepare(void)
{
    __sanitizer_cov_8bit_counters_init(counters, counters + sizeof counters);
}

static bool tree(bd_case *c, size_t position, int above, int below)
{
    BD_SPAN(c);
    int key = bd_int(c, 0, HIGHEST_KEY);
    bool is_ordered = key > above && key < below;
    counters[position] = (uint8_t)(key + 1);
    if (position < 1 << DEPTH && bd_maybe(c))
        is_ordered &= tree(c, 2 * position, above, key);
    if (position < 1 << DEPTH && bd_maybe(c))
        is_ordered &= tree(c, 2 * position + 1, key, below);
    return is_ordered;
}

BD_PROPERTY(trees, c)
{
    BD_ASSUME(c, tree(c, 1, -1, HIGHEST_KEY + 1));
}
