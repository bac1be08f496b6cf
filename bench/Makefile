# `make bench` in the folder above runs this, after building bediv and the examples.
BUILD = $(abspath ../build)
OUT = $(BUILD)/bench
CC = $(BUILD)/bin/bediv-cc
LIBRARY = $(BUILD)/lib/libbediv.a
DUKTAPE = /usr/share/duktape

LIBXML2_OFF = CATALOG FTP HTTP ICONV LZMA MODULES PROGRAMS PYTHON TESTS ZLIB

all: speed diversity shrinking relaxng kills recovery memory

speed: $(OUT)/duktape $(OUT)/empty $(OUT)/empty_libfuzzer
	python3 -B speed.py $(OUT)

diversity: $(OUT)/duktape
	python3 -B diversity.py $(OUT)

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

$(OUT)/src/%: | $(OUT)
	./fetch-source $* $@

$(OUT)/libxml2/libxml2.a: $(OUT)/src/libxml2
	cmake -S $< -B $(@D) --log-level=ERROR -DCMAKE_C_COMPILER=$(abspath $(CC)) \
		-DCMAKE_C_FLAGS='-O2 -w' -DBUILD_SHARED_LIBS=OFF $(LIBXML2_OFF:%=-DLIBXML2_WITH_%=OFF)
	cmake --build $(@D) --parallel 2 >/dev/null
	touch $@

$(OUT)/relaxng: relaxng.c $(OUT)/libxml2/libxml2.a $(LIBRARY)
	$(CC) -O2 -I$(OUT)/libxml2 -I$(OUT)/src/libxml2/include $(filter-out $(LIBRARY),$^) -lm -o $@

$(OUT)/traces: traces.c shared.h $(LIBRARY) | $(OUT)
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
.PHONY: all speed diversity shrinking relaxng kills recovery memory
