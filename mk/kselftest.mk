# SPDX-License-Identifier: GPL-2.0
# Inside tools/testing/selftests/, lib.mk owns run_tests, install and clean.

OUTPUT ?= $(CURDIR)
# kselftest passes the kernel's own O=, perhaps empty.
override O := $(OUTPUT)/build

TEST_GEN_PROGS := $(SUITES:%=pmucheck-%)
# Installed but not run, or each suite would run twice.
TEST_GEN_PROGS_EXTENDED := pmucheck
EXTRA_CLEAN := $(O)
OVERRIDE_TARGETS := 1

include ../lib.mk

# lib.mk spells this differently from us, which the compiler warns of.
CFLAGS := $(filter-out -D_GNU_SOURCE=,$(CFLAGS))

$(TEST_GEN_PROGS) $(TEST_GEN_PROGS_EXTENDED): $(OUTPUT)/%: $(O)/%
	@cp -f $< $@
