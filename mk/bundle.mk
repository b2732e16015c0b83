# SPDX-License-Identifier: GPL-2.0
# A folder of static programs, to copy to a board.

BUNDLE_ARCH = $(or $(ARCH),$(patsubst aarch64,arm64,$(shell uname -m)))
BUNDLE_OBJECTS = build/static/$(BUNDLE_ARCH)
BUNDLE ?= build/bundle/$(BUNDLE_ARCH)
BUNDLE_MAX_BYTES := 12000000

.PHONY: bundle bundle-folder

bundle: lab-python ## build a static folder for a board: ARCH=arm64|ppc64le|x86_64|armhf|riscv64|s390x [BUNDLE=]
	@variables=$$($(LAB) toolchain '$(BUNDLE_ARCH)') && eval "set -- $$variables" && \
		$(MAKE) --no-print-directory O='$(BUNDLE_OBJECTS)' "$$@" bundle-folder

bundle-folder: $(addprefix $(O)/,$(PROGRAMS))
	@mkdir -p '$(BUNDLE)'
	@install -C $^ '$(BUNDLE)'
	@size=$$(cat $^ | wc -c); echo "$(BUNDLE): $$size bytes"; \
		[ "$$size" -le $(BUNDLE_MAX_BYTES) ] || { \
		echo "A bundle may have at most $(BUNDLE_MAX_BYTES) bytes." >&2; exit 1; }
