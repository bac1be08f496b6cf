#include "machine.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* The user's options come after these, and win. */
static const char *const usual_options[] = {
    "-ea",
    "-Xrs",                           /* SIGINT and SIGTERM stay bediv's */
    "-XX:-OmitStackTraceInFastThrow", /* or a frequent exception would lose its stack */
    "-XX:-UsePerfData",               /* a killed JVM would leave a file */
    "-XX:-DontCompileHugeMethods",    /* counters can double a method's size */
    "-XX:+UseCountedLoopSafepoints",  /* so that a long loop can be sampled */
    "-XX:LoopStripMiningIter=1000",
    "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
};

static JavaVM *machine;

static _Noreturn void give_up(void)
{
    _exit(STATUS_ERROR);
}

/* The JVM refuses two collectors. */
static bool picks_collector(const char *flags)
{
    for (const char *at = flags; at && (at = strstr(at, "-XX:+Use")); at++)
        if (strncmp(at + strcspn(at, " ") - 2, "GC", 2) == 0)
            return true;
    return false;
}

static struct strings options_for(const struct jvm_options *options, bool has_agent)
{
    struct strings list = {0};
    bool has_collector = picks_collector(getenv("JAVA_TOOL_OPTIONS"));
    for (size_t i = 0; i < LENGTH(usual_options); i++)
        strings_add(&list, text_format("%s", usual_options[i]));
    strings_add(&list, text_format("-Djava.class.path=%s", options->classpath.data));
    strings_add(&list, text_format("-Xbootclasspath/a:%s", options->host_jar));
    if (has_agent)
        strings_add(&list, text_format("-javaagent:%s", options->host_jar));
    for (size_t i = 0; i < options->vm_options.count; i++) {
        strings_add(&list, text_format("%s", options->vm_options.items[i]));
        has_collector |= picks_collector(options->vm_options.items[i]);
    }
    if (!has_collector)
        strings_add(&list, text_format("-XX:+UseSerialGC"));
    return list;
}

/* The JVM uses SIGSEGV itself, and passes any other on to the handler that was there before it.
 * It would do the same with SIGPIPE, which Java code expects as an exception. */
JNIEnv *machine_start(const struct jvm_options *options, bool has_agent)
{
    jint (*create)(JavaVM **, void **, void *) = NULL;
    void *library = dlopen(options->library, RTLD_NOW | RTLD_GLOBAL);
    if (!library || !(*(void **)&create = dlsym(library, "JNI_CreateJavaVM"))) {
        fprintf(stderr, "cannot load the JVM: %s\n", dlerror());
        give_up();
    }
    signal(SIGPIPE, SIG_IGN);
    CLEANUP(strings_free) struct strings words = options_for(options, has_agent);
    AUTO_FREE JavaVMOption *list = memory_zeroed(words.count, sizeof *list);
    for (size_t i = 0; i < words.count; i++)
        list[i].optionString = words.items[i];
    JNIEnv *env = NULL;
    JavaVMInitArgs arguments = {JNI_VERSION_10, (jint)words.count, list, JNI_FALSE};
    if (create(&machine, (void **)&env, &arguments) != JNI_OK) {
        fputs("cannot create the JVM\n", stderr);
        give_up();
    }
    return env;
}

JavaVM *machine_get(void)
{
    return machine;
}

void machine_check(JNIEnv *env)
{
    if ((*env)->ExceptionCheck(env)) {
        (*env)->ExceptionDescribe(env);
        give_up();
    }
}

jclass machine_class(JNIEnv *env, const char *name)
{
    jclass local = (*env)->FindClass(env, name);
    machine_check(env);
    jclass global = (*env)->NewGlobalRef(env, local);
    (*env)->DeleteLocalRef(env, local);
    return global;
}

jmethodID machine_static_method(JNIEnv *env, jclass owner, const char *name, const char *descriptor)
{
    jmethodID method = (*env)->GetStaticMethodID(env, owner, name, descriptor);
    machine_check(env);
    return method;
}

jbyteArray machine_new_bytes(JNIEnv *env, const char *data, size_t size)
{
    jbyteArray bytes = (*env)->NewByteArray(env, (jsize)size);
    if (bytes)
        (*env)->SetByteArrayRegion(env, bytes, 0, (jsize)size, (const jbyte *)data);
    return bytes;
}

char *machine_take_bytes(JNIEnv *env, jbyteArray bytes)
{
    jsize size = bytes ? (*env)->GetArrayLength(env, bytes) : 0;
    char *text = memory_zeroed((size_t)size + 1, 1);
    if (bytes)
        (*env)->GetByteArrayRegion(env, bytes, 0, size, (jbyte *)text);
    (*env)->DeleteLocalRef(env, bytes);
    return text;
}

static void *run_thread(void *argument)
{
    void (*body)(JNIEnv *) = (void (*)(JNIEnv *))argument;
    JNIEnv *env = NULL;
    JavaVMAttachArgs naming = {JNI_VERSION_10, "bediv"};
    if ((*machine)->AttachCurrentThreadAsDaemon(machine, (void **)&env, &naming) == JNI_OK)
        body(env);
    return NULL;
}

void machine_spawn(void (*body)(JNIEnv *env))
{
    pthread_t thread;
    int failed = pthread_create(&thread, NULL, run_thread, (void *)body);
    if (failed) {
        fprintf(stderr, "cannot start a thread: %s\n", strerror(failed));
        give_up();
    }
}
