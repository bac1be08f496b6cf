#include "stage.h"

#include "assembly/rewrite.h"
#include "base/file.h"
#include "command_line.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void exit_with_error(const char *verb, const char *name)
{
    _exit((int)error_printf("cannot %s %s: %s", verb, name, strerror(errno)));
}

static _Noreturn void exec_or_exit(char **command)
{
    execvp(command[0], command);
    exit_with_error("run", command[0]);
}

/* Where the command names its output, if that is 64-bit x86 code whose data is near. gcc keeps each
 * compiler in a folder that is named for its target. */
static char **output_to_rewrite(char **command)
{
    if (!command_line_is_one_of(file_name(command[0]), LIST("cc1", "cc1plus")) ||
        !strstr(command[0], "x86_64"))
        return NULL;
    char **output = NULL;
    for (char **word = command + 1; *word; word++) {
        if (command_line_is_one_of(*word, LIST("-E", "-fsyntax-only", "-m16", "-m32", "-mx32",
                                               "-mcmodel=medium", "-mcmodel=large")) ||
            strncmp(*word, "--output-pch", strlen("--output-pch")) == 0)
            return NULL;
        if (strcmp(*word, "-o") == 0 && word[1])
            output = ++word;
    }
    return output;
}

static bool checks_trap(char **command)
{
    for (; *command; command++)
        if (strcmp(*command, "-fsanitize-undefined-trap-on-error") == 0 ||
            view_starts_with(view_of(*command), "-fsanitize-trap"))
            return true;
    return false;
}

/* Takes trace-cmp from the compiler, if its comparisons can have sites instead. Under LTO it writes
 * no code yet. */
static bool drop_comparison_calls(char **command)
{
    char **option = NULL;
    for (char **word = command + 1; *word; word++) {
        if (view_starts_with(view_of(*word), "-flto") || strcmp(*word, "-masm=intel") == 0)
            return false;
        if (strcmp(*word, GCC_COVERAGE) == 0)
            option = word;
    }
    if (option)
        *option = "-fsanitize-coverage=trace-pc";
    return option;
}

static _Noreturn void run_compiler(char **command, bool has_red_zone)
{
    struct strings words = {0};
    for (; *command; command++)
        strings_add(&words, *command);
    if (!has_red_zone)
        strings_add(&words, "-mno-red-zone");
    strings_add(&words, NULL);
    exec_or_exit(words.items);
}

static bool rewrite(struct rewriting rewriting, int from, FILE *to)
{
    CLEANUP(text_free) struct text original = {0};
    CLEANUP(text_free) struct text rewritten = {0};
    if (!file_read_fd(from, SIZE_MAX, &original))
        return false;
    assembly_rewrite(text_view(&original), rewriting, &rewritten);
    return fwrite(text_view(&rewritten).data, 1, rewritten.size, to) == rewritten.size &&
           fclose(to) == 0;
}

void stage_run(char **command)
{
    char **output = output_to_rewrite(command);
    if (!output)
        exec_or_exit(command);
    const char *path = *output;
    FILE *to = strcmp(path, "-") == 0 ? stdout : fopen(path, "we");
    if (!to)
        exit_with_error("write", path);
    struct rewriting rewriting = {drop_comparison_calls(command), checks_trap(command)};
    int ends[2];
    pid_t compiler = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (compiler < 0)
        exit_with_error("run", command[0]);
    if (compiler == 0) {
        dup2(ends[1], STDOUT_FILENO);
        *output = "-";
        run_compiler(command, !rewriting.adds_sites);
    }
    close(ends[1]);
    if (!rewrite(rewriting, ends[0], to))
        exit_with_error("write", path);
    int status = 0;
    while (waitpid(compiler, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFSIGNALED(status)) {
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_ERROR);
}
