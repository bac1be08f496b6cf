#include "throwable.h"

#include "base/hash.h"
#include "case/case.h"
#include "executor/crash_handler.h"
#include "machine.h"

#include <unistd.h>

enum { RESERVE = 4 << 20 };

static jclass failure_class;
static jmethodID new_failure;
static jobject reserve; /* heap that is given up to describe an OutOfMemoryError */
static jclass out_of_memory;
static _Atomic(jthrowable) uncaught; /* a global reference */

static void on_uncaught(JNIEnv *env, jobject handler, jobject thread, jthrowable thrown)
{
    (void)handler, (void)thread;
    jthrowable kept = (*env)->NewGlobalRef(env, thrown);
    if (!atomic_compare_exchange_strong(&uncaught, &(jthrowable){NULL}, kept))
        (*env)->DeleteGlobalRef(env, kept);
}

void throwable_prepare(JNIEnv *env)
{
    static const JNINativeMethod handler = {
        "uncaughtException", "(Ljava/lang/Thread;Ljava/lang/Throwable;)V", (void *)on_uncaught};
    jclass class = machine_class(env, "bediv/UncaughtHandler");
    (*env)->RegisterNatives(env, class, &handler, 1);
    (*env)->CallStaticVoidMethod(env, class, machine_static_method(env, class, "watch", "()V"));
    machine_check(env);
    out_of_memory = machine_class(env, "java/lang/OutOfMemoryError");
    failure_class = machine_class(env, "bediv/Failure");
    new_failure = (*env)->GetMethodID(env, failure_class, "<init>", "(Ljava/lang/Throwable;Z)V");
    reserve = (*env)->NewByteArray(env, RESERVE);
    machine_check(env);
}

jthrowable throwable_take(JNIEnv *env)
{
    jthrowable thrown = NULL;
    if (UNLIKELY((*env)->ExceptionCheck(env))) {
        thrown = (*env)->ExceptionOccurred(env);
        (*env)->ExceptionClear(env);
    }
    if (UNLIKELY(uncaught)) {
        jthrowable other = atomic_exchange(&uncaught, NULL);
        thrown = thrown ? thrown : (*env)->NewLocalRef(env, other);
        (*env)->DeleteGlobalRef(env, other);
    }
    return thrown;
}

struct description {
    struct thrown thrown;
    char *place, *frames, *details;
};

static jfieldID field(JNIEnv *env, const char *name, const char *type)
{
    return (*env)->GetFieldID(env, failure_class, name, type);
}

static char *text_of(JNIEnv *env, jobject failure, const char *name)
{
    return machine_take_bytes(
        env, failure ? (*env)->GetObjectField(env, failure, field(env, name, "[B")) : NULL);
}

static struct description describe(JNIEnv *env, jthrowable throwable, bool wants_details)
{
    bool is_out_of_memory = (*env)->IsInstanceOf(env, throwable, out_of_memory);
    if (is_out_of_memory) {
        (*env)->DeleteLocalRef(env, reserve);
        reserve = NULL;
    }
    jobject failure = (*env)->NewObject(env, failure_class, new_failure, throwable, wants_details);
    (*env)->ExceptionClear(env);
    struct description it = {{is_out_of_memory ? THROWN_OUT_OF_MEMORY : THROWN_CRASH,
                              .cause = "a throwable that could not be described"}};
    AUTO_FREE char *type = text_of(env, failure, "type");
    AUTO_FREE char *cause = text_of(env, failure, "cause");
    if (failure) {
        it.thrown.kind = (unsigned)(*env)->GetIntField(env, failure, field(env, "kind", "I"));
        it.thrown.is_survived =
            (*env)->GetBooleanField(env, failure, field(env, "isSurvived", "Z"));
        it.thrown.type = hash_string(type, 0);
        snprintf(it.thrown.cause, sizeof it.thrown.cause, "%s", cause);
    }
    it.place = text_of(env, failure, "place");
    it.frames = text_of(env, failure, "frames");
    it.details = text_of(env, failure, "details");
    (*env)->DeleteLocalRef(env, failure);
    return it;
}

void throwable_fail(JNIEnv *env, jthrowable thrown, bd_case *c)
{
    bool is_printed = !c || c->echo;
    struct description it = describe(env, thrown, !is_printed && c->keep_notes);
    if (is_printed) {
        (*env)->Throw(env, thrown);
        (*env)->ExceptionDescribe(env);
    }
    (*env)->DeleteLocalRef(env, thrown);
    crash_record(CRASH_BY_THROW, &it.thrown, it.frames);
    if (!c)
        _exit(STATUS_ERROR);
    if (*it.details)
        bd_note(c, "%s", it.details);
    BD_DEFER(c, free, it.place);
    free(it.details);
    free(it.frames);
    bd_impl_fail(c, it.place, "%s", it.thrown.cause);
}
