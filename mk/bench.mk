# SPDX-License-Identifier: GPL-2.0

.PHONY: bench

$(O)/bare-open: tests/bench/bare_open.c
	$(call quietly,CC)$(CC) -D_GNU_SOURCE $(ALL_CFLAGS) -o $@ $<

bench: all $(O)/bare-open ## run the benchmarks of speed and memory: [BENCH=name]
	@scripts/apt-install.sh python3 linux-perf util-linux time
	@PMUCHECK_BUILD='$(O)' python3 -m tests.bench $(BENCH)
