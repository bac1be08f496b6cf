/* Tells the supervisor what it cannot see from outside a JVM: where a slow case is, who called
 * System.exit, and which time is the JVM's own. */
#ifndef BEDIV_JVM_OBSERVER_H
#define BEDIV_JVM_OBSERVER_H

#include "executor/worker.h"

#include <jni.h>

/* Call it on the thread that runs the cases. `pauses` is NULL if there is no supervisor. */
void observer_start(JNIEnv *env, struct runtime_pauses *pauses);

#endif
