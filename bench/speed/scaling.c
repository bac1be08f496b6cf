/* Subjects whose size is $SIZE, for scaling.py and shards.py. A plain compiler builds this file,
 * which writes its counters itself. */
#include <bediv.h>

#include <stdlib.h>

enum { MOST_CASES = 100000 };

void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *end);

static uint8_t counters[MOST_CASES / 8];
static size_t size;

__attribute__((constructor)) static void prepare(void)
{
    const char *given = getenv("SIZE");
    size = given ? strtoul(given, NULL, 10) : 1;
    __sanitizer_cov_8bit_counters_init(counters, counters + sizeof counters);
}

/* Each element is four choices, and some text. */
BD_PROPERTY(choices, c)
{
    static const char *const words[] = {"one", "two", "three"};
    bd_buf *text = bd_buf_new(c);
    BD_REPEAT(c, size / 4, size / 4) {
        bd_puts(text, BD_PICK(c, words));
        bd_puts(text, bd_maybe(c) ? "," : ";");
        counters[bd_int(c, 0, 9)] = 1;
    }
    bd_input(c, bd_buf_slice(text).data, bd_buf_slice(text).size);
}

/* Each number below the size has a bucket of a counter to itself, and so a case in the corpus. */
BD_PROPERTY(corpus, c)
{
    size_t number = bd_choose(c, size);
    counters[number / 8] = (uint8_t)(1 << number % 8);
    for (int i = 0; i < 50; i++)
        bd_int(c, 0, 9);
}
