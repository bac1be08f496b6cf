# Fetches the paper's six subjects and builds their drivers. Each gets a file of the options that
# choose it, one to a line, for bediv-jvm and for `bediv compare`.
BUILD = $(abspath ../../build)
OUT = $(BUILD)/bench/jvm
JARS = /usr/share/java
CLOSURE_VERSION = 20210808.0.0
# Any JDK from 11 to 14 has Nashorn.
NASHORN_JDK = $(OUT)/jdk11/lib/jvm

XML = --generator=xml --generator-option=profile=paper --damage=0 --dict=$(CURDIR)/$(1).dict
JS = --generator=js --generator-option=profile=paper --damage=0

jars-Ant = $(OUT)/unpacked-ant $(JARS)/ant-launcher.jar
jars-Maven = $(addprefix $(JARS)/,maven3-model-builder.jar maven3-model.jar plexus-utils2.jar)
jars-Tomcat = $(addprefix $(JARS)/tomcat9-,util-scan.jar util.jar juli.jar servlet-api.jar api.jar)
jars-Rhino = $(JARS)/rhino.jar
jars-Closure = $(OUT)/closure/compiler.jar

# All of a subject's jars are measured, and neither its driver nor the JDK's XML parser.
options-Ant = --instrument=org.apache $(call XML,ant)
options-Maven = --instrument=org.apache --instrument=org.codehaus $(call XML,maven)
options-Tomcat = --instrument=org.apache --instrument=javax.servlet $(call XML,tomcat)
options-Rhino = --instrument=org.mozilla $(JS)
options-Closure = --instrument=com.google $(JS)
options-Nashorn = --instrument=jdk.nashorn --java-home=$(NASHORN_JDK) $(JS)

SUBJECTS = Ant Maven Tomcat Rhino Closure Nashorn
space = $() $()
classpath = $(subst $(space),:,$(strip $(OUT)/$(1) $(jars-$(1))))

all: $(SUBJECTS:%=$(OUT)/%.options)

$(OUT)/%.options: paper/%.java paper/Stage.java Makefile
	javac --release 11 -Xlint:all,-path,-classfile -proc:none -cp $(call classpath,$*) -d $(OUT)/$* $(filter %.java,$^)
	printf '%s\n' --target=paper.$*.run --classpath=$(call classpath,$*) $(options-$*) >$@

$(OUT)/Ant.options: | $(OUT)/unpacked-ant
$(OUT)/Closure.options: $(jars-Closure)
$(OUT)/Nashorn.options: | $(NASHORN_JDK)

# From a jar, Ant reads the whole index again for each project, which takes nine tenths of a run.
$(OUT)/unpacked-ant:
	mkdir -p $@.part
	cd $@.part && jar xf $(JARS)/ant.jar
	mv $@.part $@

$(jars-Closure):
	mkdir -p $(@D)
	cd $(@D) && npm pack --silent google-closure-compiler-java@$(CLOSURE_VERSION)
	tar -xzf $(@D)/*.tgz -C $(@D) --strip-components=1 package/compiler.jar

$(OUT)/jdk11/lib/jvm:
	@command -v micromamba >/dev/null || \
		{ echo "Nashorn needs micromamba, or NASHORN_JDK=DIR with a JDK from 11 to 14." >&2; exit 2; }
	micromamba create --yes --quiet --prefix $(OUT)/jdk11 --channel conda-forge openjdk=11

.PHONY: all
