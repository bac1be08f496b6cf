/* Reads a PNG image in two ways that libpng's own harness leaves out: with the simplified API, and
 * reduced to a few colours. The input's last byte, which is a part of a CRC, chooses the format and
 * the number of colours. */
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <png.h>
#include <zlib.h>

enum { MAX_SIDE = 256, MAX_PIXEL_BYTES = 8, SIGNATURE_BYTES = 8, CHUNK_OVERHEAD = 12 };

struct source {
    const uint8_t *data;
    size_t left;
};

/* The simplified API cannot be told to ignore them. */
static void mend_crcs(uint8_t *data, size_t size)
{
    for (size_t at = SIGNATURE_BYTES; at + CHUNK_OVERHEAD <= size;) {
        size_t length = png_get_uint_32(data + at);
        if (length > size - at - CHUNK_OVERHEAD)
            break;
        png_save_uint_32(data + at + 8 + length, crc32(0, data + at + 4, length + 4));
        at += length + CHUNK_OVERHEAD;
    }
}

static void read_simply(const uint8_t *data, size_t size, uint8_t choice)
{
    static const png_uint_32 formats[] = {
        PNG_FORMAT_GRAY,     PNG_FORMAT_GA,
        PNG_FORMAT_RGB,      PNG_FORMAT_RGBA,
        PNG_FORMAT_LINEAR_Y, PNG_FORMAT_LINEAR_RGB_ALPHA,
        PNG_FORMAT_ABGR,     PNG_FORMAT_RGBA_COLORMAP,
    };
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_memory(&image, data, size) && image.width <= MAX_SIDE &&
        image.height <= MAX_SIDE) {
        image.format = formats[choice % (sizeof formats / sizeof *formats)];
        uint8_t colours[PNG_MAX_PALETTE_LENGTH * MAX_PIXEL_BYTES];
        void *pixels =
            calloc(image.height, (size_t)image.width * PNG_IMAGE_PIXEL_SIZE(image.format));
        png_image_finish_read(&image, NULL, pixels, 0, colours);
        free(pixels);
    }
    png_image_free(&image);
}

static void read_source(png_structp png, png_bytep out, size_t size)
{
    struct source *source = png_get_io_ptr(png);
    if (size > source->left)
        png_longjmp(png, 1);
    memcpy(out, source->data, size);
    source->data += size;
    source->left -= size;
}

static void on_error(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void read_reduced_rows(png_structp png, png_infop info, int most_colours)
{
    png_colorp palette;
    int colours;
    png_read_info(png, info);
    if (!png_get_PLTE(png, info, &palette, &colours))
        return;
    png_set_quantize(png, palette, colours, most_colours, NULL, 0);
    png_uint_32 rows = png_set_interlace_handling(png) * png_get_image_height(png, info);
    png_read_update_info(png, info);
    uint8_t row[MAX_SIDE * MAX_PIXEL_BYTES];
    while (rows-- > 0)
        png_read_row(png, row, NULL);
    png_read_end(png, info);
}

static void read_reduced(const uint8_t *data, size_t size, uint8_t choice)
{
    struct source source = {data, size};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &source, read_source);
    png_set_user_limits(png, MAX_SIDE, MAX_SIDE);
    if (setjmp(png_jmpbuf(png)) == 0)
        read_reduced_rows(png, info, choice + 1);
    png_destroy_read_struct(&png, &info, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    uint8_t *mended = malloc(size);
    if (!mended)
        abort();
    memcpy(mended, data, size);
    mend_crcs(mended, size);
    read_simply(mended, size, data[size - 1]);
    read_reduced(mended, size, data[size - 1]);
    free(mended);
    return 0;
}
