/* A member of the archive by itself, so it is linked only into a program that calls it. --bediv
 * then knows whether main can lead to such a call. */
#include "base/msan.h"
#include "bediv.h"
#include "cli/host.h"
#include "executor/properties.h"

int bd_test(const char *property)
{
    MSAN_IN_ENGINE;
    properties_note_use();
    return host_test(property, NULL);
}
