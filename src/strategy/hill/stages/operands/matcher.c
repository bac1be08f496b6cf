#include "strategy/hill/stages/operands/matcher.h"

void matcher_add(struct matcher *self, struct substitution sub, struct view bytes)
{
    if (self->found->count == MAX_SUBSTITUTIONS)
        return;
    sub.size = (uint8_t)bytes.size;
    memcpy(sub.bytes, bytes.data, bytes.size);
    self->found->items[self->found->count++] = sub;
}

/* The new operand is most likely to be near the edit that made the case. */
static size_t pick_start(const struct matcher *self)
{
    size_t focus = self->flat->tree->focus;
    bool is_near = self->flat->is_raw && focus < self->bytes.size && rng_below(self->rng, 2);
    return is_near ? focus - MIN(focus, sizeof(uint64_t))
                   : rng_below(self->rng, (uint32_t)self->bytes.size);
}

size_t matcher_find_bytes(struct matcher *self, struct view own, struct view twin, size_t *offsets)
{
    if (!own.size || own.size > self->bytes.size)
        return 0;
    size_t key = 0;
    while (key + 1 < own.size && !own.data[key])
        key++;
    const char *keys = self->bytes.data + key;
    size_t end = self->bytes.size - own.size + 1;
    size_t start = pick_start(self) % end;
    size_t count = 0;
    self->work += end / BYTES_PER_STEP;
    for (int lap = 0; lap < 2; lap++, end = start, start = 0) {
        for (const char *at = keys + start;
             count < MATCHES_PER_OPERAND &&
             (at = memchr(at, own.data[key], (size_t)(keys + end - at)));
             at++, self->work += BYTES_PER_STEP) {
            size_t offset = (size_t)(at - keys);
            if (memcmp(self->bytes.data + offset, own.data, own.size) == 0 &&
                memcmp(self->twin_bytes.data + offset, twin.data, own.size) == 0)
                offsets[count++] = offset;
        }
    }
    return count;
}
