/* libexec/bediv/as: the assembler that clang_stage.h describes. It gets GNU as's command line. */
#include "assembly/rewrite.h"
#include "base/file.h"
#include "base/process.h"
#include "clang_stage.h"

#include <string.h>
#include <unistd.h>

struct job {
    struct strings compiler, flags;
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
        } else if (strcmp(argv[i], "-defsym") == 0 && i + 1 < argc) {
            strings_add(&job->flags, text_format("-Wa,-defsym,%s", argv[++i]));
        } else if (!is_about_debugging(argv[i])) {
            strings_add(&job->flags, text_format("-Xassembler"));
            strings_add(&job->flags, text_format("%s", argv[i]));
        }
    }
    return job->compiler.count && job->input;
}

static bool assemble(struct job *job, const struct text *assembly)
{
    CLEANUP(text_free) struct text output = {0};
    strings_add_all(&job->compiler, &job->flags);
    /* Only DWARF 5 has a file 0, which makes the assembler use that version. It would warn of
     * clang's own list of files, some of which have no checksum. */
    for (const char *const *word =
             LIST("-fdebug-default-version=4", "-Wa,--no-warn", "-fintegrated-as",
                  "-Qunused-arguments", "-c", "-x", "assembler", "-", "-o", job->output);
         *word; word++)
        strings_add(&job->compiler, text_format("%s", *word));
    strings_add(&job->compiler, NULL);
    return process_run_showing_errors((const char *const *)job->compiler.items, assembly,
                                      &output) &&
           file_write_fd(STDOUT_FILENO, output.data, output.size);
}

int main(int argc, char **argv)
{
    static struct job job;
    CLEANUP(text_free) struct text original = {0};
    CLEANUP(text_free) struct text rewritten = {0};
    struct error error;
    if (!parse(&job, argc, argv))
        return (int)error_printf("%s is only for clang to run, under bediv-cc", argv[0]);
    if (!file_read(job.input, SIZE_MAX, &original, &error))
        return (int)error_print(&error);
    assembly_rewrite(text_view(&original), (struct rewriting){job.is_x86_64}, &rewritten);
    if (assemble(&job, &rewritten))
        return 0;
    return (int)error_printf("%s did not assemble. To see the place in the source, or if it builds "
                             "without bediv-cc, add -fintegrated-as.",
                             job.output);
}
