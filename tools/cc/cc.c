/* bediv-cc and bediv-c++: stand in for a compiler, instrument what it compiles, and link bediv. */
#include "base/file.h"
#include "base/process.h"
#include "base/view.h"
#include "bediv.h"
#include "clang_stage.h"
#include "command_line.h"
#include "compiler.h"
#include "coverage/hooks/hooks.h"
#include "coverage/hooks/names.h"
#include "response_file.h"
#include "stage.h"

#include <errno.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#ifdef FOR_CXX
#define VARIABLE "BEDIV_CXX"
#define CLANG "clang++"
#define GCC "g++"
#define IS_FOR_CXX true
#else
#define VARIABLE "BEDIV_CC"
#define CLANG "clang"
#define GCC "gcc"
#define IS_FOR_CXX false
#endif

/* The compiler must leave these functions as calls, and the linker must send those to the wrappers.
 * Each wrapper is asked for by name, as a sanitizer's runtime has callbacks of its own, and a
 * static libc comes too late to ask. */
#define KEEP_CALL(name, ...) "-fno-builtin-" #name,
#define WRAP_CALL(name, ...) "-Wl,--wrap=" #name ",-u,__wrap_" #name,
#define EXPORT(name) "-Wl,--export-dynamic-symbol=" #name,
#define RENAME(name) "-D" #name "=" BD_IMPL_QUOTE(OWN_HOOK(name)),

static void add_all(struct strings *command, const char *const *words)
{
    for (; *words; words++)
        strings_add(command, text_format("%s", *words));
}

/* The variable names a program, or a launcher and a program such as "ccache gcc". */
static void add_compiler(struct strings *command)
{
    const char *named = getenv(VARIABLE);
    named = named ? named : "";
    struct view rest = view_trim(view_of(named));
    if (!rest.size || file_exists(named)) {
        add_all(command, LIST(rest.size ? named : process_on_path(CLANG) ? CLANG : GCC));
        return;
    }
    while (rest.size) {
        struct view word = view_take_word(&rest);
        strings_add(command, memory_copy(word.data, word.size));
    }
}

/* The prefix is found from this program's own place, so an installation can be moved. */
static char *find_prefix(void)
{
    char *prefix = file_this_program();
    for (int level = 0; level < 2 && strrchr(prefix, '/'); level++)
        *strrchr(prefix, '/') = '\0';
    return prefix;
}

/* gcc splits the value of -wrapper at commas. If this program's path has one, the assembly is not
 * rewritten, and the slower callback counts instead. */
static void add_gcc_flags(struct strings *command)
{
    AUTO_FREE char *self = file_this_program();
    add_all(command, LIST(GCC_COVERAGE));
    if (!strchr(self, ',')) {
        add_all(command, LIST("-wrapper"));
        strings_add(command, text_format("%s," STAGE_OPTION, self));
    }
}

/* The flags go straight to clang's compiler proper. Its driver would answer them by linking the
 * UBSan runtime, which may not be installed and mislabels crashes. fuzzer-no-link, given so, only
 * keeps the optimiser from turning branches into arithmetic. */
static void add_clang_flags(struct strings *command, const struct strings *compiler,
                            const struct command_line *line, const char *prefix)
{
    add_all(command, LIST("-Wno-unused-command-line-argument", "-Xclang",
                          "-fsanitize=fuzzer-no-link", "-Xclang", "-fsanitize-coverage-type=3",
                          "-Xclang", "-fsanitize-coverage-inline-8bit-counters", "-Xclang",
                          "-fsanitize-coverage-pc-table"));
    if (clang_stage_applies(compiler, line, prefix))
        clang_stage_add_flags(command, compiler, prefix);
    else
        add_all(command,
                LIST("-Xclang", CLANG_TRACE_CMP, "-Xclang", "-fsanitize-coverage-trace-div"));
}

/* These come before the user's flags, which can then override them. */
static void add_instrumentation(struct strings *command, const struct strings *compiler,
                                const struct command_line *line, const char *prefix)
{
    add_all(command, LIST("-g", "-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"));
    if (compiler_is_clang(compiler))
        add_clang_flags(command, compiler, line, prefix);
    else
        add_gcc_flags(command);
    add_all(command,
            (const char *const[]){WRAPPED_FUNCTIONS(KEEP_CALL) RENAMED_HOOKS(RENAME) NULL});
    /* A tail call hides its caller from a report, and from gcc's callback. */
    add_all(command, LIST("-fno-optimize-sibling-calls"));
}

/* bediv's folder is searched last, as it may be shared with other packages. */
static void add_headers(struct strings *command, const char *prefix)
{
    strings_add(command, text_format("-I%s/include", prefix));
    strings_add(command, text_format("-idirafter%s/include/bediv-fallback", prefix));
    glob_t copies = {0};
    if (glob("/usr/lib*/{,llvm*/lib/}clang/*/include/fuzzer/FuzzedDataProvider.h", GLOB_BRACE, NULL,
             &copies) == 0)
        strings_add(command, text_format("-DBD_IMPL_DATA_PROVIDER=\"%s\"",
                                         copies.gl_pathv[copies.gl_pathc - 1]));
    globfree(&copies);
}

/* libFuzzer is in C++, so a C compiler that links it adds that library, and builds rely on this. */
static void add_cxx_library(struct strings *command, const struct strings *compiler,
                            const struct command_line *line)
{
    const char *name = line->uses_libcxx      ? "libc++.so"
                       : line->has_static_cxx ? "libstdc++.a"
                                              : "libstdc++.so";
    AUTO_FREE char *question = text_format("-print-file-name=%s", name);
    CLEANUP(text_free) struct text path = compiler_ask(compiler, question);
    if (view_starts_with(text_view(&path), "/"))
        add_all(command, LIST(line->uses_libcxx      ? "-lc++"
                              : line->has_static_cxx ? "-l:libstdc++.a"
                                                     : "-lstdc++"));
}

/* A shared object gets only the hooks. A program gets the fork server, and the engine if it uses
 * that. Without the C library, it can have neither the server nor the wrappers. */
static bool add_libraries(struct strings *command, const struct strings *compiler,
                          const char *prefix, const struct command_line *line, bool links_fuzzer,
                          struct error *error)
{
    bool has_libc = !line->lacks_default_libraries || line->names_libc;
    AUTO_FREE char *library =
        text_format("%s/lib/%s", prefix, line->is_shared ? "libbediv-hooks.a" : "libbediv.a");
    if (has_libc)
        add_all(command, (const char *const[]){WRAPPED_FUNCTIONS(WRAP_CALL)
                                                   ALLOCATING_FUNCTIONS(WRAP_CALL) NULL});
    /* An object names this hook itself, but strip may have taken that out. */
    add_all(command, LIST("-Wl,-u," INCREMENT_HOOKS, "-Xlinker", library));
    if (!line->is_shared && has_libc) {
        add_all(command, LIST(PROGRAM_EXPORTS(EXPORT)
                                  SIGNAL_FUNCTIONS(WRAP_CALL) "-Wl,-u,bd_impl_link_preinit",
                              "-Wl,-u,bd_impl_link_fork_server", "-Wl,--push-state,--as-needed"));
        /* The engine's reference is weak, and would not take a harness from an archive. */
        if (links_fuzzer)
            add_all(command, LIST("-Wl,-u,LLVMFuzzerTestOneInput"));
        if (links_fuzzer && !IS_FOR_CXX && !line->lacks_default_libraries)
            add_cxx_library(command, compiler, line);
        add_all(command, LIST("-lm", "-ldl", "-lpthread", "-Wl,--pop-state"));
    }
    if (line->lacks_default_libraries && has_libc)
        add_all(command, LIST("-lc"));
    return file_exists(library) || error_set(error, "%s is missing; install bediv again", library);
}

/* Passes on an argument, but takes libFuzzer out of a list of sanitizers, as bediv stands in for
 * it. Returns whether the argument asked to link libFuzzer. */
static bool add_argument(struct strings *command, const char *argument)
{
    bool is_on = view_starts_with(view_of(argument), "-fsanitize=");
    if (!is_on && !view_starts_with(view_of(argument), "-fno-sanitize=")) {
        add_all(command, LIST(argument));
        return false;
    }
    struct view name = {argument, strcspn(argument, "=")};
    CLEANUP(text_free) struct text kept = {0};
    bool links_fuzzer = false;
    text_append(&kept, name.data, name.size);
    for (const char *before = "="; name.data[name.size];) {
        name.data += name.size + 1;
        name.size = strcspn(name.data, ",");
        links_fuzzer |= is_on && view_is(name, "fuzzer");
        if (!view_is(name, "fuzzer") && !view_is(name, "fuzzer-no-link")) {
            text_printf(&kept, "%s%.*s", before, (int)name.size, name.data);
            before = ",";
        }
    }
    if (strchr(kept.data, '='))
        add_all(command, LIST(kept.data));
    return links_fuzzer;
}

/* The arguments of a response file stay in one, as there may be too many for a command line. */
static bool add_arguments(struct strings *command, struct command_line *line, char **argv,
                          bool *links_fuzzer, struct error *error)
{
    CLEANUP(strings_free) struct strings given = {0};
    add_all(&given, (const char *const *)argv + 1);
    bool has_file = response_file_expand(&given);
    for (size_t i = 0; i < given.count; i++) {
        command_line_add(line, given.items[i]);
        *links_fuzzer |= add_argument(command, given.items[i]);
    }
    return !has_file || response_file_collapse(command, error);
}

static bool build_command(struct strings *command, char **argv, struct error *error)
{
    CLEANUP(strings_free) struct strings compiler = {0};
    CLEANUP(strings_free) struct strings arguments = {0};
    struct command_line line = {0};
    bool links_fuzzer = false;
    add_compiler(&compiler);
    if (compiler_mentions(&compiler, "bediv-c"))
        return error_set(error, VARIABLE " must name the real compiler, such as " CLANG " or " GCC);
    if (!add_arguments(&arguments, &line, argv, &links_fuzzer, error))
        return false;
    strings_add_all(command, &compiler);
    AUTO_FREE char *prefix = find_prefix();
    add_instrumentation(command, &compiler, &line, prefix);
    /* A sanitizer follows frame pointers for the stack of an allocation, which names a leak. */
    if (line.is_sanitized)
        add_all(command, LIST("-fno-omit-frame-pointer"));
    /* A linker may drop a shared object that has only the harness, as nothing before it calls that.
     */
    bool links = line.has_input && !line.stops_before_link;
    if (links && links_fuzzer)
        add_all(command, LIST("-Wl,--no-as-needed"));
    strings_add_all(command, &arguments);
    add_headers(command, prefix);
    return !links || add_libraries(command, &compiler, prefix, &line, links_fuzzer, error);
}

/* CMake cannot tell whether the stage applies, so bediv_instrument asks for the callbacks and has
 * the command pass through here. It starts with any other launchers, and then the compiler. */
static void build_launched_command(struct strings *command, char **argv)
{
    CLEANUP(strings_free) struct strings compiler = {0};
    CLEANUP(strings_free) struct strings expanded = {0};
    struct command_line line = {0};
    for (; *argv && **argv != '-' && **argv != '@'; argv++)
        add_all(command, LIST(*argv));
    if (command->count)
        add_all(&compiler, LIST(command->items[command->count - 1]));
    add_all(&expanded, (const char *const *)argv);
    response_file_expand(&expanded);
    for (size_t i = 0; i < expanded.count; i++)
        command_line_add(&line, expanded.items[i]);
    AUTO_FREE char *prefix = find_prefix();
    bool applies = compiler.count && clang_stage_applies(&compiler, &line, prefix);
    for (; *argv; argv++) {
        if (applies && argv[1] && strcmp(*argv, "-Xclang") == 0 &&
            strcmp(argv[1], CLANG_TRACE_CMP) == 0) {
            clang_stage_add_flags(command, &compiler, prefix);
            argv++;
        } else {
            add_all(command, LIST(*argv));
        }
    }
}

int main(int argc, char **argv)
{
    CLEANUP(strings_free) struct strings command = {0};
    struct error error;
    if (argc > 2 && strcmp(argv[1], STAGE_OPTION) == 0)
        stage_run(argv + 2);
    if (argc > 2 && strcmp(argv[1], LAUNCH_OPTION) == 0)
        build_launched_command(&command, argv + 2);
    else if (!build_command(&command, argv, &error))
        return (int)error_print(&error);
    strings_add(&command, NULL);
    execvp(command.items[0], command.items);
    return (int)error_printf("cannot run the compiler %s: %s. Install " CLANG " or " GCC
                             ", or name yours in " VARIABLE ".",
                             command.items[0], strerror(errno));
}
