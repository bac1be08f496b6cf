# Builds the examples with an installed bediv-cc, or with another: make CC=PATH/bediv-cc OUT=DIR.
# The subjects come from the packages duktape-dev, rapidjson-dev and libpng-dev, and the XML consumer
# needs libexpat1-dev.
CC = bediv-cc
CXX = $(subst bediv-cc,bediv-c++,$(CC))
CFLAGS = -O2
OUT = build
DUKTAPE = /usr/share/duktape
# The package's libpng is compiled already, so bediv sees none of its branches. For those, give the
# folder of libpng's source: make LIBPNG=DIR.
LIBPNG =
# Files whose change should link the examples again, such as libbediv.a.
RELINK =

all: $(OUT)/tree $(OUT)/queue $(OUT)/duktape $(OUT)/xml $(OUT)/rapidjson $(OUT)/png

$(OUT)/tree $(OUT)/queue: $(OUT)/%: %.c $(RELINK) | $(OUT)
	$(CC) $(CFLAGS) $< -o $@

# Without inlining, the report gives each branch to the function that it was written in.
$(OUT)/rapidjson: rapidjson.cc $(RELINK) | $(OUT)
	$(CXX) $(CFLAGS) -O0 $< -o $@

$(OUT)/xml: xml/harness.c xml/plan.c xml/plan.h $(RELINK) | $(OUT)
	$(CC) $(CFLAGS) xml/harness.c xml/plan.c -lexpat -o $@

$(OUT)/duktape: duktape/harness.c duktape/engine.c duktape/engine.h $(OUT)/duktape.o $(RELINK)
	$(CC) $(CFLAGS) -I$(DUKTAPE) duktape/harness.c duktape/engine.c $(OUT)/duktape.o -lm -o $@

$(OUT)/duktape.o: $(DUKTAPE)/duktape.c duktape/limits.sed duktape/overrides.h | $(OUT)
	sed -f duktape/limits.sed $(DUKTAPE)/duktape.c > $(OUT)/duktape.c
	$(CC) $(CFLAGS) -w -I$(DUKTAPE) -Iduktape -c $(OUT)/duktape.c -o $@

ifeq ($(LIBPNG),)
libpng = -lpng
else
libpng = -I$(LIBPNG) -I$(OUT) -DPNG_ARM_NEON_OPT=0 \
	$(filter-out %/pngtest.c,$(wildcard $(LIBPNG)/png*.c))
$(OUT)/png: $(OUT)/pnglibconf.h
$(OUT)/pnglibconf.h: $(LIBPNG)/scripts/pnglibconf.h.prebuilt | $(OUT)
	cp $< $@
endif

$(OUT)/png: $(wildcard png/*.[ch]) $(RELINK) | $(OUT)
	$(CC) $(CFLAGS) png/harness.c png/generator.c png/reader.c $(libpng) -lz -lm -o $@

$(OUT):
	mkdir -p $@

.PHONY: all
