/* Fuzzes libpng with generated PNG files. libpng may refuse a file; a crash, a hang or a leak is a
 * finding. The Makefile says how to build it with libpng's source, so that its coverage guides the
 * search. */
#include "generator.h"
#include "reader.h"

BD_PROPERTY(png, c)
{
    bd_slice generated = generate_png(c);
    /* At times this is a damaged file, or one of --seeds, or an earlier one after edits. */
    bd_slice file = bd_feed(c, generated.data, generated.size);

    struct reading reading;
    bd_begin(c); /* the generator's branches are not the subject's */
    bool is_read = read_png(file.data, file.size, &reading);
    bd_end(c);

    if (*reading.message)
        bd_note(c, "libpng says: %s", reading.message);
    BD_ASSUME(c, is_read);

    /* Callers size their buffers by this, whatever the file's own format is. */
    BD_CHECK_EQ(c, reading.rgba_row_size, 4 * reading.width);
}
