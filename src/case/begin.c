/* bd_begin is a member of the archive by itself, so it is linked only into programs that call it.
 * That tells the engine, before the first run, whether a case may still have a window to open. */
#include "case/case.h"

void bd_begin(bd_case *c)
{
    bd_impl_begin(c);
}
