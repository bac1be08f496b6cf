/* libexec/bediv/as: the assembler that clang_stage.h describes. It gets GNU as's command line. */
#include "assembly/rewrite.h"
#include "base/file.h"
#include "clang_stage.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct job {
    struct strings compiler;
    struct text flags; /* as one -Wa, since an option and its value must stay together */
    const char *input, *output;
    bool is_x86_64;
};

/* The assembly has its own debug information, with its paths already mapped. */
static bool is_about_debugging(const char *option)
{
    return strcmp(option, "-g") == 0 || view_starts_with(view_of(option), "-gdwarf-");
}

/* clang puts the input straight after the output. */
static bool parse(struct job *job, int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (view_starts_with(view_of(argv[i]), COMPILER_OPTION)) {
            strings_add(&job->compiler, text_format("%s", argv[i] + strlen(COMPILER_OPTION)));
        } else if (strcmp(argv[i], "-o") == 0 && i + 2 < argc) {
            job->output = argv[++i];
            job->input = argv[++i];
        } else if (strcmp(argv[i], "--64") == 0) {
            job->is_x86_64 = true;
        } else if (strcmp(argv[i], "--debug-prefix-map") == 0) {
            i++;
        } else if (!is_about_debugging(argv[i])) {
            text_printf(&job->flags, ",%s", argv[i]);
        }
    }
    return job->compiler.count && job->input;
}

/* Leaves the rewritten assembly on standard input. */
static bool rewrite(const struct job *job, struct error *error)
{
    CLEANUP(text_free) struct text original = {0};
    CLEANUP(text_free) struct text rewritten = {0};
    if (!file_read(job->input, SIZE_MAX, &original, error))
        return false;
    assembly_rewrite(text_view(&original), (struct rewriting){job->is_x86_64}, &rewritten);
    int fd = memfd_create("assembly", 0);
    return (fd >= 0 && file_write_fd(fd, rewritten.data, rewritten.size) &&
            lseek(fd, 0, SEEK_SET) == 0 && dup2(fd, STDIN_FILENO) >= 0) ||
           error_set(error, "cannot keep the assembly of %s: %s", job->output, strerror(errno));
}

int main(int argc, char **argv)
{
    static struct job job;
    struct error error;
    /* It would warn of clang's own list of files, some of which have no checksum. */
    text_puts(&job.flags, "-Wa,--no-warn");
    if (!parse(&job, argc, argv))
        return (int)error_printf("%s is only for clang to run, under bediv-cc", argv[0]);
    if (!rewrite(&job, &error))
        return (int)error_print(&error);
    /* Only DWARF 5 has a file 0, which makes the assembler use that version. */
    for (const char *const *word =
             LIST("-fdebug-default-version=4", job.flags.data, "-fintegrated-as",
                  "-Qunused-arguments", "-c", "-x", "assembler", "-", "-o", job.output);
         *word; word++)
        strings_add(&job.compiler, text_format("%s", *word));
    strings_add(&job.compiler, NULL);
    execvp(job.compiler.items[0], job.compiler.items);
    return (int)error_printf("cannot run the compiler %s: %s", job.compiler.items[0],
                             strerror(errno));
}
