# Each target in TABLES builds what it needs, bediv included, and prints tables of
# docs/benchmarks.md. README.md describes the folders.
BUILD = $(abspath ../build)
OUT = $(BUILD)/bench
WRAPPER = $(BUILD)/bin/bediv-cc
LIBRARY = $(BUILD)/lib/libbediv.a
HARNESSES = ../tests/harnesses
RUN = PYTHONPATH=lib:../tests/e2e python3 -B

# Debian 13 has the newest AFL++ that its source packages give.
AFL = $(OUT)/src/aflplusplus
export PATH := $(AFL):$(PATH)

SUBJECTS = $(addprefix $(OUT)/subjects/,duktape mujs quickjs relaxng xslt fontconfig)
OTHER_SUBJECTS = $(addprefix $(OUT)/subjects/,njs pg_query libfyaml raptor)
LIBXML2 = $(OUT)/libraries/libxml2
PAIR = mujs xslt
COMPARE = $(BUILD)/bin/bediv compare
COMPARE_STANDARD = $(COMPARE) --property standard --shrink-time 0
COMPARE_PLANTED = $(COMPARE) --trials 5 --time 10s --stop-on-failure --shrink-time 0
SUBMAKE = $(MAKE) --no-print-directory -j$$(nproc)
MAKE_ROOT = $(MAKE) --no-print-directory -C .. BUILD='$(BUILD)'
MAKE_SUBJECTS = $(SUBMAKE) -C subjects BUILD='$(BUILD)'
ABLATED = $(OUT)/ablated
WITH_ABLATED = CC=$(ABLATED)/bin/bediv-cc RELINK=$(ABLATED)/lib/libbediv.a OUT=$(ABLATED)/harnesses

TABLES = speed overhead lead held-out-lead quarter long planted steering puzzles peers unchanged \
	harnesses held-out held-out-long bugs allocations programs readers ablation paper jvm jvm-speed \
	trees report scaling shrinking relaxng grammars documents inversion together kills recovery memory \
	jobs shards typed compile-time changes budget blockers

all: $(TABLES)

# ---- What the benchmarks need ----

bediv:
	$(MAKE_ROOT) all

packages:
	../scripts/setup examples bench

$(AFL)/afl-fuzz: | packages
	lib/fetch-source aflplusplus $(AFL) trixie
	$(SUBMAKE) -C $(AFL) AFL_NO_X86=1 NO_PYTHON=1 NO_NYX=1 LLVM_CONFIG=llvm-config afl-showmap llvm \
		afl-fuzz >/dev/null 2>&1
	$(MAKE) -C $(AFL)/utils/aflpp_driver LLVM_CONFIG=llvm-config libAFLDriver.a >/dev/null

# With an empty recipe, make looks at the file's time again after the phony target has run.
$(LIBRARY): bediv ;

subjects: bediv packages
	$(MAKE_SUBJECTS)

# ---- search/ ----

lead: subjects
	$(COMPARE_STANDARD) $(SUBJECTS) --trials 5 --time 20s --out $(OUT)/lead
	$(RUN) search/lead.py $(OUT)/lead
	$(RUN) lib/tables.py --failures $(OUT)/lead

held-out-lead: bediv packages
	$(MAKE_SUBJECTS) held-out
	$(COMPARE_STANDARD) $(OTHER_SUBJECTS) --trials 5 --time 20s --out $(OUT)/held-out-lead
	$(RUN) search/lead.py $(OUT)/held-out-lead

quarter: subjects
	$(COMPARE_STANDARD) $(PAIR:%=$(OUT)/subjects/%) --trials 5 --time 20s --max-choices 2500 \
		--out $(OUT)/quarter
	$(RUN) search/lead.py $(OUT)/quarter

# `hill` runs against the strategy that was the best of the others in `lead`, whose trials are reused.
long: lead
	set -e; for subject in $(PAIR); do \
		other=$$($(RUN) search/lead.py $(OUT)/lead --best-other $$subject); \
		$(COMPARE_STANDARD) $(OUT)/subjects/$$subject --strategy hill,$$other --trials 1 --time 5m \
			--out $(OUT)/long-$$subject; \
		$(RUN) search/lead.py $(OUT)/long-$$subject; \
	done

planted: bediv
	$(SUBMAKE) -C planted BUILD='$(BUILD)'
	$(COMPARE_PLANTED) $(addprefix $(OUT)/planted/,interpreter tree config) --out $(OUT)/faults-compared
	$(RUN) search/planted.py $(OUT)/faults-compared
	$(COMPARE_PLANTED) $(OUT)/planted/interpreter-plain --strategy hill --out $(OUT)/plain-compared
	$(RUN) search/planted.py $(OUT)/plain-compared

steering: $(OUT)/steering
	$(RUN) search/steering.py $<

puzzles: $(OUT)/puzzles
	$(RUN) search/solving.py $<

# $(call for-peer,NAME,COMPILER) builds the subjects and their libraries for a fuzzer of bytes.
for-peer = $(MAKE_SUBJECTS) OUT=$(OUT)/$(1) LIBRARIES=$(OUT)/$(1)/libraries CC='$(2)' \
	DRIVER=bytes.c LINK=-fsanitize=fuzzer RELINK=

peer-builds: subjects $(AFL)/afl-fuzz
	$(MAKE_SUBJECTS) OUT=$(OUT)/coverage DRIVER=coverage.c
	$(call for-peer,libfuzzer,clang -fsanitize=fuzzer-no-link)
	AFL_QUIET=1 $(call for-peer,afl,afl-clang-fast)
	AFL_QUIET=1 AFL_LLVM_CMPLOG=1 $(call for-peer,cmplog,afl-clang-fast)

peers: peer-builds
	$(RUN) search/peers.py $(OUT)

unchanged-builds: bediv packages
	$(SUBMAKE) -C unchanged BUILD='$(BUILD)' all $(OUT)/unchanged/bediv/statements
	$(SUBMAKE) -C unchanged BUILD='$(BUILD)' FUZZER=libfuzzer

unchanged: unchanged-builds
	$(RUN) search/unchanged.py $(OUT)

# $(call for-fuzzers,FOLDER,TARGETS) builds with each of the compilers in lib/fuzzers.mk.
for-fuzzers = for fuzzer in libfuzzer bediv afl cmplog; do \
	$(SUBMAKE) -C $(1) BUILD='$(BUILD)' FUZZER=$$fuzzer $(2) || exit; done

harnesses held-out held-out-long bugs: bediv packages $(AFL)/afl-fuzz

harnesses:
	$(call for-fuzzers,harnesses,tuning)
	$(RUN) search/harnesses.py $(OUT) --subjects tuning --trials 3 --seconds 60

held-out:
	$(call for-fuzzers,harnesses,held-out)
	$(RUN) search/harnesses.py $(OUT) --subjects held-out --trials 3 --seconds 300

held-out-long:
	$(call for-fuzzers,harnesses,freetype mruby)
	$(RUN) search/harnesses.py $(OUT) --subjects freetype mruby --trials 1 --seconds 1800

bugs:
	$(call for-fuzzers,bugs,all)
	$(SUBMAKE) -C bugs BUILD='$(BUILD)' replays
	$(RUN) search/bugs.py $(OUT) --trials 3 --seconds 300

allocations: bediv packages
	$(SUBMAKE) -C harnesses BUILD='$(BUILD)' FUZZER=bediv tuning
	$(RUN) search/allocations.py $(OUT) --trials 5 --results $(OUT)/allocations

programs: bediv $(AFL)/afl-fuzz
	for fuzzer in bediv afl cmplog; do $(SUBMAKE) -C programs BUILD='$(BUILD)' FUZZER=$$fuzzer || exit; done
	$(RUN) search/programs.py $(OUT)

# The tests' properties of the readers, for longer.
readers: bediv
	$(RUN) search/readers.py $(BUILD)

ablation-builds: subjects
	cmake -S .. -B $(ABLATED) --log-level=WARNING -DCMAKE_C_FLAGS='-include $(CURDIR)/search/ablation.h'
	cmake --build $(ABLATED) --parallel $$(nproc) >/dev/null
	$(MAKE_SUBJECTS) $(WITH_ABLATED)
	$(SUBMAKE) -C planted $(WITH_ABLATED)
	for name in puzzles steering; do \
		$(ABLATED)/bin/bediv-cc -O2 $(HARNESSES)/$$name.c -o $(ABLATED)/harnesses/$$name || exit; done
	$(SUBMAKE) -C harnesses BUILD='$(BUILD)' FUZZER=bediv tuning
	$(SUBMAKE) -C harnesses BUILD='$(BUILD)' BEDIV=$(ABLATED) NAME=ablated OBJECTS=bediv tuning

ablation: ablation-builds
	$(RUN) search/ablation.py $(OUT)

paper: subjects
	$(COMPARE) $(SUBJECTS) --property paper --trials 5 --time 20s --out $(OUT)/paper \
		--strategy random,rlcheck,zest,bediv-simple,bediv-structure
	$(RUN) lib/tables.py $(OUT)/paper
	$(RUN) search/risk.py $(OUT)/paper

jvm-subjects:
	../scripts/setup jvm jvm-subjects
	$(MAKE_ROOT) jvm
	$(SUBMAKE) -C jvm BUILD='$(BUILD)'

jvm: jvm-subjects
	$(RUN) search/jvm.py $(BUILD) compare tables faults

jvm-speed: jvm-subjects
	$(RUN) search/jvm.py $(BUILD) speed

trees: $(OUT)/trees
	$(COMPARE) $< --runs 100000 --out $(OUT)/trees-compared

shrinking: $(OUT)/challenges
	$(RUN) search/shrinking.py $(OUT)

relaxng: $(OUT)/relaxng $(OUT)/relaxng-bytes
	$(RUN) search/relaxng.py $(OUT)

# GRAMMARS is a folder of them, such as a checkout of antlr/grammars-v4. With ANTLR, the class path
# of ANTLR 4, that judges their sentences too.
GRAMMARS = ../examples

grammars: $(OUT)/grammar_probe
	$(RUN) search/grammars.py $< '$(GRAMMARS)' $(if $(ANTLR),--antlr '$(ANTLR)')

# ---- seeds/ ----

documents: $(OUT)/documents
	$(RUN) seeds/documents.py $< $(OUT)/packages

inversion: $(OUT)/generators $(OUT)/inverted
	$(RUN) seeds/inversion.py $(OUT)/generators
	$(RUN) seeds/inversion.py $(OUT)/inverted --inputs 100

together: $(OUT)/png
	$(MAKE_SUBJECTS) $(OUT)/subjects/xslt
	$(RUN) seeds/together.py $(OUT)

# ---- typed/ ----

typed: bediv packages
	$(SUBMAKE) -C typed BUILD='$(BUILD)'
	$(RUN) typed/etna.py $(OUT) --each

compile-time: bediv packages
	$(RUN) typed/compile_time.py $(BUILD)

# ---- project/ ----

MAKE_PROJECT = $(SUBMAKE) -C project BUILD='$(BUILD)'

changes: bediv packages
	$(MAKE_PROJECT) tuning held-out
	$(RUN) project/changes.py $(OUT)/project --set tuning
	$(RUN) project/changes.py $(OUT)/project --set held-out

budget: bediv packages
	$(MAKE_PROJECT) budget
	$(RUN) project/budget.py $(OUT)/project

blockers: bediv packages
	$(MAKE_PROJECT) blockers
	$(RUN) project/blockers.py $(OUT)/project $(BUILD)/bin/bediv

# ---- speed/ ----

report: bediv
	$(RUN) speed/report.py $(BUILD)/bin

# $(call speed-builds,TARGET) makes a target of speed/Makefile without ASan, and with it.
speed-builds = for sanitizer in none address; do \
	$(SUBMAKE) -C speed BUILD='$(BUILD)' SANITIZER=$$sanitizer $(1) || exit; done

speed: bediv $(AFL)/afl-fuzz $(OUT)/trees
	$(call speed-builds,parsers)
	$(RUN) speed/speed.py $(OUT)

overhead: bediv $(AFL)/afl-fuzz $(OUT)/scan
	$(call speed-builds,interpreters)
	$(RUN) speed/overhead.py $(OUT)

scaling: $(OUT)/scaling
	$(RUN) speed/scaling.py $(OUT)

jobs: subjects
	$(RUN) speed/jobs.py $(OUT)

shards: subjects $(OUT)/scaling $(OUT)/traces
	$(MAKE_SUBJECTS) OUT=$(OUT)/union DRIVER='harness.c union.c' \
		LINK='-D_GNU_SOURCE -I$(abspath ../src) -Wl,--wrap=bd_end' $(PAIR:%=$(OUT)/union/%)
	$(RUN) speed/shards.py $(BUILD)

# ---- robustness/ ----

kills: $(OUT)/six_bugs
	$(RUN) robustness/kills.py $(OUT)

recovery: $(OUT)/faults $(OUT)/traces
	$(RUN) robustness/recovery.py $(OUT)

memory: $(OUT)/traces
	$(RUN) robustness/memory.py $(OUT)

# ---- Programs ----

$(OUT)/relaxng: search/relaxng.c subjects/relaxng.c $(LIBRARY) | subjects
	$(WRAPPER) -O2 -I$(LIBXML2) -I$(OUT)/src/libxml2/include $(filter %.c,$^) $(LIBXML2)/libxml2.a -lm -o $@

$(OUT)/relaxng-bytes: subjects/bytes.c subjects/relaxng.c $(LIBRARY) | subjects
	$(WRAPPER) -O2 -fsanitize=fuzzer -I$(LIBXML2) -I$(OUT)/src/libxml2/include $(filter %.c,$^) \
		$(LIBXML2)/libxml2.a -lm -o $@

$(OUT)/documents: seeds/documents.c $(HARNESSES)/logged_inputs.h $(LIBRARY) | packages
	$(MAKE_SUBJECTS) $(LIBXML2)/libxml2.a $(OUT)/libraries/libyaml/libyaml.a
	$(WRAPPER) -O2 -I../src -I$(LIBXML2) -I$(OUT)/src/libxml2/include -I$(OUT)/src/libyaml/include $< \
		$(LIBXML2)/libxml2.a $(OUT)/libraries/libyaml/libyaml.a -lm -o $@

$(OUT)/generators: seeds/generators.c $(HARNESSES)/logged_inputs.h $(LIBRARY) | $(OUT)
	$(WRAPPER) -O2 -DLOG_EACH_INPUT -include $(HARNESSES)/logged_inputs.h $< -o $@

$(OUT)/src/libpng1.6: | packages
	lib/fetch-source libpng1.6 $@

$(OUT)/png: seeds/png_bytes.c $(wildcard ../examples/png/*) $(LIBRARY) | $(OUT)/src/libpng1.6
	rm -f $@
	$(MAKE) -C ../examples CC=$(WRAPPER) CFLAGS='-O2 $(abspath $<)' OUT=$(OUT) LIBPNG=$| $@

$(OUT)/scan: speed/scan.c ../src/coverage/scan.c | $(OUT)
	cc -O2 -I../src $^ -o $@

$(OUT)/grammar_probe: search/grammar_probe.c $(LIBRARY) | $(OUT)
	cc -O2 -D_GNU_SOURCE -I../include -I../src $< ../src/case/begin.c \
		$(BUILD)/tools/libbediv_parts.a -lm -ldl -lpthread -o $@

# The rest have one source file each, which make finds in these folders.
vpath %.c search speed robustness $(HARNESSES)

$(addprefix $(OUT)/,challenges faults inverted puzzles six_bugs steering): $(OUT)/%: %.c lib/shared.h \
		$(LIBRARY) | $(OUT)
	$(WRAPPER) -O2 $< -o $@

# These write their own counters, so a plain compiler builds them.
$(addprefix $(OUT)/,scaling traces trees): $(OUT)/%: %.c lib/shared.h $(LIBRARY) | $(OUT)
	cc -O2 -I$(BUILD)/include $< $(LIBRARY) -lm -ldl -lpthread -o $@

$(OUT):
	mkdir -p $@

.NOTPARALLEL:
.PHONY: all bediv packages subjects jvm-subjects peer-builds unchanged-builds \
	ablation-builds $(TABLES)
