/* The subject of the campaigns that random_kills.py kills. Its corpus grows for a while, and its
 * six bugs are found one after another. */
#include <bediv.h>

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static volatile int sink;

BD_PROPERTY(six_bugs, c)
{
    bd_slice json = bd_json(c, NULL);
    bd_input(c, json.data, json.size);
    for (size_t i = 0; i < json.size; i++) {
        if (json.data[i] == '[')
            sink++;
        else if (json.data[i] == ':')
            sink--;
        else if (json.data[i] == '\\')
            sink = 0;
    }
    BD_CHECK(c, !strstr(json.data, "[null,true"));
    BD_CHECK(c, !strstr(json.data, "[[[false"));
    BD_CHECK(c, !strstr(json.data, "{},{},[]"));
    if (strstr(json.data, ":[true,f"))
        raise(SIGSEGV);
    if (strstr(json.data, "false]]}"))
        abort();
    if (strstr(json.data, "null,null,null"))
        exit(0);
}
