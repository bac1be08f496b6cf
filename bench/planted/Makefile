# Builds three programs with planted faults in $(OUT), with the bediv in $(BUILD). Each fault is a
# property, so `bediv compare PROGRAM... --stop-on-failure --time 10s` gives each strategy's time to
# find it. lang.h, map.h and loader.h list the faults.
#
#   make check   replays each fault's reproducer, which must fail, and pass with no fault on
#   make sound   fuzzes each program with no fault on, under ASan and UBSan
BUILD = ../../build
ROOT = $(abspath $(BUILD))
CC = $(ROOT)/bin/bediv-cc
CFLAGS = -O2
OUT = $(ROOT)/bench/planted
RELINK = $(ROOT)/lib/libbediv.a
SOUND_TIME = 10s

NAMES = interpreter interpreter-plain tree config
PROGRAMS = $(NAMES:%=$(OUT)/%)
SOUND_PROGRAMS = $(NAMES:%=$(OUT)/sound/%)

all: $(PROGRAMS)

builds = $(OUT)/$(1) $(OUT)/sound/$(1)

$(call builds,interpreter): interpreter.c lang.c lang.h
$(call builds,interpreter-plain): interpreter.c lang.c lang.h plain.h
$(call builds,tree): tree.c map.c map.h
$(call builds,config): config.c loader.c loader.h

$(call builds,interpreter-plain): FORM = -DPLAIN
$(SOUND_PROGRAMS): SOUND = -DSOUND -fsanitize=address,undefined

$(PROGRAMS) $(SOUND_PROGRAMS): planted.h $(RELINK)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -std=gnu11 -Wall -Wextra $(FORM) $(SOUND) $(abspath $(filter %.c,$^)) -o $@

check: $(NAMES:%=check-%)

# A failed check exits with 1, and a failed assertion with 134, for SIGABRT.
$(NAMES:%=check-%): check-%: $(OUT)/% $(OUT)/sound/%
	@set -e; faults=$$($< list); for fault in $$faults; do \
		reproducer=reproducers/$*/$$fault.case; status=0; \
		$< replay $$reproducer >$<.log 2>&1 || status=$$?; \
		[ $$status = 1 ] || [ $$status = 134 ] || \
			{ cat $<.log; echo "$$reproducer does not fail"; exit 1; }; \
		sed 's/^property .*/property sound/' $$reproducer >$(OUT)/sound/$*.case; \
		$(OUT)/sound/$* replay $(OUT)/sound/$*.case >$<.log 2>&1 || \
			{ cat $<.log; echo "$$reproducer fails with no fault on"; exit 1; }; \
		echo "$*: $$fault is reachable"; \
	done

sound: $(SOUND_PROGRAMS)
	set -e; for program in $^; do \
		rm -rf $$program.out; $$program fuzz --time $(SOUND_TIME) --out $$program.out; \
	done

.DELETE_ON_ERROR:
.PHONY: all check sound $(NAMES:%=check-%)
