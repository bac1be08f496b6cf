/* A program with its own main, signal handlers, buffered output and exit handlers. */
#include <bediv.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static int setups;

BD_SETUP
{
    setups++;
}

BD_PROPERTY(passes, c)
{
    BD_CHECK_EQ(c, setups, 1);
    BD_CHECK(c, bd_int(c, 0, 9) < 10);
}

BD_PROPERTY(exits, c)
{
    exit(0);
}

static void on_signal(int number)
{
    (void)number;
}

static void say_goodbye(void)
{
    FILE *file = fopen("goodbyes", "a");
    fputs("goodbye\n", file);
    fclose(file);
}

int main(int argc, char **argv)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGSEGV, SIGPIPE};
    if (argc > 1)
        return argv[1][0] == '0' ? 0 : bd_main(argc, argv);
    FILE *log = fopen("log", "w");
    fputs("buffered\n", log);
    atexit(say_goodbye);
    for (size_t i = 0; i < 4; i++)
        signal(signals[i], on_signal);
    signal(SIGCHLD, SIG_IGN);
    int first = bd_test("passes");
    int second = bd_test("exits");
    int third = bd_test("absent");
    bd_main(3, (char *[]){argv[0], "replay", "saved.case", NULL});
    int fourth = bd_test("passes");
    int kept = signal(SIGCHLD, SIG_DFL) == SIG_IGN;
    for (size_t i = 0; i < 4; i++)
        kept += signal(signals[i], SIG_DFL) == on_signal;
    printf("results %d %d %d %d, handlers %d\n", first, second, third, fourth, kept);
    fclose(log);
    return 0;
}
