# `make bench` in the folder above runs this, after building bediv and the examples.
BUILD = $(abspath ../build)
OUT = $(BUILD)/bench
CC = $(BUILD)/bin/bediv-cc
LIBRARY = $(BUILD)/lib/libbediv.a
DUKTAPE = /usr/share/duktape

# Each build of Duktape for overhead.py.
with-clang = clang
with-gcc = gcc
with-bediv-clang = BEDIV_CC=clang $(CC) -DAS_PROPERTY
with-bediv-gcc = BEDIV_CC=gcc $(CC) -DAS_PROPERTY
with-callback = $(with-bediv-gcc) -wrapper env
with-counters-clang = clang -Xclang -fsanitize=fuzzer-no-link -Xclang -fsanitize-coverage-type=3 \
	-Xclang -fsanitize-coverage-inline-8bit-counters $(COUNTERS_ONLY)
with-counters-gcc = gcc -fsanitize-coverage=trace-pc -wrapper $(CC),--bediv-stage $(COUNTERS_ONLY)
COUNTERS_ONLY = -fno-optimize-sibling-calls -Wl,-u,bd_impl_clang_hooks,-u,bd_impl_increment_hooks \
	$(BUILD)/lib/libbediv-hooks.a
with-libfuzzer = clang -fsanitize=fuzzer-no-link -Wl,--whole-archive \
	$(shell clang -print-runtime-dir)/libclang_rt.fuzzer_no_main-$(shell uname -m).a \
	-Wl,--no-whole-archive -lstdc++
with-afl = AFL_QUIET=1 AFL_DONT_OPTIMIZE=1 afl-clang-fast
SCRIPTS = $(addprefix $(OUT)/script-,clang gcc bediv-clang bediv-gcc counters-clang counters-gcc \
	callback libfuzzer afl)

SUBJECTS = $(addprefix $(OUT)/subjects/,duktape mujs quickjs relaxng xslt fontconfig)
LIBXML2 = $(OUT)/libraries/libxml2
PAIR = mujs xslt
STEERING = ../tests/harnesses/steering.c
COMPARE = $(BUILD)/bin/bediv compare
COMPARE_STANDARD = $(COMPARE) --property standard --shrink-time 0
COMPARE_PLANTED = $(COMPARE) --trials 5 --time 10s --stop-on-failure --shrink-time 0
SUBMAKE = $(MAKE) --no-print-directory -j$$(nproc)
MAKE_SUBJECTS = $(SUBMAKE) -C subjects BUILD='$(BUILD)'
ABLATED = $(OUT)/ablated
WITH_ABLATED = CC=$(ABLATED)/bin/bediv-cc RELINK=$(ABLATED)/lib/libbediv.a OUT=$(ABLATED)/harnesses

TABLES = lead quarter long planted steering peers unchanged readers ablation paper jvm jvm-speed trees report speed overhead scaling shrinking relaxng kills recovery memory jobs shards

all: $(TABLES)

subjects:
	$(MAKE_SUBJECTS)

lead: subjects
	$(COMPARE_STANDARD) $(SUBJECTS) --trials 5 --time 20s --out $(OUT)/lead
	python3 -B lead.py $(OUT)/lead
	python3 -B tables.py --failures $(OUT)/lead

quarter: subjects
	$(COMPARE_STANDARD) $(PAIR:%=$(OUT)/subjects/%) --trials 5 --time 20s --max-choices 2500 \
		--out $(OUT)/quarter
	python3 -B lead.py $(OUT)/quarter

# Each rival is the best in B(1) in `lead`, whose trials are reused.
long: lead
	set -e; for subject in $(PAIR); do \
		rival=$$(python3 -B lead.py $(OUT)/lead --rival $$subject); \
		$(COMPARE_STANDARD) $(OUT)/subjects/$$subject --strategy hill,$$rival --trials 1 --time 5m \
			--out $(OUT)/long-$$subject; \
		python3 -B lead.py $(OUT)/long-$$subject; \
	done

planted:
	$(SUBMAKE) -C planted BUILD='$(BUILD)'
	$(COMPARE_PLANTED) $(addprefix $(OUT)/planted/,interpreter tree config) --out $(OUT)/faults-compared
	python3 -B planted.py $(OUT)/faults-compared
	$(COMPARE_PLANTED) $(OUT)/planted/interpreter-plain --strategy hill --out $(OUT)/plain-compared
	python3 -B planted.py $(OUT)/plain-compared

steering: $(OUT)/steering
	python3 -B steering.py $<

# $(call for-peer,NAME,COMPILER) builds the subjects and their libraries for a fuzzer of bytes.
for-peer = $(MAKE_SUBJECTS) OUT=$(OUT)/$(1) LIBRARIES=$(OUT)/$(1)/libraries CC='$(2)' \
	DRIVER=bytes.c LINK=-fsanitize=fuzzer RELINK=

peer-builds: subjects
	$(MAKE_SUBJECTS) OUT=$(OUT)/judges DRIVER=judge.c
	$(call for-peer,libfuzzer,clang -fsanitize=fuzzer-no-link)
	AFL_QUIET=1 $(call for-peer,afl,afl-clang-fast)
	AFL_QUIET=1 AFL_LLVM_CMPLOG=1 $(call for-peer,cmplog,afl-clang-fast)

peers: peer-builds
	python3 -B peers.py $(OUT)

unchanged-builds:
	$(SUBMAKE) -C unchanged BUILD='$(BUILD)' all $(OUT)/unchanged/bediv/statements
	$(SUBMAKE) -C unchanged BUILD='$(BUILD)' FUZZER=libfuzzer

unchanged: unchanged-builds
	python3 -B unchanged.py $(OUT)

# The tests' properties of the readers, for longer.
readers:
	python3 -B readers.py $(BUILD)

ablation-builds: subjects
	cmake -S .. -B $(ABLATED) --log-level=WARNING -DCMAKE_C_FLAGS='-include $(CURDIR)/ablation.h'
	cmake --build $(ABLATED) --parallel $$(nproc) >/dev/null
	$(MAKE_SUBJECTS) $(WITH_ABLATED)
	$(SUBMAKE) -C planted $(WITH_ABLATED)
	$(ABLATED)/bin/bediv-cc -O2 $(STEERING) -o $(ABLATED)/harnesses/steering

ablation: ablation-builds
	python3 -B ablation.py $(ABLATED)/harnesses

paper: subjects
	$(COMPARE) $(SUBJECTS) --property paper --trials 5 --time 20s --out $(OUT)/paper \
		--strategy random,rlcheck,zest,bediv-simple,bediv-structure
	python3 -B tables.py $(OUT)/paper
	python3 -B risk.py $(OUT)/paper

jvm-subjects:
	../scripts/setup jvm jvm-subjects
	$(MAKE) --no-print-directory -C .. jvm BUILD='$(BUILD)'
	$(SUBMAKE) -C jvm BUILD='$(BUILD)'

jvm: jvm-subjects
	python3 -B jvm.py $(BUILD) compare tables faults

jvm-speed: jvm-subjects
	python3 -B jvm.py $(BUILD) speed

trees: $(OUT)/trees
	$(COMPARE) $< --runs 100000 --out $(OUT)/trees-compared

report:
	python3 -B report.py $(BUILD)/bin

speed: $(addprefix $(OUT)/,duktape relaxng empty empty_libfuzzer empty_afl)
	python3 -B speed.py $(OUT)

overhead: $(SCRIPTS) $(OUT)/scan
	python3 -B overhead.py $(OUT)

scaling: $(OUT)/scaling
	python3 -B scaling.py $(OUT)

shrinking: $(OUT)/challenges
	python3 -B shrinking.py $(OUT)

relaxng: $(OUT)/relaxng $(OUT)/relaxng-bytes
	python3 -B relaxng.py $(OUT)

kills: $(OUT)/faults
	python3 -B kills.py $(OUT)

recovery: $(OUT)/faults $(OUT)/traces
	python3 -B recovery.py $(OUT)

memory: $(OUT)/traces
	python3 -B memory.py $(OUT)

jobs: subjects
	python3 -B jobs.py $(OUT)

shards: subjects $(OUT)/scaling $(OUT)/traces
	$(MAKE_SUBJECTS) OUT=$(OUT)/union DRIVER='harness.c union.c' \
		LINK='-D_GNU_SOURCE -I$(abspath ../src) -Wl,--wrap=bd_end' $(PAIR:%=$(OUT)/union/%)
	python3 -B shards.py $(BUILD)

$(OUT)/relaxng: relaxng.c subjects/relaxng.c $(LIBRARY) | subjects
	$(CC) -O2 -I$(LIBXML2) -I$(OUT)/src/libxml2/include $(filter %.c,$^) $(LIBXML2)/libxml2.a -lm -o $@

$(OUT)/relaxng-bytes: subjects/bytes.c subjects/relaxng.c $(LIBRARY) | subjects
	$(CC) -O2 -fsanitize=fuzzer -I$(LIBXML2) -I$(OUT)/src/libxml2/include $(filter %.c,$^) \
		$(LIBXML2)/libxml2.a -lm -o $@

$(OUT)/steering: $(STEERING) $(LIBRARY) | $(OUT)
	$(CC) -O2 $< -o $@

$(OUT)/script-%: script.c $(LIBRARY) | $(OUT)
	$(with-$*) -O2 -w -I$(DUKTAPE) $< $(DUKTAPE)/duktape.c -lm -o $@

$(OUT)/scan: scan.c ../src/coverage/scan.c | $(OUT)
	cc -O2 -I../src $^ -o $@

$(OUT)/empty_afl: empty_afl.c | $(OUT)
	AFL_QUIET=1 afl-clang-fast -O2 -w $< -o $@

$(OUT)/traces $(OUT)/scaling $(OUT)/trees: $(OUT)/%: %.c shared.h $(LIBRARY) | $(OUT)
	cc -O2 -I$(BUILD)/include $< $(LIBRARY) -lm -ldl -lpthread -o $@

$(OUT)/duktape: duktape.c ../examples/duktape/engine.c $(BUILD)/examples/duktape.o $(LIBRARY) | $(OUT)
	$(CC) -O2 -I$(DUKTAPE) $(filter-out $(LIBRARY),$^) -lm -o $@

$(OUT)/empty $(OUT)/challenges $(OUT)/faults: $(OUT)/%: %.c shared.h $(LIBRARY) | $(OUT)
	$(CC) -O2 $< -o $@

$(OUT)/empty_libfuzzer: empty_libfuzzer.c | $(OUT)
	clang -O2 -fsanitize=fuzzer $< -o $@

$(OUT):
	mkdir -p $@

.NOTPARALLEL:
.PHONY: all subjects jvm-subjects peer-builds unchanged-builds ablation-builds $(TABLES)
