/* The way to generate a binary format: draw only what is free to vary, and compute the rest. Each
 * chunk's data goes into a buffer of its own, and put_chunk then adds the length and the CRC. So no
 * mutation can break those, and no run is wasted on the checks in front of the decoder. */
#include "generator.h"

#include <zlib.h>

enum colour { GREY = 0, RGB = 2, INDEXED = 3, GREY_ALPHA = 4, RGB_ALPHA = 6 };
enum { MAX_SIDE = 40, MAX_ROW = MAX_SIDE * 8 };

struct format {
    enum colour colour;
    int channels, depth;
};

struct image {
    bd_case *c;
    bd_buf *file;
    struct format format;
    int width, height, palette_size;
    bool is_interlaced;
};

/* ---- Building blocks ---- */

static void put_slice(bd_buf *out, bd_slice slice)
{
    bd_write(out, slice.data, slice.size);
}

static void put_number(bd_case *c, bd_buf *out, uint64_t lo, uint64_t hi, size_t width)
{
    bd_put_be(out, bd_uint64(c, lo, hi), width);
}

/* Repeats a few drawn bytes. The draw does not depend on `size`, so it survives a mutation of that.
 */
static void fill(bd_case *c, uint8_t *bytes, size_t size)
{
    bd_slice tile = bd_bytes(c, 1, 9);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)tile.data[i % tile.size];
}

static void put_filled(bd_case *c, bd_buf *out, size_t size)
{
    uint8_t *bytes = bd_alloc(c, size);
    fill(c, bytes, size);
    bd_write(out, bytes, size);
}

static bd_slice compressed(bd_case *c, bd_slice plain, int level)
{
    uLongf size = compressBound(plain.size);
    Bytef *bytes = bd_alloc(c, size);
    BD_CHECK_EQ(c, compress2(bytes, &size, (const Bytef *)plain.data, plain.size, level), Z_OK);
    return (bd_slice){(const char *)bytes, size};
}

static void put_chunk(const struct image *image, const char *type, bd_slice data)
{
    uLong crc = crc32_z(0, (const Bytef *)type, 4);
    bd_put_be(image->file, data.size, 4);
    bd_write(image->file, type, 4);
    put_slice(image->file, data);
    bd_put_be(image->file, crc32_z(crc, (const Bytef *)data.data, data.size), 4);
}

typedef void writer(bd_case *c, const struct image *image, bd_buf *data);

/* As a span, a chunk can be swapped for one from another case. Its type is the origin. */
static void write_chunk(const struct image *image, const char *type, writer *write)
{
    BD_SPAN_AS(image->c, crc32_z(0, (const Bytef *)type, 4));
    bd_buf *data = bd_buf_new(image->c);
    write(image->c, image, data);
    put_chunk(image, type, bd_buf_slice(data));
}

static void maybe_write_chunk(const struct image *image, const char *type, writer *write)
{
    BD_SPAN(image->c);
    if (bd_chance(image->c, 0.25))
        write_chunk(image, type, write);
}

/* ---- Chunks that describe the colours ---- */

static bool is_grey(const struct image *image)
{
    return image->format.colour == GREY || image->format.colour == GREY_ALPHA;
}

static void write_gamma(bd_case *c, const struct image *image, bd_buf *data)
{
    (void)image;
    put_number(c, data, 1000, 1000000, 4);
}

/* White, red, green and blue must span a triangle, so they stay near those of sRGB. */
static void write_chromaticities(bd_case *c, const struct image *image, bd_buf *data)
{
    static const uint64_t usual[] = {31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000};
    (void)image;
    for (size_t i = 0; i < 8; i++)
        put_number(c, data, usual[i] - 1000, usual[i] + 1000, 4);
}

static void write_rendering_intent(bd_case *c, const struct image *image, bd_buf *data)
{
    (void)image;
    put_number(c, data, 0, 3, 1);
}

static void put_keyword(bd_case *c, bd_buf *data)
{
    put_slice(data, bd_regex(c, "Title|Comment|[!-~]{1,39}( [!-~]{1,39})?"));
    bd_put_be(data, 0, 1);
}

/* An ICC profile's header, and a table of tags that all point to the bytes after it. */
static void write_profile(bd_case *c, const struct image *image, bd_buf *data)
{
    enum { TAG_SIZE = 16 };
    static const char zeros[48];
    size_t tags = bd_uint64(c, 0, 3);
    size_t table_end = 132 + 12 * tags;
    bd_buf *profile = bd_buf_new(c);
    bd_put_be(profile, table_end + TAG_SIZE, 4);
    bd_write(profile, "none\2\0\0\0", 8);
    bd_printf(profile, "mntr%sXYZ ", is_grey(image) ? "GRAY" : "RGB ");
    bd_write(profile, zeros, 12);
    bd_puts(profile, "acsp");
    bd_write(profile, zeros, 24);
    put_number(c, profile, 0, 3, 4);                           /* the rendering intent */
    bd_write(profile, "\0\0\xf6\xd6\0\1\0\0\0\0\xd3\x2d", 12); /* the illuminant D50 */
    bd_write(profile, zeros, 48);
    bd_put_be(profile, tags, 4);
    for (size_t i = 0; i < tags; i++) {
        put_slice(profile, bd_regex(c, "desc|wtpt|[rgb](XYZ|TRC)"));
        bd_put_be(profile, table_end, 4);
        put_number(c, profile, 0, TAG_SIZE, 4);
    }
    put_filled(c, profile, TAG_SIZE);
    put_keyword(c, data);
    bd_put_be(data, 0, 1);
    /* libpng takes a chunk of under 92 bytes for a truncated one. */
    put_slice(data, compressed(c, bd_buf_slice(profile), Z_NO_COMPRESSION));
}

static void write_significant_bits(bd_case *c, const struct image *image, bd_buf *data)
{
    bool is_indexed = image->format.colour == INDEXED;
    for (int i = 0; i < (is_indexed ? 3 : image->format.channels); i++)
        put_number(c, data, 1, is_indexed ? 8 : (uint64_t)image->format.depth, 1);
}

/* These three ways to name the colour space would contradict each other. */
static void put_colour_space(const struct image *image)
{
    BD_SPAN(image->c);
    size_t way = bd_weighted(image->c, (const unsigned[]){6, 1, 1}, 3);
    if (way == 0) {
        maybe_write_chunk(image, "gAMA", write_gamma);
        maybe_write_chunk(image, "cHRM", write_chromaticities);
    } else if (way == 1) {
        write_chunk(image, "sRGB", write_rendering_intent);
    } else {
        write_chunk(image, "iCCP", write_profile);
    }
}

static void write_palette(bd_case *c, const struct image *image, bd_buf *data)
{
    put_filled(c, data, 3 * (size_t)image->palette_size);
}

static void write_histogram(bd_case *c, const struct image *image, bd_buf *data)
{
    put_filled(c, data, 2 * (size_t)image->palette_size);
}

static void write_one_colour(bd_case *c, const struct image *image, bd_buf *data)
{
    if (image->format.colour == INDEXED)
        put_number(c, data, 0, (uint64_t)image->palette_size - 1, 1);
    else
        for (int i = 0; i < (is_grey(image) ? 1 : 3); i++)
            put_number(c, data, 0, (1U << image->format.depth) - 1, 2);
}

static void write_transparency(bd_case *c, const struct image *image, bd_buf *data)
{
    if (image->format.colour == INDEXED)
        put_filled(c, data, bd_uint64(c, 1, (uint64_t)image->palette_size));
    else
        write_one_colour(c, image, data);
}

static void put_colours(struct image *image)
{
    enum colour colour = image->format.colour;
    put_colour_space(image);
    maybe_write_chunk(image, "sBIT", write_significant_bits);
    /* A true-colour image may suggest a palette. */
    if (colour == INDEXED || (!is_grey(image) && bd_chance(image->c, 0.1))) {
        image->palette_size =
            bd_int(image->c, 1, colour == INDEXED ? 1 << image->format.depth : 256);
        write_chunk(image, "PLTE", write_palette);
        maybe_write_chunk(image, "hIST", write_histogram);
    }
    if (colour != GREY_ALPHA && colour != RGB_ALPHA)
        maybe_write_chunk(image, "tRNS", write_transparency);
    maybe_write_chunk(image, "bKGD", write_one_colour);
}

/* ---- Other ancillary chunks ---- */

/* Two numbers and their unit: the resolution in pHYs, or the position in oFFs. */
static void write_pair(bd_case *c, const struct image *image, bd_buf *data)
{
    (void)image;
    put_number(c, data, 0, INT32_MAX, 4);
    put_number(c, data, 0, INT32_MAX, 4);
    put_number(c, data, 0, 1, 1);
}

static void write_time(bd_case *c, const struct image *image, bd_buf *data)
{
    (void)image;
    put_number(c, data, 0, UINT16_MAX, 2);
    put_number(c, data, 1, 12, 1);
    put_number(c, data, 1, 31, 1);
    put_number(c, data, 0, 23, 1);
    put_number(c, data, 0, 59, 1);
    put_number(c, data, 0, 60, 1);
}

static void put_international_text(bd_case *c, bd_buf *data)
{
    bool is_compressed = bd_maybe(c);
    bd_put_be(data, is_compressed, 1);
    bd_put_be(data, 0, 1);
    put_slice(data, bd_regex(c, "([a-z]{2}(-[A-Z]{2})?)?\\0.{0,20}\\0")); /* language, keyword */
    bd_slice text = bd_regex(c, "[^\\0]{0,300}");
    put_slice(data, is_compressed ? compressed(c, text, Z_BEST_SPEED) : text);
}

/* Each round of a BD_REPEAT is a span, so the search can drop, copy or move one of these. */
static void put_texts(const struct image *image)
{
    enum { PLAIN, COMPRESSED, INTERNATIONAL, PRIVATE };
    static const char *const types[] = {"tEXt", "zTXt", "iTXt", "prIv"};
    bd_case *c = image->c;
    BD_REPEAT(c, 0, 2) {
        size_t kind = bd_choose(c, 4);
        bd_buf *data = bd_buf_new(c);
        put_keyword(c, data);
        if (kind == PLAIN) {
            put_slice(data, bd_string(c, NULL, 0, 300));
        } else if (kind == COMPRESSED) {
            bd_put_be(data, 0, 1);
            put_slice(data, compressed(c, bd_string(c, NULL, 0, 300), Z_BEST_SPEED));
        } else if (kind == INTERNATIONAL) {
            put_international_text(c, data);
        } else {
            put_slice(data, bd_bytes(c, 0, 100));
        }
        put_chunk(image, types[kind], bd_buf_slice(data));
    }
}

/* ---- The pixels ---- */

/* Brings each index in a byte into the palette. */
static uint8_t within_palette(const struct image *image, unsigned byte)
{
    unsigned mask = (1U << image->format.depth) - 1;
    unsigned result = 0;
    for (int shift = 0; shift < 8; shift += image->format.depth)
        result |= (byte >> shift & mask) % (unsigned)image->palette_size << shift;
    return (uint8_t)result;
}

/* Any bytes are a filtered row, unless they could decode to an index that the palette lacks. */
static void put_row(const struct image *image, bd_buf *rows, int width)
{
    BD_SPAN(image->c);
    struct format format = image->format;
    bool lacks_indexes = format.colour == INDEXED && image->palette_size < 1 << format.depth;
    size_t size = (size_t)(width * format.channels * format.depth + 7) / 8;
    uint8_t row[MAX_ROW];
    put_number(image->c, rows, 0, lacks_indexes ? 0 : 4, 1); /* the filter */
    fill(image->c, row, size);
    for (size_t i = 0; lacks_indexes && i < size; i++)
        row[i] = within_palette(image, row[i]);
    bd_write(rows, row, size);
}

/* An interlaced image is seven smaller ones, each from a grid of its pixels. */
static bd_slice draw_rows(const struct image *image)
{
    static const struct grid {
        int x, y, x_step, y_step;
    } whole = {0, 0, 1, 1}, adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                       {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    bd_buf *rows = bd_buf_new(image->c);
    for (int pass = 0; pass < (image->is_interlaced ? 7 : 1); pass++) {
        struct grid grid = image->is_interlaced ? adam7[pass] : whole;
        int width = (image->width - grid.x + grid.x_step - 1) / grid.x_step;
        for (int y = grid.y; width > 0 && y < image->height; y += grid.y_step)
            put_row(image, rows, width);
    }
    return bd_buf_slice(rows);
}

/* One stream of compressed rows may be cut into chunks anywhere. */
static void put_pixels(const struct image *image)
{
    BD_SPAN(image->c);
    int level = bd_int(image->c, Z_NO_COMPRESSION, Z_BEST_COMPRESSION);
    bd_slice rest = compressed(image->c, draw_rows(image), level);
    BD_REPEAT(image->c, 0, 2) {
        size_t size = bd_uint64(image->c, 0, rest.size - 1);
        put_chunk(image, "IDAT", (bd_slice){rest.data, size});
        rest = (bd_slice){rest.data + size, rest.size - size};
    }
    put_chunk(image, "IDAT", rest);
}

/* ---- The file ---- */

static void write_header(bd_case *c, const struct image *image, bd_buf *data)
{
    (void)c;
    bd_put_be(data, (uint64_t)image->width, 4);
    bd_put_be(data, (uint64_t)image->height, 4);
    bd_put_be(data, (uint64_t)image->format.depth, 1);
    bd_put_be(data, image->format.colour, 1);
    bd_put_be(data, 0, 2); /* the only methods of compression and filtering */
    bd_put_be(data, image->is_interlaced, 1);
}

bd_slice generate_png(bd_case *c)
{
    static const struct format formats[] = {
        {GREY, 1, 8},        {GREY, 1, 1},      {GREY, 1, 2},      {GREY, 1, 4},
        {GREY, 1, 16},       {RGB, 3, 8},       {RGB, 3, 16},      {INDEXED, 1, 1},
        {INDEXED, 1, 2},     {INDEXED, 1, 4},   {INDEXED, 1, 8},   {GREY_ALPHA, 2, 8},
        {GREY_ALPHA, 2, 16}, {RGB_ALPHA, 4, 8}, {RGB_ALPHA, 4, 16}};
    struct image image = {.c = c, .file = bd_buf_new(c)};
    image.format = formats[bd_choose(c, sizeof formats / sizeof *formats)];
    image.is_interlaced = bd_maybe(c);
    image.width = bd_int(c, 1, MAX_SIDE);
    image.height = bd_int(c, 1, MAX_SIDE);

    bd_puts(image.file, "\x89PNG\r\n\x1a\n");
    write_chunk(&image, "IHDR", write_header);
    put_colours(&image);
    maybe_write_chunk(&image, "pHYs", write_pair);
    maybe_write_chunk(&image, "oFFs", write_pair);
    put_texts(&image);
    put_pixels(&image);
    maybe_write_chunk(&image, "tIME", write_time);
    put_texts(&image);
    put_chunk(&image, "IEND", (bd_slice){"", 0});
    return bd_buf_slice(image.file);
}
