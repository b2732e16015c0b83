# SPDX-License-Identifier: GPL-2.0
# Inside tools/testing/selftests/, lib.mk owns run_tests, install and clean.

OUTPUT ?= $(CURDIR)
# kselftest passes the kernel's own O=, perhaps empty.
override O := $(OUTPUT)/build

TEST_GEN_PROGS := $(SUITES:%=pmucheck-%)
EXTRA_CLEAN := $(O) $(OUTPUT)/pmucheck
OVERRIDE_TARGETS := 1

include ../lib.mk

# lib.mk spells this differently from us, which the compiler warns of.
CFLAGS := $(filter-out -D_GNU_SOURCE=,$(CFLAGS))
override CPPFLAGS += $(KHDR_INCLUDES)

# The runner needs Jansson. It is installed but not run, or each suite would run twice.
# This asks the compiler that lib.mk has chosen.
HAS_JANSSON := $(shell echo 'int main(void) { return !json_object(); }' | $(CC) $(CPPFLAGS) \
	$(CFLAGS) $(LDFLAGS) -include jansson.h -x c - -ljansson -o /dev/null 2>/dev/null && echo yes)
TEST_GEN_PROGS_EXTENDED := $(if $(HAS_JANSSON),$(OUTPUT)/pmucheck)
PROGRAMS := $(notdir $(TEST_GEN_PROGS) $(TEST_GEN_PROGS_EXTENDED))

all: $(TEST_GEN_PROGS_EXTENDED)

$(TEST_GEN_PROGS) $(TEST_GEN_PROGS_EXTENDED): $(OUTPUT)/%: $(O)/%
	@cp -f $< $@
