/* Properties that do the same work in different processes. `work` has four ways through it. */
#include <bediv.h>

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MANY = 12 };

static volatile int sink;
static volatile int mark = 1; /* small data, which lie in the same page as the counters */
static int requests[2], replies[2];

__attribute__((noinline)) static void work(int bits)
{
    if (bits & 1)
        sink = 1;
    if (bits & 2)
        sink = 2;
}

static int draw(bd_case *c)
{
    return (int)bd_int(c, 0, 3);
}

static int status_of(pid_t child)
{
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

static void in_child(int bits, void (*end)(void))
{
    pid_t child = fork();
    if (child == 0) {
        work(bits);
        end();
    }
    status_of(child);
}

static void end_at_once(void)
{
    _exit(0);
}

static void end_normally(void)
{
    exit(0);
}

static void end_by_exec(void)
{
    execl("/bin/true", "true", (char *)NULL);
    _exit(1);
}

static void end_by_signal(void)
{
    raise(SIGKILL);
}

BD_PROPERTY(ends_at_once, c)
{
    in_child(draw(c), end_at_once);
}

BD_PROPERTY(ends_normally, c)
{
    in_child(draw(c), end_normally);
}

BD_PROPERTY(ends_by_exec, c)
{
    in_child(draw(c), end_by_exec);
}

BD_PROPERTY(ends_by_signal, c)
{
    in_child(draw(c), end_by_signal);
}

/* The child stops itself in a system call, so it has no hit after its parent has seen that. */
BD_PROPERTY(is_killed, c)
{
    int bits = draw(c);
    pid_t child = fork();
    if (child == 0) {
        work(bits);
        raise(SIGSTOP);
    }
    waitpid(child, NULL, WUNTRACED);
    kill(child, SIGKILL);
    status_of(child);
}

/* One bit is the grandchild's, and the other is the child's after it has forked. */
BD_PROPERTY(grandchild, c)
{
    int bits = draw(c);
    pid_t child = fork();
    if (child == 0) {
        in_child(bits & 1, end_at_once);
        work(bits & 2);
        _exit(0);
    }
    status_of(child);
}

/* One bit is the first child's, and the other is the last one's. */
BD_PROPERTY(many, c)
{
    int bits = draw(c);
    pid_t children[MANY];
    for (int i = 0; i < MANY; i++) {
        if ((children[i] = fork()) == 0) {
            work(bits & ((i == 0) + 2 * (i == MANY - 1)));
            _exit(0);
        }
    }
    for (int i = 0; i < MANY; i++)
        status_of(children[i]);
}

static void serve(void)
{
    close(requests[1]);
    for (char bits = 0; read(requests[0], &bits, 1) == 1; sink = (int)write(replies[1], &bits, 1))
        work(bits);
    _exit(0);
}

BD_SETUP
{
    if (getenv("FORKS_SERVER") && pipe(requests) == 0 && pipe(replies) == 0 && fork() == 0)
        serve();
}

BD_PROPERTY(server, c)
{
    char bits = (char)draw(c);
    BD_CHECK(c, write(requests[1], &bits, 1) == 1 && read(replies[0], &bits, 1) == 1);
}

/* Only the middle child counts, and its own window changes nothing. */
#ifdef WINDOWS
BD_PROPERTY(window, c)
{
    in_child(draw(c), end_at_once);
    int bit = draw(c) & 1;
    bd_begin(c);
    pid_t child = fork();
    if (child == 0) {
        work(bit);
        bd_end(c);
        bd_begin(c);
        _exit(0);
    }
    status_of(child);
    bd_end(c);
    in_child(draw(c), end_at_once);
}
#endif

/* The work is done once either way, before the fork or after it, by the same code. */
BD_PROPERTY(before_or_after, c)
{
    volatile int early = (int)bd_int(c, 0, 1);
    work(early);
    in_child(early ^ 1, end_at_once);
}

/* Each generation changes the mark, and checks that the next did not. */
static bool keeps_its_mark(int generations)
{
    int own = ++mark;
    pid_t child = generations ? fork() : 1;
    if (child == 0)
        _exit(mark != own || !keeps_its_mark(generations - 1));
    return (!generations || status_of(child) == 0) && mark == own;
}

BD_PROPERTY(data_is_private, c)
{
    BD_CHECK(c, keeps_its_mark(draw(c)));
}

static void *fork_in_thread(void *result)
{
    *(bool *)result = keeps_its_mark(2);
    in_child(sink, end_at_once);
    return NULL;
}

BD_PROPERTY(from_a_thread, c)
{
    bool is_private = false;
    pthread_t thread;
    sink = draw(c);
    pthread_create(&thread, NULL, fork_in_thread, &is_private);
    pthread_join(thread, NULL);
    BD_CHECK(c, is_private);
}
