/* The PNG example's reader with no generator, to be linked with the example. */
#include "../../examples/png/reader.h"

#include <bediv.h>

BD_PROPERTY(bytes, c)
{
    bd_slice file = bd_bytes(c, 0, SIZE_MAX);
    bd_input(c, file.data, file.size);
    struct reading reading;
    bd_begin(c);
    bool is_read = read_png(file.data, file.size, &reading);
    bd_end(c);
    BD_ASSUME(c, is_read);
}
