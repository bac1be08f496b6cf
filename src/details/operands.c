#include "details/operands.h"

#include "base/json.h"
#include "feedback/distance.h"
#include "inference/encoding.h"

#include <inttypes.h>

enum { LARGEST_DECIMAL = 1 << 20 };

/* The type is not known. A small number is likelier to be negative than huge, and may be a letter.
 */
static void put_number(const char *name, const struct number_pair *pair, uint64_t operand,
                       struct text *out)
{
    CLEANUP(text_free) struct text text = {0};
    int64_t value = (int64_t)sign_extend(operand, MIN(MAX(pair->width, 1U), sizeof operand));
    if (pair->is_real)
        text_printf(&text, "%.17g", distance_real(pair, operand));
    else if (pair->width > 1 && value < 0 && value > -LARGEST_DECIMAL)
        text_printf(&text, "%" PRId64, value);
    else
        text_printf(&text, operand < LARGEST_DECIMAL ? "%" PRIu64 : "%#" PRIx64, operand);
    if (!pair->is_real && operand >= ' ' && operand <= '~')
        text_printf(&text, " '%c'", (char)operand);
    json_put_string(out, ", ", name, text.data);
}

static void put_text(const char *name, const struct text_pair *pair, size_t which, struct text *out)
{
    CLEANUP(text_free) struct text text = {0};
    text_quote(&text, pair->bytes[which], MIN(pair->sizes[which], CMP_LOG_TEXT_SIZE));
    json_put_string(out, ", ", name, text.data);
}

void operands_format(const struct feedback *feedback, struct text *out)
{
    const struct objectives *objectives = feedback->objectives;
    text_puts(out, "[");
    for (size_t i = 0, written = 0; i < objectives_count(objectives); i++) {
        const struct objective *objective = &objectives->items[i];
        const struct last_operands *last = &feedback->operands[i];
        if (objective->kind != OBJECTIVE_DISTANCE || objective->best == SCORE_DONE || !last->is_set)
            continue;
        text_printf(out, "%s\n    {\"site\": %" PRIu32, written++ ? "," : "", objective->source);
        if (last->are_texts) {
            put_text("value", &last->texts, 0, out);
            put_text("against", &last->texts, 1, out);
        } else {
            put_number("value", &last->numbers, last->numbers.b, out);
            put_number("against", &last->numbers, last->numbers.a, out);
        }
        text_printf(out, ", \"varies\": %s}", last->have_varied ? "true" : "false");
    }
    text_puts(out, "]");
}
