#include "strategy/strategy.h"

#include "base/flags.h"

const struct strategy_type *const strategy_types[] = {
    &strategy_hill, &strategy_bediv_structure, &strategy_bediv_simple,
    &strategy_zest, &strategy_rlcheck,         &strategy_random,
    NULL,
};

const struct strategy_type *strategy_find(struct view name, struct error *error)
{
    error_set(error, "one of");
    for (const struct strategy_type *const *type = strategy_types; *type; type++) {
        if (view_is(name, (*type)->name))
            return *type;
        error_set(error, "%s %s%s", error->message, (*type)->name, type[1] ? "," : "");
    }
    return NULL;
}

void strategy_format_help(struct text *out)
{
    text_puts(out, "\nStrategies:\n");
    for (const struct strategy_type *const *type = strategy_types; *type; type++) {
        flags_format_row((*type)->name, NULL, (*type)->summary, out);
        text_puts(out, type == strategy_types ? " (default)\n" : "\n");
    }
}
