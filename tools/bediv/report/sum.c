#include "report/sum.h"

#include "report/details.h"

/* Branches with no place are the same only within one module. */
static int compare_places(const struct site *x, const struct site *y)
{
    int order = sites_compare_names(x->file, y->file);
    order = order ? order : COMPARE(x->line, y->line);
    order = order ? order : sites_compare_names(x->function, y->function);
    return order || *x->file ? order : COMPARE(x->module, y->module);
}

static int by_place(const void *a, const void *b)
{
    const struct site *x = a;
    const struct site *y = b;
    int order = compare_places(x, y);
    return order ? order : COMPARE(x->number, y->number);
}

static void add_to(struct site *sum, const struct site *other)
{
    sum->traces += other->traces;
    sum->valid_traces += other->valid_traces;
    sum->is_saved_only = sum->traces == 0 && (sum->is_saved_only || other->is_saved_only);
    if (other->example && (!sum->example || other->example->size < sum->example->size))
        sum->example = other->example;
}

/* `numbers` has the sum's number for each of the sites'. */
static void add_modules(struct sites *sum, const struct sites *sites, const uint32_t *numbers)
{
    for (const struct module_sites *own = sites->modules;
         own != sites->modules + sites->module_count; own++) {
        bool is_there = false;
        for (size_t i = 0; i < sum->module_count; i++)
            is_there |= sum->modules[i].code == own->code;
        if (is_there)
            continue;
        struct module_sites copy = {own->code,
                                    memory_zeroed(own->code->count, sizeof *copy.numbers)};
        for (size_t i = 0; i < own->code->count; i++)
            copy.numbers[i] = own->numbers[i] ? numbers[own->numbers[i] - 1] + 1 : 0;
        APPEND(sum->modules, sum->module_count, copy);
    }
}

void sum_add_sites(struct sites *sum, const struct sites *sites)
{
    if (!sites->count)
        return;
    AUTO_FREE struct site *added = memory_copy(sites->items, sites->count * sizeof *added);
    AUTO_FREE uint32_t *numbers = memory_zeroed(sites->count, sizeof *numbers);
    AUTO_FREE struct site *old = sum->items;
    size_t old_count = sum->count;
    uint32_t next_number = (uint32_t)old_count;
    qsort(added, sites->count, sizeof *added, by_place);
    sum->items = memory_zeroed(old_count + sites->count, sizeof *sum->items);
    sum->count = 0;
    for (size_t i = 0, j = 0; i < old_count || j < sites->count; sum->count++) {
        int order = i == old_count      ? 1
                    : j == sites->count ? -1
                                        : compare_places(&old[i], &added[j]);
        struct site *site = &sum->items[sum->count];
        *site = order <= 0 ? old[i++] : added[j];
        if (order > 0)
            site->number = next_number++;
        if (order == 0)
            add_to(site, &added[j]);
        if (order >= 0)
            numbers[added[j++].number] = site->number;
    }
    sum->traces += sites->traces;
    sum->built = MAX(sum->built, sites->built);
    add_modules(sum, sites, numbers);
}
