#include "reader.h"

#include <png.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A few bytes can state a huge image, or inflate to a huge text. That is no bug of libpng's, but it
 * would be reported as a timeout or as a lack of memory. */
enum { MAX_SIDE = 512, MAX_CHUNK_BYTES = 256 << 10, MAX_CHUNKS = 100, MAX_ALLOCATION = 1 << 20 };

/* libpng leaves by longjmp, so all that must be freed is here, in the caller's frame. */
struct decoder {
    png_structp png;
    png_infop info;
    png_bytep row;
    const char *rest;
    size_t rest_size;
};

static void on_warning(png_structp png, png_const_charp message)
{
    struct reading *reading = png_get_error_ptr(png);
    snprintf(reading->message, sizeof reading->message, "%s", message);
}

static void on_error(png_structp png, png_const_charp message)
{
    on_warning(png, message);
    png_longjmp(png, 1);
}

/* libpng's own limit on a chunk does not stop it from allocating the length that one states. */
static png_voidp on_malloc(png_structp png, png_alloc_size_t size)
{
    (void)png;
    return size <= MAX_ALLOCATION ? malloc(size) : NULL;
}

static void on_free(png_structp png, png_voidp block)
{
    (void)png;
    free(block);
}

static void on_read(png_structp png, png_bytep out, size_t size)
{
    struct decoder *decoder = png_get_io_ptr(png);
    if (size > decoder->rest_size)
        png_error(png, "the file ends too soon");
    if (size)
        memcpy(out, decoder->rest, size);
    decoder->rest += size;
    decoder->rest_size -= size;
}

static void ask_for_rgba(png_structp png)
{
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    png_set_alpha_mode(png, PNG_ALPHA_PNG, PNG_DEFAULT_sRGB);
}

static void read_image(struct decoder *decoder, bool as_rgba, struct reading *reading)
{
    png_structp png = decoder->png;
    png_set_read_fn(png, decoder, on_read);
    png_set_user_limits(png, MAX_SIDE, MAX_SIDE);
    png_set_chunk_malloc_max(png, MAX_CHUNK_BYTES);
    png_set_chunk_cache_max(png, MAX_CHUNKS);
    png_read_info(png, decoder->info);
    if (as_rgba)
        ask_for_rgba(png);
    size_t passes = (size_t)png_set_interlace_handling(png);
    png_read_update_info(png, decoder->info);
    reading->width = png_get_image_width(png, decoder->info);
    reading->height = png_get_image_height(png, decoder->info);

    /* With no byte to spare, AddressSanitizer sees any overrun. */
    size_t row_size = png_get_rowbytes(png, decoder->info);
    decoder->row = calloc(1, row_size);
    if (!decoder->row)
        png_error(png, "there is no memory for a row");
    for (size_t i = 0; i < passes * reading->height; i++)
        png_read_row(png, decoder->row, NULL);
    png_read_end(png, decoder->info);
    if (as_rgba)
        reading->rgba_row_size = row_size;
}

static bool try_reading(struct decoder *decoder, bool as_rgba, struct reading *reading)
{
    if (setjmp(png_jmpbuf(decoder->png)))
        return false;
    read_image(decoder, as_rgba, reading);
    return true;
}

static bool decode(const void *data, size_t size, bool as_rgba, struct reading *reading)
{
    struct decoder decoder = {.rest = data, .rest_size = size};
    decoder.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, reading, on_error, on_warning,
                                           NULL, on_malloc, on_free);
    decoder.info = png_create_info_struct(decoder.png);
    bool is_read = decoder.info && try_reading(&decoder, as_rgba, reading);
    png_destroy_read_struct(&decoder.png, &decoder.info, NULL);
    free(decoder.row);
    return is_read;
}

/* libpng has other code for pixels as they are stored than for those that it converts. */
bool read_png(const void *data, size_t size, struct reading *reading)
{
    *reading = (struct reading){0};
    return decode(data, size, false, reading) && decode(data, size, true, reading);
}
