/* Lets a test compare bd_regex's language with another matcher. Each line of the input has a
 * pattern and some texts, in hex after an x. For each it prints "refused" and the cause, or else
 * the texts' longest prefixes, a bar, and texts that it has made, mutated and simplified. */
#include "generators/regex/regex.h"

enum { MADE = 6 };

static struct text from_hex(struct view word)
{
    struct text text = {0};
    text_puts(&text, "");
    for (size_t i = 1; i < word.size; i += 2)
        text_append(&text,
                    &(char){(char)(digit_value(word.data[i]) * 16 + digit_value(word.data[i + 1]))},
                    1);
    return text;
}

static void print_hex(struct view text)
{
    printf(" x");
    for (size_t i = 0; i < text.size; i++)
        printf("%02x", (uint8_t)text.data[i]);
}

static void print_texts(struct language *language, struct rng *rng)
{
    print_hex(language->make(language, NULL));
    for (int i = 0; i < MADE; i++) {
        struct view made = language->make(language, rng);
        AUTO_FREE char *copy = memory_copy(made.data, made.size);
        made.data = copy;
        print_hex(made);
        print_hex(language->mutate(language, made, rng));
        struct view simpler = language->simplify(language, made, rng_below(rng, 1U << i));
        print_hex(simpler.data ? simpler : made);
    }
}

static void answer(struct view line, struct rng *rng)
{
    struct error error;
    CLEANUP(text_free) struct text pattern = from_hex(view_take_word(&line));
    struct regex *regex = regex_compile(pattern.data, &error);
    if (!regex) {
        text_print(stdout, "refused %s\n", error.message);
        return;
    }
    while (line.size) {
        CLEANUP(text_free) struct text text = from_hex(view_take_word(&line));
        printf("%td ",
               (ptrdiff_t)regex->language.longest_prefix(&regex->language, text_view(&text)));
    }
    printf("|");
    print_texts(&regex->language, rng);
    printf("\n");
    regex_free(regex);
}

int main(void)
{
    struct rng rng = rng_seeded(1);
    AUTO_FREE char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;)
        answer((struct view){line, strcspn(line, "\n")}, &rng);
    return 0;
}
