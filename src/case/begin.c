/* bd_begin has an object file to itself, so it is linked only into programs that call it. That
 * tells the engine, before the first run, whether a property may narrow what is measured to a
 * window between bd_begin and bd_end. */
#include "case/case.h"

void bd_begin(bd_case *c)
{
    bd_impl_begin(c);
}
