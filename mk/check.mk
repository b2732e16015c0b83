# SPDX-License-Identifier: GPL-2.0
# pmucheck's own tests and linters.

# Versions of clang-format disagree, and Debian 12 and 13 both have this one.
CHECK_PACKAGES := python3 perl valgrind clang clang-format-19 clang-tidy shellcheck flake8 mypy \
	util-linux linux-perf strace libxml2-utils

C_TESTS = $(wildcard tests/*/*.c)
C_FILES = $(C_SOURCES) $(C_TESTS) $(wildcard lib/*/*.h suites/*/*.h runners/*/*/*.h runners/lab/guests/plugins/*.h \
	tests/*/*.h module/*.[ch] fixtures/history/*.c fixtures/made-up/*/*.c runners/pmucheck/repro/parts/*.c)
SHELL_FILES = $(wildcard packaging/*sh .ci/run scripts/*.sh runners/*/*.sh runners/*/*/*.sh tests/*/*.sh)
UNIT_TESTS = $(patsubst tests/unit/%.c,$(O)/tests/%,$(wildcard tests/unit/*.c))
TEST_TOOLS = $(patsubst tests/tools/%.c,$(O)/tests/%,$(wildcard tests/tools/*.c))

.PHONY: check check-all test lab-tests series-tests perf-tests test-programs lint docs format

check: lint test ## run pmucheck's own tests and linters

check-all: ## every test, and the lab on every kernel; it takes hours
	@scripts/steps.sh check run_tests sanitize integration lab lab-tests faults \
		$(foreach linux,5.10 6.1 current,'lab LINUX=$(linux)') 'faults LINUX=current' \
		'lab SANITIZERS=1' fixes repros history drivers series-tests perf-tests

$(UNIT_TESTS): $(O)/tests/%: $(O)/obj/tests/unit/%.o $(LIBRARY)
$(TEST_TOOLS): $(O)/tests/%: $(O)/obj/tests/tools/%.o $(LIBRARY)
$(O)/tests/accuracy: $(call objects,$(addprefix suites/accuracy/,bounds.c caches.c judge.c))
$(O)/tests/trace_decode: $(call objects,suites/aux/decode.c)
$(UNIT_TESTS) $(TEST_TOOLS):
	@mkdir -p $(@D)
	$(call quietly,LD)$(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -o $@ $(filter %.o,$^) $(LIBRARY) -lcap

test-programs: all $(UNIT_TESTS) $(TEST_TOOLS)

test: test-programs ## the tests alone: [TESTS=pattern]
	@PMUCHECK_BUILD='$(O)' python3 -m tests $(TESTS)

lab-tests: test-programs lab-python ## the tests that need a lab guest: [TESTS=pattern]
	@PMUCHECK_BUILD='$(O)' PMUCHECK_TEST_FILES='guest_*.py' python3 -m tests $(TESTS)

series-tests: test-programs lab-python ## try make series on made-up patches
	@PMUCHECK_BUILD='$(O)' PMUCHECK_TEST_FILES='matrix_*.py' python3 -m tests $(TESTS)

perf-tests: lab-python ## have the real perf decode what the lab's models record: [TESTS=pattern]
	@PMUCHECK_BUILD='$(O)' PMUCHECK_TEST_FILES='peer_*.py' python3 -m tests $(TESTS)

# A stamp for each file, so that only what changed is looked at again.
$(O)/lint/%.tidy: $(O)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	$(call quietly,TIDY)clang-tidy --quiet $*.c -- $(ALL_CPPFLAGS) -std=gnu11 2> $@.log || \
		{ cat $@.log; exit 1; }
	@$(if $(filter $*.c,$(C_SOURCES)),$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -Werror -S -o $@ $*.c,touch $@)

lint: $(patsubst %.c,$(O)/lint/%.tidy,$(C_SOURCES) $(C_TESTS)) ## the linters alone
	@clang-format-19 --dry-run -Werror $(C_FILES)
	@shellcheck $(SHELL_FILES)
	@flake8 --max-line-length 100 runners tests
	@mypy --strict --no-error-summary --cache-dir '$(O)/lint/mypy' --namespace-packages \
		--explicit-package-bases $(wildcard runners/*/*.py runners/*/*/*.py)

docs: all ## regenerate the rule catalogue
	$(O)/pmucheck list --markdown > docs/rules.md

format: ## reformat the C sources
	@clang-format-19 -i $(C_FILES)
