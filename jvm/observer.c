#include "observer.h"

#include "machine.h"

#include <jvmti.h>
#include <unistd.h>

enum { MICROSECONDS_BETWEEN_LOOKS = 20000, DEEPEST_LOOK = 512 };

static jvmtiEnv *tools;
static jthread main_thread;
static jclass stacks;
static jmethodID current_stack, sample_stack;
static JNIEnv *sampler;
static struct runtime_pauses *pauses;
static _Atomic uint64_t classes_loaded;

/* With a full heap there is no stack to be had. */
static char *take_stack(JNIEnv *env, jbyteArray lines)
{
    (*env)->ExceptionClear(env);
    return machine_take_bytes(env, lines);
}

/* ---- Slow cases ---- */

static void sample(struct backtrace *frames, bool is_first)
{
    AUTO_FREE char *lines = take_stack(
        sampler, (*sampler)->CallStaticObjectMethod(sampler, stacks, sample_stack, is_first));
    backtrace_name(frames, lines);
}

static void serve_summonses(JNIEnv *env)
{
    sampler = env;
    crash_serve_stack_requests(sample);
}

/* ---- System.exit ---- */

/* This runs on the thread that called it, and the JVM then calls exit on another. */
static void on_end(jvmtiEnv *from, JNIEnv *env)
{
    (void)from;
    if (!pauses) {
        puts("failed: the subject called exit");
        fflush(stdout);
        _exit(STATUS_FAILED);
    }
    AUTO_FREE char *lines =
        take_stack(env, (*env)->CallStaticObjectMethod(env, stacks, current_stack));
    crash_record(CRASH_BY_EXIT, NULL, lines);
}

/* ---- The JVM's own time ---- */

static void on_class(jvmtiEnv *from, JNIEnv *env, jthread thread, jclass loaded)
{
    (void)from, (void)env, (void)thread, (void)loaded;
    classes_loaded++;
    pauses->warm_ups++;
}

static void on_compiled(jvmtiEnv *from, jmethodID method, jint size, const void *code, jint count,
                        const jvmtiAddrLocationMap *map, const void *details)
{
    (void)from, (void)method, (void)size, (void)code, (void)count, (void)map, (void)details;
    pauses->warm_ups++;
}

static void on_pause(jvmtiEnv *from)
{
    (void)from;
    pauses->active++;
}

static void on_pause_end(jvmtiEnv *from)
{
    (void)from;
    pauses->active--;
}

static bool is_initialising(void)
{
    jvmtiFrameInfo frames[DEEPEST_LOOK];
    jint depth = 0;
    bool is_found = false;
    (*tools)->GetStackTrace(tools, main_thread, 0, DEEPEST_LOOK, frames, &depth);
    for (jint i = 0; i < depth && !is_found; i++) {
        char *name = NULL;
        (*tools)->GetMethodName(tools, frames[i].method, &name, NULL, NULL);
        is_found = name && strcmp(name, "<clinit>") == 0;
        (*tools)->Deallocate(tools, (unsigned char *)name);
    }
    return is_found;
}

/* No event tells of a static initialiser, but one starts just after its class is prepared. */
static void follow_initialisers(JNIEnv *env)
{
    (void)env;
    uint64_t earlier[2] = {0};
    for (bool is_paused = false;; usleep(MICROSECONDS_BETWEEN_LOOKS)) {
        uint64_t loaded = classes_loaded;
        bool was_paused = is_paused;
        is_paused = (was_paused || loaded != earlier[0]) && is_initialising();
        pauses->active += (unsigned)(is_paused - was_paused);
        earlier[0] = earlier[1];
        earlier[1] = loaded;
    }
}

static void listen_for(jvmtiEvent event)
{
    (*tools)->SetEventNotificationMode(tools, JVMTI_ENABLE, event, NULL);
}

void observer_start(JNIEnv *env, struct runtime_pauses *its_pauses)
{
    const jvmtiEventCallbacks callbacks = {.VMDeath = on_end,
                                           .ClassPrepare = on_class,
                                           .CompiledMethodLoad = on_compiled,
                                           .GarbageCollectionStart = on_pause,
                                           .GarbageCollectionFinish = on_pause_end};
    const jvmtiCapabilities wanted = {.can_generate_compiled_method_load_events = 1,
                                      .can_generate_garbage_collection_events = 1};
    pauses = its_pauses;
    stacks = machine_class(env, "bediv/Stacks");
    current_stack = machine_static_method(env, stacks, "current", "()[B");
    sample_stack = machine_static_method(env, stacks, "sample", "(Z)[B");
    if ((*machine_get())->GetEnv(machine_get(), (void **)&tools, JVMTI_VERSION_1_2) != JNI_OK) {
        fputs("this JVM has no tool interface (JVMTI)\n", stderr);
        _exit(STATUS_ERROR);
    }
    (*tools)->SetEventCallbacks(tools, &callbacks, sizeof callbacks);
    listen_for(JVMTI_EVENT_VM_DEATH);
    if (!pauses)
        return;
    (*tools)->GetCurrentThread(tools, &main_thread);
    main_thread = (*env)->NewGlobalRef(env, main_thread);
    (*tools)->AddCapabilities(tools, &wanted);
    listen_for(JVMTI_EVENT_CLASS_PREPARE);
    listen_for(JVMTI_EVENT_COMPILED_METHOD_LOAD);
    listen_for(JVMTI_EVENT_GARBAGE_COLLECTION_START);
    listen_for(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH);
    machine_spawn(serve_summonses);
    machine_spawn(follow_initialisers);
}
