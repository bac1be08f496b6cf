/* Properties that take real files as seeds. */
#include <bediv.h>

#include <stdlib.h>
#include <string.h>

BD_PROPERTY(sentence, c)
{
    int before = bd_int(c, 3, 9);
    bd_slice text = bd_grammar(c, "g.g4", &(bd_grammar_options){getenv("START")});
    bd_input(c, text.data, text.size);
    BD_CHECK(c, before != 3 || !strstr(text.data, "needle"));
}

BD_PROPERTY(blob, c)
{
    bd_slice bytes = bd_bytes(c, 2, 6);
    BD_CHECK(c, bytes.size != 6 || memcmp(bytes.data, "needle", 6) != 0);
}

BD_PROPERTY(number, c)
{
    bd_int(c, 0, 9);
}
