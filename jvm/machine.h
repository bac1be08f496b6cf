/* This process's JVM. There is at most one, and it is never destroyed. */
#ifndef BEDIV_JVM_MACHINE_H
#define BEDIV_JVM_MACHINE_H

#include "options.h"

#include <jni.h>

/* Creates it on this thread, which is the one that runs the cases. */
JNIEnv *machine_start(const struct jvm_options *options, bool has_agent);
JavaVM *machine_get(void);

/* Ends the process if Java has thrown, which it prints. */
void machine_check(JNIEnv *env);

/* These end the process likewise, and the class is a global reference. */
jclass machine_class(JNIEnv *env, const char *name);
jmethodID machine_static_method(JNIEnv *env, jclass owner, const char *name,
                                const char *descriptor);

/* NULL if Java has thrown. */
jbyteArray machine_new_bytes(JNIEnv *env, const char *data, size_t size);

/* A string on the heap, which is empty for NULL. The local reference goes. */
char *machine_take_bytes(JNIEnv *env, jbyteArray bytes);

/* Runs `body` on a new thread that Java knows as a daemon. */
void machine_spawn(void (*body)(JNIEnv *env));

#endif
