#include "inference/encoding.h"

enum { MOST_DECIMAL_DIGITS = 20, MOST_HEX_DIGITS = 16, BYTES_SAMPLED = 256, ODD_ONE_IN = 8 };

size_t encoding_width(uint64_t a, uint64_t b)
{
    size_t width = 1;
    while ((sign_extend(a, width) != a && truncate_to(a, width) != a) ||
           (sign_extend(b, width) != b && truncate_to(b, width) != b))
        width *= 2;
    return width;
}

static unsigned base_of(enum encoding encoding)
{
    return encoding == ENCODING_HEX ? 16 : 10;
}

uint64_t encoding_read(const char *bytes, struct number_place place)
{
    const char *start = bytes + place.at;
    uint64_t number = 0;
    if (place.encoding <= ENCODING_BIG) {
        for (size_t i = 0; i < place.size; i++)
            number = number << 8 |
                     (uint8_t)start[place.encoding == ENCODING_BIG ? i : place.size - 1U - i];
        return number;
    }
    bool is_negative = place.size && *start == '-';
    for (size_t i = is_negative; i < place.size; i++)
        number = number * base_of(place.encoding) + digit_value(start[i]);
    return is_negative ? 0 - number : number;
}

static struct view write_digits(struct view old, enum encoding encoding, uint64_t number,
                                char room[ENCODING_ROOM])
{
    bool is_hex = encoding == ENCODING_HEX;
    bool is_negative = !is_hex && (int64_t)number < 0;
    size_t least = is_hex || (old.size > 1 && *old.data == '0') ? old.size : 1;
    const char *digits = "0123456789abcdef";
    for (size_t i = 0; i < old.size; i++)
        if (old.data[i] >= 'A' && old.data[i] <= 'F')
            digits = "0123456789ABCDEF";
    char *end = room + ENCODING_ROOM;
    char *start = end;
    for (number = is_negative ? 0 - number : number;
         number || (size_t)(end - start) < MIN(least, MOST_DECIMAL_DIGITS);
         number /= base_of(encoding))
        *--start = digits[number % base_of(encoding)];
    if (is_negative)
        *--start = '-';
    return (struct view){start, (size_t)(end - start)};
}

struct view encoding_write(const char *bytes, struct number_place place, uint64_t number,
                           char room[ENCODING_ROOM])
{
    if (place.encoding > ENCODING_BIG)
        return write_digits((struct view){bytes + place.at, place.size}, place.encoding, number,
                            room);
    size_t size = MIN(place.size, sizeof number);
    for (size_t i = 0; i < size; i++)
        room[place.encoding == ENCODING_BIG ? size - 1 - i : i] = (char)(number >> 8 * i);
    return (struct view){room, size};
}

struct number_place encoding_digits_at(struct view bytes, size_t at, enum encoding encoding)
{
    unsigned base = base_of(encoding);
    size_t most = encoding == ENCODING_HEX ? MOST_HEX_DIGITS : MOST_DECIMAL_DIGITS;
    size_t end = at;
    while (end < bytes.size && end - at <= most && digit_value(bytes.data[end]) < base)
        end++;
    while (end > at && at && end - at <= most && digit_value(bytes.data[at - 1]) < base)
        at--;
    if (end == at || end - at > most)
        return (struct number_place){(uint32_t)end};
    at -= encoding == ENCODING_DECIMAL && at && bytes.data[at - 1] == '-';
    return (struct number_place){(uint32_t)at, (uint8_t)(end - at), (uint8_t)encoding};
}

bool encoding_is_text(struct view bytes)
{
    size_t size = MIN(bytes.size, BYTES_SAMPLED);
    size_t odd = 0;
    for (size_t i = 0; i < size; i++)
        odd += (uint8_t)(bytes.data[i] - ' ') > '~' - ' ' && (uint8_t)(bytes.data[i] - '\t') > 4;
    return odd * ODD_ONE_IN < size;
}
