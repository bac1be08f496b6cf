/* The switch between a program's planted faults.
 *
 * Each program's header lists its faults, with how long `--strategy random` is meant to take:
 * under a second if shallow, some seconds if medium, and over ten if deep. */
#ifndef PLANTED_H
#define PLANTED_H

/* Zero for none. It is volatile so that a compiler keeps each test of it where it is written. */
extern volatile int planted_fault;

/* Test this before any condition that only the sound program has. The faulty program then never
 * evaluates that condition, which would reward a search for nearing the fault. */
#define PLANTED(name) (planted_fault == FAULT_##name)

#define PLANTED_ENUMERATOR(name) FAULT_##name,

/* Defines the switch, and a property for each fault, which calls the harness's `run`. Under -DSOUND
 * there is only the property `sound`, which must never fail. */
#define PLANTED_PROPERTIES(faults) \
    volatile int planted_fault;    \
    PLANTED_CHOSEN(faults)(PLANTED_PROPERTY)

#ifdef SOUND
#define PLANTED_CHOSEN(faults) PLANTED_NO_FAULT
#define PLANTED_NO_FAULT(X) X(sound)
#else
#define PLANTED_CHOSEN(faults) faults
#endif

#define PLANTED_PROPERTY(name)        \
    BD_PROPERTY(name, c)              \
    {                                 \
        planted_fault = FAULT_##name; \
        run(c);                       \
    }

#endif
