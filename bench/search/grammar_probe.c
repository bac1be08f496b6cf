/* Calls the grammar generator directly, for grammars.py.
 *
 *     grammar_probe sample GRAMMAR COUNT   the start rule, then a line for each fresh sentence: its
 *                                          bytes in hexadecimal, or "!" and why it is invalid
 *     grammar_probe parse GRAMMAR FILE     the processor's seconds to parse the file, and then the
 *                                          text that its choices make */
#include "base/file.h"
#include "case/case.h"
#include "case/dictionary.h"
#include "case/replay.h"
#include "case/stream.h"
#include "generators/grammar/grammar.h"

#include <stdlib.h>
#include <time.h>

enum { DEFAULT_BUDGET = 10000 };

static struct grammar *grammar;
static struct text made;

static void sentence(bd_case *c)
{
    bd_buf *out = bd_buf_new(c);
    grammar_generate(grammar, out, 0);
    bd_slice text = bd_buf_slice(out);
    made.size = 0;
    text_append(&made, text.data, text.size);
}

static bd_case create_case(struct shared *shared, size_t budget)
{
    static struct dictionary words;
    static bd_impl_property property = {"sentence", "here", sentence};
    dictionary_load(&words, &(struct strings){0}, &(struct error){0});
    return (bd_case){.property = &property,
                     .record = record_create(shared, budget),
                     .budget = budget_create(budget, budget),
                     .words = &words};
}

static int sample(unsigned long count)
{
    struct shared shared = {0};
    struct rng rng = rng_seeded(1);
    struct stream stream = stream_create(&shared, DEFAULT_BUDGET, &rng);
    bd_case c = create_case(&shared, DEFAULT_BUDGET);
    puts(grammar_start_name(grammar));
    while (count--) {
        stream_load(&stream, NULL, 0);
        bool is_valid = case_run(&c, &(struct source){NULL, &stream, &stream}) == VERDICT_VALID;
        for (size_t i = 0; is_valid && i < made.size; i++)
            printf("%02x", (uint8_t)made.data[i]);
        printf("%s%s\n", is_valid ? "" : "!", is_valid ? "" : c.record.state->message);
    }
    return 0;
}

static int parse(const char *path)
{
    struct shared shared = {0};
    struct error error;
    struct text text = {0};
    struct choices choices = {0};
    if (!file_read(path, GRAMMAR_MAX_FILE, &text, &error))
        return error_print(&error);
    clock_t start = clock();
    if (!grammar_parse(grammar, text_view(&text), &choices, &error))
        return error_print(&error);
    printf("%f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    struct replay replay = replay_of(choices);
    bd_case c = create_case(&shared, choices_cost(&choices) + DEFAULT_BUDGET);
    if (case_run(&c, &replay.source) != VERDICT_VALID || replay.unanswered)
        return error_printf("its choices do not replay: %s", c.record.state->message);
    fwrite(made.data, 1, made.size, stdout);
    return 0;
}

int main(int count, char **arguments)
{
    struct error error;
    if (count != 4)
        return error_printf("usage: grammar_probe sample GRAMMAR COUNT, or parse GRAMMAR FILE");
    grammar = grammar_load(arguments[2], NULL, &error);
    if (!grammar)
        return error_print(&error);
    return strcmp(arguments[1], "parse") == 0 ? parse(arguments[3])
                                              : sample(strtoul(arguments[3], NULL, 10));
}
