/* A program whose subject needs a thread that a constructor starts. With -DLIBRARY it is only the
 * subject, with -DLINKED all but that, and with -DOWN_MAIN it calls bd_test. */
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>

int square_in_thread(int n);

#ifndef LINKED
static sem_t asked;
static sem_t answered;
static int number;

static void *serve(void *nothing)
{
    for (;;) {
        if (sem_wait(&asked) != 0)
            continue;
        number *= number;
        sem_post(&answered);
    }
    return nothing;
}

__attribute__((constructor)) static void start_server(void)
{
    pthread_t server;
    sem_init(&asked, 0, 0);
    sem_init(&answered, 0, 0);
    pthread_create(&server, NULL, serve, NULL);
    pthread_detach(server);
}

int square_in_thread(int n)
{
    number = n;
    sem_post(&asked);
    while (sem_wait(&answered) != 0)
        continue;
    return number;
}
#endif

#if defined(FOR_LIBFUZZER)
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size && square_in_thread(data[0]) == 'x' * 'x')
        raise(SIGSEGV);
    return 0;
}
#elif !defined(LIBRARY)
#include <bediv.h>

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

BD_PROPERTY(squares, c)
{
    int n = bd_int(c, 0, 99);
    BD_CHECK_EQ(c, square_in_thread(n), (long)n * n);
}

BD_PROPERTY(crashes, c)
{
    if (square_in_thread(bd_int(c, 0, 20)) > 300)
        raise(SIGSEGV);
}

BD_PROPERTY(needs_no_thread, c)
{
    BD_CHECK(c, bd_int(c, 0, 9) < 9);
}

static void *crash_soon(void *nothing)
{
    usleep(2000);
    raise(SIGSEGV);
    return nothing;
}

BD_PROPERTY(leaves_a_thread_that_crashes, c)
{
    static int cases;
    pthread_t thread;
    if (++cases == 100 && pthread_create(&thread, NULL, crash_soon, NULL) == 0)
        pthread_detach(thread);
    bd_maybe(c);
}

/* It leaves the thread idle, whose last branch might count in one run or the next. */
BD_PROPERTY(forks, c)
{
    int n = bd_int(c, 0, 3);
    if (fork() == 0) {
        if (n == 1)
            _exit(1);
        if (n == 2)
            _exit(4);
        _exit(0);
    }
    wait(NULL);
}
#endif

#ifdef OWN_MAIN
int main(int argc, char **argv)
{
    puts("before");
    if (getenv("READS") && getchar() != 'x')
        return 9;
    if (getenv("LOCKS") && flock(open("lock", O_CREAT | O_RDWR, 0600), LOCK_EX) != 0)
        return 9;
    if (getenv("READS") || getenv("LOCKS"))
        return bd_test("needs_no_thread");
    size_t size = 100 << 20;
    munmap(mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0), size);
    if (argc > 1)
        return bd_main(argc, argv);
    int first = bd_test("crashes");
    int second = bd_test("squares");
    printf("results %d %d %d\n", first, second, square_in_thread(3));
    return 0;
}
#endif
