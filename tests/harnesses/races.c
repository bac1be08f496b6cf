/* For ThreadSanitizer: two races, a pair of locks in both orders, a bad access, and a property that
 * locks as it should. */
#include <bediv.h>

#include <pthread.h>

static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t second = PTHREAD_MUTEX_INITIALIZER;
static volatile long balance;
static volatile long visits;
static int *volatile nowhere = (int *)64;

static void *deposit(void *nothing)
{
    balance++;
    return nothing;
}

static void *visit(void *nothing)
{
    visits++;
    return nothing;
}

static void *deposit_in_order(void *is_reversed)
{
    pthread_mutex_lock(is_reversed ? &second : &first);
    pthread_mutex_lock(is_reversed ? &first : &second);
    deposit(NULL);
    pthread_mutex_unlock(&first);
    pthread_mutex_unlock(&second);
    return NULL;
}

static void run_twice(void *(*job)(void *))
{
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, job, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

BD_PROPERTY(locks, c)
{
    BD_REPEAT(c, 0, 3)
        run_twice(deposit_in_order);
}

BD_PROPERTY(races, c)
{
    int number = bd_int(c, 0, 99);
    if (number >= 80)
        run_twice(number >= 90 ? visit : deposit);
}

BD_PROPERTY(inverts, c)
{
    deposit_in_order(NULL);
    if (bd_int(c, 0, 99) >= 80)
        deposit_in_order(c);
}

BD_PROPERTY(crashes, c)
{
    if (bd_int(c, 0, 99) >= 80)
        *nowhere = 1;
}
