# Builds the harnesses of this folder in $(OUT), with the bediv in $(BUILD). It needs the packages
# of `scripts/setup examples bench`.
#
#   make tuning held-out   a harness and a diff for each change of that set, for changes.py
#   make budget            the harness for budget.py
#   make blockers          the harnesses for blockers.py
#
# A new libbediv.a only links them again. After a change to the instrumentation, `make clean`, which
# keeps the starting corpora.
BUILD = ../../build
ROOT = $(abspath $(BUILD))
CC = $(ROOT)/bin/bediv-cc
CFLAGS = -O2 -g
OUT = $(ROOT)/bench/project
SOURCES = $(ROOT)/bench/src
RELINK = $(ROOT)/lib/libbediv.a

SUBJECTS = $(abspath ../subjects)
EXAMPLE = $(abspath ../../examples/duktape)
DUKTAPE = /usr/share/duktape
# The edited copies of the sources stay here, as the debug information points to them.
COPIES = $(OUT)/libraries

# $(call changes-of,LIBRARIES) gives LIBRARY/NAME for each change, and LIBRARY/unchanged.
changes-of = $(1:%=%/unchanged) $(patsubst changes/%.sed,%,$(wildcard $(1:%=changes/%/*.sed)))
TUNING = $(call changes-of,duktape expat)
HELD_OUT = $(call changes-of,libyaml mujs)

all: tuning held-out budget blockers
tuning: $(TUNING:%=$(OUT)/changes/%)
held-out: $(HELD_OUT:%=$(OUT)/changes/%)

clean:
	rm -rf $(COPIES) $(addprefix $(OUT)/,changes budget blockers)

# ---- The libraries, unchanged ----

$(addprefix $(SOURCES)/,cjson expat libyaml mujs uriparser): $(SOURCES)/%:
	../lib/fetch-source $* $@

# $(call copy,FILES) makes the target a folder of those files.
copy = rm -rf $@ && mkdir -p $@ && cp $(1) $@

$(COPIES)/cjson/unchanged: | $(SOURCES)/cjson
	$(call copy,$|/cJSON.[ch])
	mkdir $@/cjson && cp $@/cJSON.h $@/cjson

$(COPIES)/duktape/unchanged: $(DUKTAPE)/duktape.c $(EXAMPLE)/limits.sed $(SUBJECTS)/duktape.sed
	$(call copy,$(DUKTAPE)/*.[ch])
	sed -i $(addprefix -f ,$(filter %.sed,$^)) $@/duktape.c

$(COPIES)/expat/unchanged: | $(SOURCES)/expat
	$(call copy,$|/expat/lib/*.[ch])
	touch $@/expat_config.h

$(COPIES)/libyaml/unchanged: | $(SOURCES)/libyaml
	$(call copy,$|/src/*.[ch] $|/include/yaml.h)

$(COPIES)/mujs/unchanged: $(SUBJECTS)/mujs.sed | $(SOURCES)/mujs
	$(call copy,$|/*.[ch])
	sed -i -f $< $@/*.c

$(COPIES)/uriparser/unchanged: | $(SOURCES)/uriparser
	$(call copy,-r $|/src/*.[ch] $|/include/uriparser)
	touch $@/UriConfig.h

files-cjson = cJSON.c
files-duktape = duktape.c
files-expat = xmlparse.c xmlrole.c xmltok.c
files-libyaml = api.c dumper.c emitter.c loader.c parser.c reader.c scanner.c writer.c
files-mujs = one.c
files-uriparser = $(patsubst %,Uri%.c,Common Escape Ip4 Ip4Base Memory Parse ParseBase)

flags-duktape = -include $(SUBJECTS)/quota.h -I$(EXAMPLE)
flags-expat = -DXML_DTD=1 -DXML_GE=1 -DXML_NS=1 -DXML_CONTEXT_BYTES=1024 -DBYTEORDER=1234 \
	-DHAVE_GETRANDOM
flags-libyaml = -DYAML_VERSION_STRING='"0"' $(patsubst %,-DYAML_VERSION_%=0,MAJOR MINOR PATCH)
flags-mujs = -include $(SUBJECTS)/quota.h

# In a rule whose stem is LIBRARY/NAME.
library = $(patsubst %/,%,$(dir $*))

# A change may use assert. With _FORTIFY_SOURCE, a copy that overruns an array aborts on its line.
$(COPIES)/%.a: $(COPIES)/%
	rm -rf $@ $<.objects && mkdir $<.objects
	cd $<.objects && $(CC) $(CFLAGS) -w -D_FORTIFY_SOURCE=2 -include assert.h -I$< \
		$(flags-$(library)) -c $(files-$(library):%=$</%)
	$(AR) rcs $@ $<.objects/*.o

# ---- Changes ----

.SECONDEXPANSION:

# diff exits with 1 if the files differ.
$(addprefix $(COPIES)/,$(filter-out %/unchanged,$(TUNING) $(HELD_OUT))): $(COPIES)/%: changes/%.sed \
		$(COPIES)/$$(library)/unchanged
	$(call copy,$(@D)/unchanged/*)
	sed -i -f $< $@/*.c
	mkdir -p $(OUT)/changes/$(library)
	cd $@ && for file in *.c; do \
		diff -u --label a/$$file --label b/$$file ../unchanged/$$file $$file || [ $$? = 1 ] || exit; \
	done >$(OUT)/changes/$*.diff
	test -s $(OUT)/changes/$*.diff

subject-duktape = $(SUBJECTS)/duktape.c $(SUBJECTS)/quota.c $(EXAMPLE)/engine.c
subject-expat = $(CURDIR)/expat.c
subject-libyaml = $(SUBJECTS)/libyaml.c
subject-mujs = $(SUBJECTS)/mujs.c $(SUBJECTS)/quota.c

# $(call link,INCLUDES) makes a harness of the prerequisites.
define link
@mkdir -p $(@D)
$(CC) $(CFLAGS) -std=gnu11 -Wall -Wextra $(addprefix -isystem ,$(1)) \
	$(abspath $(filter %.c %.a,$(filter-out $(RELINK),$^))) -lm -lpthread -o $@
endef

$(addprefix $(OUT)/changes/,$(TUNING) $(HELD_OUT)): $(OUT)/changes/%: $(SUBJECTS)/harness.c \
		$$(subject-$$(library)) $(COPIES)/%.a $(RELINK)
	$(call link,$(COPIES)/$*)

# ---- One budget for five properties ----

BUDGET_LIBRARIES = cjson duktape uriparser

budget: $(OUT)/budget

$(OUT)/budget: budget.c $(subject-duktape) $(BUDGET_LIBRARIES:%=$(COPIES)/%/unchanged.a) $(RELINK)
	$(call link,$(BUDGET_LIBRARIES:%=$(COPIES)/%/unchanged))

# ---- Blockers ----

blockers: $(addprefix $(OUT)/blockers/,json xml yaml)

$(OUT)/blockers/json: blockers_json.c left_out.h $(COPIES)/cjson/unchanged.a $(RELINK)
	$(call link,$(COPIES)/cjson/unchanged)

$(OUT)/blockers/xml: blockers_xml.c left_out.h expat.c $(COPIES)/expat/unchanged.a $(RELINK)
	$(call link,$(COPIES)/expat/unchanged)

$(OUT)/blockers/yaml: blockers_yaml.c left_out.h $(COPIES)/libyaml/unchanged.a $(RELINK)
	$(call link,$(COPIES)/libyaml/unchanged)

.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all tuning held-out budget blockers clean
