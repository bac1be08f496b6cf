# `make bench` in the folder above runs this, after building bediv and the examples.
BUILD = ../build
OUT = $(BUILD)/bench
CC = $(BUILD)/bin/bediv-cc
LIBRARY = $(BUILD)/lib/libbediv.a
DUKTAPE = /usr/share/duktape

all: speed diversity shrinking

speed: $(OUT)/duktape $(OUT)/empty $(OUT)/empty_libfuzzer
	python3 -B speed.py $(OUT)

diversity: $(OUT)/duktape
	python3 -B diversity.py $(OUT)

shrinking: $(OUT)/challenges
	python3 -B shrinking.py $(OUT)

$(OUT)/duktape: duktape.c ../examples/duktape/engine.c $(BUILD)/examples/duktape.o $(LIBRARY) | $(OUT)
	$(CC) -O2 -I$(DUKTAPE) $(filter-out $(LIBRARY),$^) -lm -o $@

$(OUT)/empty $(OUT)/challenges: $(OUT)/%: %.c $(LIBRARY) | $(OUT)
	$(CC) -O2 $< -o $@

$(OUT)/empty_libfuzzer: empty_libfuzzer.c | $(OUT)
	clang -O2 -fsanitize=fuzzer $< -o $@

$(OUT):
	mkdir -p $@

.NOTPARALLEL:
.PHONY: all speed diversity shrinking
