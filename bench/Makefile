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
COMPARE = $(BUILD)/bin/bediv compare

TABLES = paper trees report speed overhead scaling shrinking relaxng kills recovery memory

all: $(TABLES)

subjects:
	$(MAKE) --no-print-directory -j$$(nproc) -C subjects BUILD='$(BUILD)'

paper: subjects
	$(COMPARE) $(SUBJECTS) --property paper --trials 5 --time 20s --out $(OUT)/paper \
		--strategy random,rlcheck,zest,bediv-simple,bediv-structure
	python3 -B tables.py $(OUT)/paper
	python3 -B risk.py $(OUT)/paper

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

relaxng: $(OUT)/relaxng
	python3 -B relaxng.py $(OUT)

kills: $(OUT)/faults
	python3 -B kills.py $(OUT)

recovery: $(OUT)/faults $(OUT)/traces
	python3 -B recovery.py $(OUT)

memory: $(OUT)/traces
	python3 -B memory.py $(OUT)

$(OUT)/relaxng: relaxng.c subjects/relaxng.c $(LIBRARY) | subjects
	$(CC) -O2 -I$(LIBXML2) -I$(OUT)/src/libxml2/include $(filter %.c,$^) $(LIBXML2)/libxml2.a -lm -o $@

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
.PHONY: all subjects $(TABLES)
