/* bediv-jvm: a harness whose target is a Java method, and whose workers each host a JVM. */
#include "class_scan.h"
#include "cli/entry.h"
#include "coverage/listing.h"
#include "coverage/module.h"
#include "coverage/scan.h"
#include "executor/runtime.h"
#include "executor/target.h"
#include "machine.h"
#include "observer.h"
#include "shm/mapping.h"
#include "throwable.h"

#include <string.h>

/* A static initialiser may start others, but not on and on. */
enum { MOST_CALLS_FOR_A_CASE = 3 };

static struct jvm_options options;
static struct class_scan scan;
static struct shared memory;
static uint8_t *counters; /* the agent sets the byte before them when a class is initialised */
static size_t counter_count;

static JNIEnv *env;
static struct {
    jclass owner;
    jmethodID method;
    bool takes_string, gives_verdict;
} target;
static struct {
    jclass class;
    jmethodID decode;
    jobject utf8;
} strings;

/* A JVM never frees most of what it allocates. */
EXPORTED int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
    return env != NULL;
}

/* ---- In the supervisor ---- */

static bool run(bd_case *c, struct view input);

static bool prepare(struct exec_settings *settings, const struct strings *files,
                    struct error *error)
{
    (void)files;
    if (!jvm_options_parse(&options, &settings->subject, settings->memory, error) ||
        !class_scan_load(&scan, &options, error))
        return false;
    counter_count = listing_count(text_view(&scan.listing));
    counters =
        (uint8_t *)private_alloc(&memory, counter_count + 2 * (size_t)SCAN_BLOCK) + SCAN_BLOCK;
    module_add_listed(scan.path, text_view(&scan.listing), counters);
    text_free(&scan.listing);
    target_adopt(
        (struct target){options.target, "the JVM's start", run, "that it does not return false"});
    return true;
}

/* ---- In a worker ---- */

static void prepare_strings(void)
{
    jclass charsets = machine_class(env, "java/nio/charset/StandardCharsets");
    jfieldID utf8 = (*env)->GetStaticFieldID(env, charsets, "UTF_8", "Ljava/nio/charset/Charset;");
    strings.class = machine_class(env, "java/lang/String");
    strings.decode =
        (*env)->GetMethodID(env, strings.class, "<init>", "([BLjava/nio/charset/Charset;)V");
    strings.utf8 = (*env)->GetStaticObjectField(env, charsets, utf8);
}

/* The input is UTF-8, with U+FFFD for what is not. JNI's own strings are in another encoding. */
static jobject new_argument(struct view input, bool is_string)
{
    jbyteArray bytes = machine_new_bytes(env, input.data, input.size);
    if (!bytes || !is_string)
        return bytes;
    jobject string = (*env)->NewObject(env, strings.class, strings.decode, bytes, strings.utf8);
    (*env)->DeleteLocalRef(env, bytes);
    return string;
}

static void start_agent(void)
{
    jclass agent = machine_class(env, "bediv/Agent");
    jmethodID measure = machine_static_method(env, agent, "measure", "(Ljava/lang/String;[BJ)V");
    jobject jar = new_argument(view_of(options.agent_jar), true);
    jobject index = new_argument(text_view(&scan.index), false);
    (*env)->CallStaticVoidMethod(env, agent, measure, jar, index, (jlong)(uintptr_t)counters);
    machine_check(env);
}

/* This runs the class's static initialiser, which is the subject's setup. */
static void find_target(void)
{
    target.takes_string = scan.descriptor[1] == 'L';
    target.gives_verdict = view_ends_with(view_of(scan.descriptor), "Z");
    target.owner = (*env)->FindClass(env, scan.owner);
    jthrowable thrown = throwable_take(env);
    if (thrown)
        throwable_fail(env, thrown, NULL);
    target.method =
        machine_static_method(env, target.owner, strrchr(options.target, '.') + 1, scan.descriptor);
}

/* Only the search needs counters. So a finding is confirmed on the subject's code as it is. */
static void set_up(const struct exec_settings *settings, struct worker_context *context)
{
    (void)settings;
    if (env)
        return;
    bool has_agent = context && context->c.meter && scan.index.size;
    env = machine_start(&options, has_agent);
    prepare_strings();
    throwable_prepare(env);
    observer_start(env, context ? &context->slot->pauses : NULL);
    if (has_agent)
        start_agent();
    find_target();
}

static bool call_target(bd_case *c, struct view input)
{
    bool is_valid = true;
    jobject argument = new_argument(input, target.takes_string);
    if (argument && target.gives_verdict)
        is_valid = (*env)->CallStaticBooleanMethod(env, target.owner, target.method, argument);
    else if (argument)
        (*env)->CallStaticVoidMethod(env, target.owner, target.method, argument);
    (*env)->DeleteLocalRef(env, argument);
    jthrowable thrown = throwable_take(env);
    if (UNLIKELY(thrown))
        throwable_fail(env, thrown, c);
    return is_valid;
}

/* What a class does to initialise itself would count for whichever case came first in each worker.
 * So that case is called again. */
static bool run(bd_case *c, struct view input)
{
    for (int calls = 1;; calls++) {
        counters[-1] = 0;
        bool is_valid = call_target(c, input);
        if (LIKELY(!counters[-1]) || calls == MOST_CALLS_FOR_A_CASE)
            return is_valid;
        memset(counters, 0, counter_count);
    }
}

int main(int argc, char **argv)
{
    struct executor_type java = executor_runtime;
    java.flags = jvm_options_flags;
    java.prepare = prepare;
    java.set_up = set_up;
    return entry_main(&java, argc, argv);
}
