# SPDX-License-Identifier: GPL-2.0
# pmucheck's own code under the sanitizers, and its parsers under libFuzzer.

SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
SECONDS ?= 600
FUZZ_PARSERS := snapshot result profile known counters
FUZZ_SEEDS_snapshot = $(wildcard fixtures/made-up/*.snapshot fixtures/snapshots/[bp]*.snapshot)

.PHONY: sanitize fuzz fuzz-parsers $(FUZZ_PARSERS:%=fuzz-%)

sanitize: ## the tests, on a build with ASan and UBSan
	@PMUCHECK_SANITIZED=1 $(MAKE) --no-print-directory O='$(O)/sanitize' CFLAGS='$(SANITIZE)' test

fuzz: ## run each parser under libFuzzer: [SECONDS=600]
	@scripts/apt-install.sh clang libclang-rt-dev
	@$(MAKE) --no-print-directory O='$(O)/fuzz' CC=clang \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' fuzz-parsers

$(O)/fuzzer: $(O)/obj/tests/fuzz/parsers.o $(call objects,runners/pmucheck/*/*.c) $(LIBRARY)
	$(call quietly,LD)$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer -Wl,--wrap=exit -o $@ $^ -lcap -ljansson

fuzz-parsers: $(FUZZ_PARSERS:%=fuzz-%)

# A refusal ends the real program, so what it leaves allocated is no leak.
$(FUZZ_PARSERS:%=fuzz-%): fuzz-%: $(O)/fuzzer
	@mkdir -p $(O)/corpus/$*
	@cp fixtures/formats/* $(FUZZ_SEEDS_$*) $(O)/corpus/$*
	@PARSER=$* ASAN_OPTIONS=detect_leaks=0 $< -max_total_time=$(SECONDS) -max_len=8192 -timeout=20 \
		-close_fd_mask=3 -rss_limit_mb=4096 -artifact_prefix=$(O)/$*- $(O)/corpus/$* \
		2> $(O)/$*.log || { tail -n 40 $(O)/$*.log; exit 1; }
	@echo "$*: no finding. $$(tail -n 1 $(O)/$*.log)"
