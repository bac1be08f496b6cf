/* Calls of bd_event and bd_maximize. With -DPROGRAM it is a whole program instead. */
#include <bediv.h>

#include <math.h>
#include <pthread.h>
#include <stdio.h>

#ifdef PROGRAM
int main(void)
{
    bd_event(NULL, "first bit", getchar() & 1);
    return 0;
}
#else

BD_SETUP
{
    bd_event(NULL, "in the setup", 1);
}

BD_PROPERTY(quarters, c)
{
    int number = bd_int(c, 0, 99);
    for (int i = 0; i < 3; i++)
        bd_event(c, "is high \x1b[31m", number / 75);
    bd_event(c, "remainder", number % 20 - 10);
}

BD_PROPERTY(sum, c)
{
    double sum = 0;
    for (int i = 0; i < 10; i++)
        sum += bd_int(c, 0, 1000);
    bd_maximize(c, "sum", sum / 8);
    bd_maximize(c, "sum", NAN);
    bd_maximize(c, "sum", -1);
}

BD_PROPERTY(highest_valid, c)
{
    int number = bd_int(c, -1000, -1);
    bd_maximize(c, "number", number);
    BD_ASSUME(c, number <= -400);
}

static void *report_from_thread(void *number)
{
    bd_event(NULL, "in a thread", *(int *)number);
    return NULL;
}

BD_PROPERTY(threaded, c)
{
    int number = bd_int(c, 0, 2);
    pthread_t thread;
    pthread_create(&thread, NULL, report_from_thread, &number);
    pthread_join(thread, NULL);
}

BD_PROPERTY(too_many, c)
{
    char label[16];
    snprintf(label, sizeof label, "label %d", bd_int(c, 0, 99));
    bd_event(c, "wide", bd_int(c, 0, 1 << 30));
    bd_event(c, label, 0);
}

BD_PROPERTY(no_score, c)
{
    bd_maybe(c);
    bd_maximize(c, "quotient", __builtin_nan(""));
}

BD_PROPERTY(long_label, c)
{
    bd_event(NULL, "0123456789012345678901234567890123456789012345678901234567890123", 0);
}
#endif
