/* Built as several shared objects, each with its own name for the function. */
#ifndef NAME
#define NAME plugin
#endif

static volatile int sink;

void NAME(int flag);

void NAME(int flag)
{
    if (flag)
        sink = 1;
}
