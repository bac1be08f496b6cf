#include "feedback/aim.h"

void aim_add_target(struct aim *aim, const struct aim_target *target)
{
    uint32_t count = aim->target_count;
    if (count >= AIM_TARGETS || !target->count)
        return;
    for (size_t i = 0; i < target->count; i++) {
        uint16_t *number = &aim->number_of[target->steps[i].branch];
        if (!*number && aim->branch_count < AIM_BRANCHES)
            *number = (uint16_t)++aim->branch_count;
        aim->is_on_target[*number] |= !target->steps[i].distance;
    }
    aim->targets[count] = *target;
    aim->target_count = count + 1;
}

/* A site is named by the address after its call. */
void aim_add_sites(struct aim *aim, uint32_t first, uint32_t size)
{
    for (uint32_t site = first; site <= first + size; site++)
        aim->near_sites[site % AIM_SITE_BITS / 8] |= (uint8_t)(1 << site % 8);
}

double aim_nearness(const struct aim *aim, const struct seen_coverage *seen)
{
    uint32_t count = aim->target_count;
    uint32_t least = AIM_UNRELATED;
    for (const struct aim_target *target = aim->targets;
         least && target < aim->targets + MIN(count, AIM_TARGETS); target++)
        for (size_t i = 0; i < MIN(target->count, AIM_STEPS) && target->steps[i].distance < least;
             i++)
            if (seen->buckets[target->steps[i].branch % BRANCH_LIMIT])
                least = target->steps[i].distance;
    return least < AIM_UNRELATED ? 1.0 / (1 + least) : 0;
}
