# SPDX-License-Identifier: GPL-2.0

O ?= build
# In the order in which they run: what cannot harm the machine comes first.
SUITE_ORDER := sysfs powerpc pmceid thunderx2 qcom_l2 events uncore regs groups counting sampling \
	calls tasks ring delivery precise aux x86 breakpoints tracing accuracy privileges bench hotplug \
	learned scenarios strain
SUITE_FILES := $(basename $(notdir $(wildcard suites/*.c)))
SUITES := $(filter $(SUITE_FILES),$(SUITE_ORDER)) $(filter-out $(SUITE_ORDER),$(SUITE_FILES))
C_SOURCES := $(wildcard lib/*/*.c suites/*.c suites/*/*.c runners/*/*.c runners/*/*/*.c \
	runners/lab/guests/plugins/*.c)
DRIVERS := $(filter-out index counters_file,$(basename $(notdir $(sort $(wildcard lib/drivers/*.c)))))
PROGRAMS := pmucheck $(SUITES:%=pmucheck-%)

ifeq ($(origin CC),default)
CC = $(if $(CROSS_COMPILE),$(CROSS_COMPILE)gcc,cc)
endif
ifeq ($(origin AR),default)
AR = $(CROSS_COMPILE)ar
endif
CFLAGS ?= -O2 -g
KDIR ?= $(if $(wildcard ../kselftest.h),../../../..)

IN_KSELFTEST := $(wildcard ../lib.mk)
ifneq ($(IN_KSELFTEST),)
include mk/kselftest.mk
endif

COMMA := ,
ALL_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Ilib -Irunners/pmucheck -isystem $(O)/include \
	'-DSUITES=$(foreach suite,$(SUITES),SUITE($(suite)))' \
	'-DDRIVER_FILES=$(subst $() ,$(COMMA),$(DRIVERS:%=%_driver))' $(CPPFLAGS)
ALL_CFLAGS = -std=gnu11 -Wall -Wextra -ffunction-sections -fdata-sections $(CFLAGS)
# With lazy binding, each rule's process would look its symbols up again.
ALL_LDFLAGS = -pthread -Wl,--gc-sections -Wl,--as-needed -Wl,-z,now $(LDFLAGS)
objects = $(patsubst %.c,$(O)/obj/%.o,$(wildcard $(1)))
LIBRARY := $(O)/obj/libpmucheck.a
KSELFTEST_H := $(O)/include/kselftest.h

BUILD_PACKAGES := gcc make libc6-dev linux-libc-dev libcap-dev libjansson-dev
HEADER_PACKAGE := $(if $(KDIR),,linux-source)
OTHER_GOALS := $(filter-out setup,$(MAKECMDGOALS))
USER_GOALS := all run_tests install bundle deb dist
WANTS_CHECKS := $(if $(OTHER_GOALS),$(filter-out $(USER_GOALS),$(OTHER_GOALS)),yes)

.PHONY: all setup run_tests clean help FORCE
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: $(PROGRAMS:%=$(O)/%) ## build pmucheck and its suites: [O=] [ARCH=] [CROSS_COMPILE=] [KDIR=]

setup: ## install what the targets beside it need; alone, what run_tests and check need
	@scripts/apt-install.sh $(BUILD_PACKAGES) $(HEADER_PACKAGE) \
		$(if $(WANTS_CHECKS),$(CHECK_PACKAGES))

ifeq ($(IN_KSELFTEST),)
run_tests: all ## check this machine: [ARGS=]
	@$(O)/pmucheck run $(ARGS)

clean: ## remove the build folder
	rm -rf '$(O)'
endif

help: ## list these targets
	@sed -n 's/^\([a-z_-]*\):.*## \(.*\)/\1\t\2/p' Makefile mk/*.mk | expand -t 14

# With `make -j setup all`, nothing is compiled before its packages are in.
$(KSELFTEST_H): | $(filter setup,$(MAKECMDGOALS))
	@scripts/kselftest-headers.sh $(@D) '$(KDIR)' >&2

# Everything is rebuilt when the compiler, a flag or the list of sources changes.
$(O)/obj/flags: export FLAGS = $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(ALL_LDFLAGS) $(C_SOURCES)
$(O)/obj/flags: FORCE
	@mkdir -p $(@D)
	@[ "$$FLAGS" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$FLAGS" > $@

# An archive from `make dist` has its commit in a file.
COMMIT = $(if $(wildcard .git),git describe --always --dirty --abbrev=12 --exclude='*',cat .commit)
$(O)/obj/runners/pmucheck/formats/commit.o: $(O)/include/pmucheck_commit.h
$(O)/include/pmucheck_commit.h: FORCE
	@mkdir -p $(@D)
	@line="#define PMUCHECK_COMMIT \"$$($(COMMIT) 2>/dev/null)\""; \
		[ "$$line" = "$$(cat $@ 2>/dev/null)" ] || echo "$$line" > $@

# What plays a scenario, as one file, for reproducers.
$(O)/include/player.c: lib/base/util.h $(addprefix lib/probes/,limits.h decode.h decode.c) \
		$(addprefix lib/scenario/,steps.h play.h steps.c stage.c aftermath.c sysctls.c work.c bpf.c area.c \
		calls.c reads.c records.c tasks.c)
	@mkdir -p $(@D)
	@{ echo; sed '/SPDX-License/d; /^#include "/d' $^; } > $@

# Files that the runner prints, each as the string TEXT_OF_name, without its licence line.
TEXTS := $(wildcard runners/pmucheck/repro/parts/*.c runners/pmucheck/pages/*.css) \
	$(O)/include/player.c
$(addprefix $(O)/obj/runners/pmucheck/,repro/parts.o repro/scenario.o pages/page.o): \
	$(O)/include/pmucheck_texts.h
$(O)/include/pmucheck_texts.h: $(TEXTS)
	@mkdir -p $(@D)
	@for file in $^; do name=$${file##*/}; printf '#define TEXT_OF_%s \\\n' "$${name%.*}"; \
		sed '1d; s/[\\"]/\\&/g; s/.*/"&\\n" \\/' "$$file"; echo; done > $@

# Progress goes to stderr, so that `make -s run_tests` and `make run_tests` both print clean TAP.
quietly = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,echo '  $(1) $@' >&2;))

$(O)/obj/%.o: %.c $(O)/obj/flags | $(KSELFTEST_H)
	@mkdir -p $(@D)
	$(call quietly,CC)$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(LIBRARY): $(call objects,lib/*/*.c)
	@rm -f $@
	$(call quietly,AR)$(AR) rcs $@ $^

$(O)/pmucheck: $(call objects,runners/pmucheck/*.c runners/pmucheck/*/*.c) $(LIBRARY)
	$(call quietly,LD)$(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -o $@ $^ -lcap -ljansson

# A suite is suites/NAME.c, with whatever suites/NAME/ holds.
$(O)/pmucheck-%: $(O)/obj/suites/%.o $$(call objects,suites/$$*/*.c) $(LIBRARY)
	$(call quietly,LD)$(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -o $@ $^ -lcap

ifeq ($(IN_KSELFTEST),)
include $(filter-out mk/kselftest.mk,$(wildcard mk/*.mk))
endif
-include $(wildcard $(O)/obj/*/*.d $(O)/obj/*/*/*.d $(O)/obj/*/*/*/*.d $(O)/obj/*/*/*/*/*.d)
