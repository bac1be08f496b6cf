#include "strategy/hill/stages/operands/substitution.h"

void substitution_apply(const struct substitution *self, const struct flat_case *parent,
                        struct child *child)
{
    struct view bytes = {self->bytes, self->size};
    for (size_t i = 0; i < self->choice_count; i++)
        flat_case_set(parent, child, self->choices[i], self->values[i], bytes);
    if (self->growth)
        flat_case_grow(parent, child, self->range, self->growth);
    else if (!self->choice_count)
        flat_case_replace(parent, child, self->range, bytes);
}
