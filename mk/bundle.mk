# SPDX-License-Identifier: GPL-2.0
# A folder of static programs, to copy to a board. Linked one by one, the suites would each
# carry the C library, which is 900 KB on ppc64le. So they are one program, all-suites. There
# are no links to it, since `scp -r` and FAT would turn each into a copy.

BUNDLE_ARCH = $(call our_name,$(or $(ARCH),$(HOST_ARCH)))
BUNDLE ?= build/bundle/$(BUNDLE_ARCH)
BUNDLE_MAX_BYTES := 12000000

.PHONY: bundle bundle-folder

bundle: lab-python ## build a static folder for a board: ARCH=arm64|ppc64le|x86_64|armhf|riscv64|s390x [BUNDLE=]
	@scripts/apt-install.sh $(HEADER_PACKAGE)
	@variables=$$($(LAB) toolchain '$(BUNDLE_ARCH)') && eval "set -- $$variables" && \
		$(MAKE) --no-print-directory O='build/static/$(BUNDLE_ARCH)' "$$@" bundle-folder

bundle-folder: $(O)/pmucheck $(O)/all-suites
	@mkdir -p '$(BUNDLE)'
	@install -C $^ '$(BUNDLE)'
	@size=$$(cat $^ | wc -c); echo '$(BUNDLE):' "$$size bytes"; \
		[ "$$size" -le $(BUNDLE_MAX_BYTES) ] || { \
		echo "A bundle may have at most $(BUNDLE_MAX_BYTES) bytes." >&2; exit 1; }

ifeq ($(MAKECMDGOALS),bundle-folder)
$(O)/obj/runners/pmucheck/run/suites.o: private ALL_CPPFLAGS += '-DALL_SUITES="all-suites"'
endif

# A suite as one object, whose only global symbol is SUITE_main.
$(O)/obj/%.suite: $(O)/obj/suites/%.o $$(call objects,suites/$$*/*.c)
	@$(CC) -r -nostdlib -o $@ $^
	@$(CROSS_COMPILE)objcopy --redefine-sym main=$*_main --keep-global-symbol $*_main $@

$(O)/all-suites: $(call objects,runners/bundle/*.c) $(SUITES:%=$(O)/obj/%.suite) $(LIBRARY)
	$(call quietly,LD)$(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -o $@ $^ -lcap
