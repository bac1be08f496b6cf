/* Makes a failure of what Java code has thrown and not caught. */
#ifndef BEDIV_JVM_THROWABLE_H
#define BEDIV_JVM_THROWABLE_H

#include "bediv.h"

#include <jni.h>

void throwable_prepare(JNIEnv *env);

/* Takes what this thread has thrown, or else what has ended another. NULL if there is neither. */
jthrowable throwable_take(JNIEnv *env);

/* Fails the case. With no case it ends the process, as the subject cannot be set up. */
_Noreturn void throwable_fail(JNIEnv *env, jthrowable thrown, bd_case *c);

#endif
