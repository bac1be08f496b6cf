/* A program with its own main, which knows nothing of bediv. It reads the file that its last
 * argument names, or its standard input. An input that starts with a command does what that says,
 * if PROGRAM_OBEYS is set. PROGRAM_LOG names a file that gets a line about each run. */
#include <dirent.h>
#include <dlfcn.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char input[4096];
static size_t size;
static volatile int sink;
static void *volatile kept;
static int *volatile nowhere = (int *)64;
static sigjmp_buf recovery;
static char **arguments;

static bool says(const char *command)
{
    return strncmp(input, command, strlen(command)) == 0;
}

static void apologise(int number)
{
    (void)number;
    _exit(3);
}

static void raise_again(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void recover(int number)
{
    siglongjmp(recovery, number);
}

__attribute__((noinline)) static void write_badly(void)
{
    *nowhere = 1;
}

__attribute__((noinline)) static void spin(void)
{
    while (says("hang"))
        sink++;
}

__attribute__((noinline)) static void in_child(void)
{
    sink += input[5] == '!';
}

static void obey_about_signals(void)
{
    if (says("caught") || says("again"))
        signal(SIGSEGV, says("again") ? raise_again : apologise);
    if (says("recover"))
        sigaction(SIGSEGV, &(struct sigaction){.sa_handler = recover}, NULL);
    if (says("hang, and end on a signal"))
        signal(SIGXCPU, apologise);
    if ((says("crash") || says("caught") || says("again") || says("recover")) &&
        !sigsetjmp(recovery, 1))
        write_badly();
    if (says("group"))
        kill(0, SIGTERM);
}

static void obey_about_processes(void)
{
    if (says("child") && fork() == 0) {
        in_child();
        _exit(0);
    }
    if (says("bad child") && fork() == 0) {
        write_badly();
        _exit(0);
    }
    if (says("child") || says("bad child"))
        wait(NULL);
    if (says("restart") && !getenv("PROGRAM_RESTARTED") && setenv("PROGRAM_RESTARTED", "", 1) == 0)
        execv(arguments[0], arguments);
    if (says("daemon") && fork() == 0) {
        setsid();
        sleep(1000);
    }
    if (says("exec"))
        execlp("sh", "sh", "-c", "while :; do :; done", NULL);
}

static void obey(void)
{
    obey_about_signals();
    obey_about_processes();
    spin();
    if (says("sleep"))
        sleep(1000);
    while (says("swell"))
        kept = memset(malloc(1 << 20), 1, 1 << 20); // NOLINT(clang-analyzer-unix.Malloc)
    for (int i = 0; i < 20 && says("leak"); i++)
        kept = malloc(size);
    if (says("overrun") || says("restart")) {
        kept = malloc(size);
        sink = ((unsigned char *)kept)[size]; // NOLINT(clang-analyzer-core.uninitialized.Assign)
    }
    if (says("quit"))
        _exit(0);
}

static int count_entries(void)
{
    int count = 0;
    DIR *folder = opendir(".");
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count - 2;
}

/* Says what it finds, and then spoils all that it can. */
static void log_run(const char *log_path, const char *input_path)
{
    char setting[16] = "none";
    cpu_set_t allowed;
    FILE *settings = fopen(getenv("PROGRAM_READS") ? getenv("PROGRAM_READS") : "", "r+");
    FILE *log = fopen(log_path, "a");
    if (settings && fscanf(settings, "%15s", setting) == 1)
        fputs("spoilt", settings);
    sched_getaffinity(0, sizeof allowed, &allowed);
    fprintf(log, "%d %s %d %d ", count_entries(), setting, CPU_COUNT(&allowed),
            getenv("BEDIV_FORK_SERVER") || getenv("LD_BIND_NOW"));
    for (size_t i = 0; i < size; i++)
        fprintf(log, "%02x", (unsigned char)input[i]);
    fputs(".\n", log);
    fclose(log);
    mkdir("made", 0700);
    fclose(fopen("made/file", "w"));
    chmod("made", 0);
    if (input_path)
        remove(input_path);
}

int main(int argc, char **argv)
{
    const char *path = argc > 1 && argv[argc - 1][0] != '-' ? argv[argc - 1] : NULL;
    FILE *from = path ? fopen(path, "rb") : stdin;
    if (!from || (argc > 1 && strcmp(argv[1], "--usage") == 0)) {
        puts("usage: program [FILE]");
        return 2;
    }
    size = fread(input, 1, sizeof input - 1, from);
    arguments = argv;
    if (getenv("PROGRAM_REMOVES"))
        remove(argv[argc - 1]);
    if (getenv("PROGRAM_LOG"))
        log_run(getenv("PROGRAM_LOG"), path);
    if (getenv("PROGRAM_PLUGIN"))
        ((void (*)(int))dlsym(dlopen(getenv("PROGRAM_PLUGIN"), RTLD_NOW), "plugin"))(input[0]);
    if (getenv("PROGRAM_OBEYS"))
        obey();
    const char *trap = getenv("PROGRAM_TRAP");
    if (trap && strstr(input, trap))
        abort();
    printf("%zu bytes\n", size);
    return input[0] == 'R' ? 4 : 0;
}
