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

#include <sys/wait.h>
#include <unistd.h>

BD_PROPERTY(squares, c)
{
    int n = bd_int(c, 0, 99);
    BD_CHECK_EQ(c, square_in_thread(n), n * n);
}

BD_PROPERTY(crashes, c)
{
    if (square_in_thread(bd_int(c, 0, 20)) > 300)
        raise(SIGSEGV);
}

BD_PROPERTY(forks, c)
{
    int n = square_in_thread(bd_int(c, 0, 3));
    if (fork() == 0) {
        if (n == 1)
            _exit(1);
        if (n == 4)
            _exit(4);
        _exit(0);
    }
    wait(NULL);
}
#endif

#ifdef OWN_MAIN
int main(void)
{
    puts("before");
    int first = bd_test("crashes");
    int second = bd_test("squares");
    printf("results %d %d %d\n", first, second, square_in_thread(3));
    return 0;
}
#endif
