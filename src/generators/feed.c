/* bd_feed: gives the subject what a generator has made, or that damaged, or other bytes. */
#include "case/drawlist.h"
#include "generators/damage.h"
#include "generators/emit.h"

bd_slice bd_feed(bd_case *c, const void *data, size_t size)
{
    MSAN_IN_ENGINE;
    if (size && !data)
        case_misuse(c, CALLER, "bd_feed: the data is NULL");
    struct record_state *state = c->record.state;
    uint32_t first = state->choice_count;
    bd_slice input = {data ? data : "", size};
    drawlist_begin_value(c);
    enum feed feed = draw_feed(c, CALLER, c->damage);
    if (feed == FEED_DAMAGED)
        input = damage_draw(c, input);
    else if (feed == FEED_BYTES)
        input = bd_bytes(c, 0, SIZE_MAX);
    drawlist_end_value(c);
    if (feed != FEED_GENERATED) {
        msan_unpoison(input.data, input.size);
        bd_note(c, feed == FEED_DAMAGED ? "bd_feed has damaged what the generator made"
                                        : "bd_feed has given other bytes than the generator made");
    }
    bd_input(c, input.data, input.size);
    state->is_fed |= feed == FEED_BYTES;
    if (c->damage > 0)
        state->replaceable = (struct replaceable){CHOICE_FEED, first, state->choice_count};
    return input;
}
