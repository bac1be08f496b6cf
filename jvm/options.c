#include "options.h"

#include "base/view.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { OLDEST_JAVA = 11, LARGEST_RELEASE_FILE = 1 << 20 };
#define USUAL_MEMORY (UINT64_C(2) << 30)

const struct flag jvm_options_flags[] = {
    {"--target", "CLASS.METHOD", 1, .help = "a public static method that takes byte[] or String"},
    {"--classpath", "PATH", 1, .help = "as for java; may be repeated ($CLASSPATH, or .)"},
    {"--instrument", "PREFIX", 1,
     .help = "measure only the classes whose names start so; may be repeated"},
    {"--java-home", "DIR", 1, .help = "the JDK ($JAVA_HOME, or that of the java on PATH)"},
    {"--jvm-option", "OPTION", 1, .help = "as in --jvm-option=-Xss4m; may be repeated"},
    {0},
};

/* Each piece between the separators, of each value that a flag was given. */
static struct strings values_of(const struct strings *words, const char *flag,
                                const char *separators)
{
    struct strings values = {0};
    size_t size = strlen(flag);
    for (size_t i = 0; i < words->count; i++) {
        if (strncmp(words->items[i], flag, size) != 0 || words->items[i][size] != '=')
            continue;
        AUTO_FREE char *copy = text_format("%s", words->items[i] + size + 1);
        for (char *rest = copy, *piece; (piece = strsep(&rest, separators));)
            strings_add(&values, text_format("%s", piece));
    }
    return values;
}

/* On the heap, or NULL. */
static char *last_value_of(const struct strings *words, const char *flag)
{
    CLEANUP(strings_free) struct strings values = values_of(words, flag, "");
    return values.count ? values.items[--values.count] : NULL;
}

static void default_to(struct strings *words, const char *flag, const char *value)
{
    AUTO_FREE char *given = last_value_of(words, flag);
    if (!given && value && *value)
        strings_add(words, text_format("%s=%s", flag, value));
}

/* ---- The classes ---- */

static bool take_target(struct jvm_options *options, const struct strings *words,
                        struct error *error)
{
    char *target = options->target = last_value_of(words, "--target");
    if (!target)
        return error_set(error, "name a method with --target pkg.Class.method; see --help");
    const char *dot = strrchr(target, '.');
    bool is_plain = !strpbrk(target, "/:;#([ \t\r\n\"\\");
    return (dot && dot[1] && *target != '.' && is_plain) ||
           error_set(error, "--target takes pkg.Class.method, not '%s'", target);
}

static void add_entry(struct text *classpath, const char *path)
{
    AUTO_FREE char *absolute = file_absolute(path);
    text_printf(classpath, "%s%s", classpath->size ? ":" : "", absolute);
}

/* It is the launcher that expands FOLDER/STAR, and the JVM that ignores what is missing. */
static void expand_entry(struct text *classpath, const char *entry)
{
    bool is_wild = strcmp(file_name(entry), "*") == 0;
    AUTO_FREE char *path =
        is_wild ? file_beside(entry, ".") : text_format("%s", *entry ? entry : ".");
    CLEANUP(strings_free) struct strings jars = {0};
    if (!file_exists(path))
        warning_print("the class path names %s, which does not exist", entry);
    if (is_wild && file_list(path, ".jar", &jars, &(struct error){0}))
        file_list(path, ".JAR", &jars, &(struct error){0});
    for (size_t i = 0; i < jars.count; i++)
        add_entry(classpath, jars.items[i]);
    if (!is_wild)
        add_entry(classpath, path);
}

static bool take_classpath(struct jvm_options *options, const struct strings *words,
                           struct error *error)
{
    CLEANUP(strings_free) struct strings entries = values_of(words, "--classpath", ":");
    for (size_t i = 0; i < entries.count; i++)
        expand_entry(&options->classpath, entries.items[i]);
    return options->classpath.size || error_set(error, "the class path's wildcard matches no jar");
}

/* Other tools want org/example or org.example.**, so those will do too. */
static bool take_prefixes(struct jvm_options *options, const struct strings *words,
                          struct error *error)
{
    options->prefixes = values_of(words, "--instrument", ",:");
    for (size_t i = 0; i < options->prefixes.count; i++) {
        char *prefix = options->prefixes.items[i];
        for (size_t size = strlen(prefix); size && prefix[size - 1] == '*';)
            prefix[--size] = '\0';
        for (char *slash = prefix; (slash = strchr(slash, '/'));)
            *slash = '.';
        if (!*prefix)
            return error_set(error, "--instrument takes the start of some classes' names, such as "
                                    "org.example. Without it, the whole class path is measured.");
    }
    return true;
}

/* ---- The JDK ---- */

static char *home_on_path(void)
{
    const char *path = getenv("PATH");
    AUTO_FREE char *folders = text_format("%s", path ? path : "");
    char *home = NULL;
    for (char *rest = folders, *folder; !home && (folder = strsep(&rest, ":"));) {
        AUTO_FREE char *link = text_format("%s/java", *folder ? folder : ".");
        AUTO_FREE char *java = file_absolute(link);
        home = access(java, X_OK) == 0 && !file_is_folder(java) ? file_beside(java, "..") : NULL;
    }
    return home;
}

/* 0 if the JDK does not say. Java 8 calls itself 1.8. */
static unsigned long version_of(const char *home)
{
    static const char key[] = "JAVA_VERSION=\"";
    AUTO_FREE char *path = text_format("%s/release", home);
    CLEANUP(text_free) struct text text = {0};
    file_read(path, LARGEST_RELEASE_FILE, &text, &(struct error){0});
    const char *found = strstr(text_view(&text).data, key);
    return found ? strtoul(found + strlen(key), NULL, 10) : 0;
}

static bool take_jdk(struct jvm_options *options, const char *named, struct error *error)
{
    AUTO_FREE char *found = named ? NULL : home_on_path();
    if (!named && !found)
        return error_set(error, "there is no JDK: JAVA_HOME is not set, and PATH has no java. "
                                "Install one, such as default-jdk-headless.");
    options->home = file_absolute(named ? named : found);
    options->java = text_format("%s/bin/java", options->home);
    options->library = text_format("%s/lib/server/libjvm.so", options->home);
    unsigned long version = version_of(options->home);
    if (version && version < OLDEST_JAVA)
        return error_set(error, "the JDK in %s is too old; bediv-jvm needs Java %d or later",
                         options->home, OLDEST_JAVA);
    const char *missing = file_exists(options->library) ? options->java : options->library;
    return file_exists(missing) ||
           error_set(error, "there is no JDK in %s, as %s is missing. Set JAVA_HOME to one.",
                     options->home, missing);
}

static bool find_jar(const char *name, char **path, struct error *error)
{
    AUTO_FREE char *program = file_this_program();
    AUTO_FREE char *folder = file_beside(program, "../lib/bediv");
    AUTO_FREE char *jar = text_format("%s/%s", folder, name);
    *path = file_absolute(jar);
    return file_exists(*path) || error_set(error, "%s is missing; install bediv again", *path);
}

/* ---- All together ---- */

/* The other half of --memory is for the JVM itself, and for classes and compiled code. */
static char *heap_option(uint64_t memory)
{
    return text_format("-Xmx%" PRIu64 "k", memory / 2 >> 10);
}

static void rewrite(const struct jvm_options *options, bool names_home, struct strings *words)
{
    strings_free(words);
    strings_add(words, text_format("--target=%s", options->target));
    strings_add(words, text_format("--classpath=%s", options->classpath.data));
    for (size_t i = 0; i < options->prefixes.count; i++)
        strings_add(words, text_format("--instrument=%s", options->prefixes.items[i]));
    if (names_home)
        strings_add(words, text_format("--java-home=%s", options->home));
    AUTO_FREE char *usual = heap_option(USUAL_MEMORY);
    for (size_t i = strcmp(options->vm_options.items[0], usual) == 0; i < options->vm_options.count;
         i++)
        strings_add(words, text_format("--jvm-option=%s", options->vm_options.items[i]));
}

static void take_options(struct jvm_options *options, const struct strings *words, uint64_t memory)
{
    CLEANUP(strings_free) struct strings given = values_of(words, "--jvm-option", "");
    strings_add(&options->vm_options, heap_option(memory));
    strings_add_all(&options->vm_options, &given);
}

bool jvm_options_parse(struct jvm_options *options, struct strings *words, uint64_t memory,
                       struct error *error)
{
    default_to(words, "--classpath", getenv("CLASSPATH"));
    default_to(words, "--classpath", ".");
    default_to(words, "--java-home", getenv("JAVA_HOME"));
    take_options(options, words, memory);
    AUTO_FREE char *home = last_value_of(words, "--java-home");
    bool done = take_target(options, words, error) && take_jdk(options, home, error) &&
                take_classpath(options, words, error) && take_prefixes(options, words, error) &&
                find_jar("host.jar", &options->host_jar, error) &&
                find_jar("agent.jar", &options->agent_jar, error);
    if (done)
        rewrite(options, home, words);
    return done;
}
