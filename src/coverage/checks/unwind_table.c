#include "coverage/checks/unwind_table.h"

#include <string.h>

/* DWARF's encodings of a pointer: a format in the low four bits, and what it is relative to. */
enum {
    ULEB128 = 0x01,
    UDATA4 = 0x03,
    SDATA4 = 0x0b,
    FORMAT = 0x0f,
    SIGNED = 0x08,
    FROM_ITSELF = 0x10,
    FROM_HEADER = 0x30,
    OMITTED = 0xff,
};

/* As all linkers write .eh_frame_hdr. Pairs of a function's start and its description follow. */
enum { HEADER_SIZE = 12, COUNT_AT = 8, ENTRY_SIZE = 8 };
static const uint8_t usual_header[] = {1, FROM_ITSELF | SDATA4, UDATA4, FROM_HEADER | SDATA4};

static uint64_t take_leb128(const uint8_t **at)
{
    uint64_t value = 0;
    unsigned shift = 0;
    do {
        value |= (uint64_t)(**at & 0x7f) << shift % 64;
        shift += 7;
    } while (*(*at)++ & 0x80);
    return value;
}

static uint64_t take_fixed(const uint8_t **at, size_t size, bool is_signed)
{
    uint64_t value = 0;
    memcpy(&value, *at, size);
    *at += size;
    uint64_t sign = (uint64_t)is_signed << (8 * size - 1);
    return (value ^ sign) - sign;
}

static uintptr_t take(const uint8_t **at, unsigned encoding)
{
    uintptr_t place = (uintptr_t)*at;
    unsigned format = encoding & FORMAT & ~(unsigned)SIGNED;
    size_t size = format == 2 ? 2 : format == UDATA4 ? 4 : 8;
    uintptr_t value = format == ULEB128 ? take_leb128(at) : take_fixed(at, size, encoding & SIGNED);
    return value && encoding & FROM_ITSELF ? place + value : value;
}

struct unwind_table unwind_table_of(const struct object *object)
{
    const ElfW(Phdr) *segment = object_segment(object, PT_GNU_EH_FRAME, 0);
    if (!segment || segment->p_memsz < HEADER_SIZE)
        return (struct unwind_table){0};
    const uint8_t *header = (const uint8_t *)(object->bias + segment->p_vaddr);
    const uint8_t *count = header + COUNT_AT;
    bool is_usual = memcmp(header, usual_header, sizeof usual_header) == 0;
    return (struct unwind_table){header, is_usual ? take(&count, UDATA4) : 0};
}

struct encodings {
    unsigned code, exception_table;
};

/* A common information entry says how the descriptions that refer to it are encoded. */
static struct encodings read_common_entry(const uint8_t *entry)
{
    enum { AUGMENTATION_AT = 9, NUMBERS_BEFORE_DATA = 4 };
    struct encodings encodings = {0, OMITTED};
    const char *letters = (const char *)entry + AUGMENTATION_AT;
    const uint8_t *at = (const uint8_t *)letters + strlen(letters) + 1;
    if (*letters != 'z')
        return encodings;
    for (size_t i = 0; i < NUMBERS_BEFORE_DATA; i++)
        take_leb128(&at);
    for (; *letters; letters++) {
        unsigned encoding = strchr("RLP", *letters) ? *at++ : 0;
        if (*letters == 'R')
            encodings.code = encoding;
        else if (*letters == 'L')
            encodings.exception_table = encoding;
        else if (*letters == 'P')
            take(&at, encoding);
    }
    return encodings;
}

static void find_call_sites(struct unwind_function *function, const uint8_t *at)
{
    bool pads_count_from_start = at && *at++ == OMITTED;
    if (!pads_count_from_start)
        return;
    bool has_types = *at++ != OMITTED;
    if (has_types)
        take_leb128(&at);
    function->call_site_encoding = *at++;
    size_t size = take_leb128(&at);
    function->call_sites = at;
    function->call_sites_end = at + size;
}

struct unwind_function unwind_table_function(const struct unwind_table *table, size_t index)
{
    const uint8_t *at = table->header + HEADER_SIZE + index * ENTRY_SIZE + ENTRY_SIZE / 2;
    at = (const uint8_t *)((uintptr_t)table->header + take(&at, SDATA4)) + sizeof(uint32_t);
    const uint8_t *link = at;
    struct encodings encodings = read_common_entry(link - take(&at, UDATA4));
    struct unwind_function function = {take(&at, encodings.code)};
    function.end = function.start + take(&at, encodings.code & FORMAT);
    if (encodings.exception_table != OMITTED && take_leb128(&at))
        find_call_sites(&function, (const uint8_t *)take(&at, encodings.exception_table));
    return function;
}

bool unwind_table_take_call_site(struct unwind_function *function, struct call_site *site)
{
    if ((uintptr_t)function->call_sites >= (uintptr_t)function->call_sites_end)
        return false;
    site->start = function->start + take(&function->call_sites, function->call_site_encoding);
    site->end = site->start + take(&function->call_sites, function->call_site_encoding);
    uintptr_t pad = take(&function->call_sites, function->call_site_encoding);
    site->landing_pad = pad ? function->start + pad : 0;
    take_leb128(&function->call_sites);
    return true;
}
