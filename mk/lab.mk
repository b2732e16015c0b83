# SPDX-License-Identifier: GPL-2.0
# Real kernels under QEMU. See docs/lab.md.

LAB := python3 -m runners.lab

# MACHINE, KERNEL and BASE are common names in an environment, so only the command line counts.
lab_argument = $(if $(filter command line,$(origin $(1))),$($(1)))
lab_globs = $(foreach glob,$(call lab_argument,$(1)),'$(glob)')
lab_option = $(if $(call lab_argument,$(2)),$(1) '$($(2))')
lab_sanitizers = $(if $(call lab_argument,SANITIZERS),--sanitizers)
lab_kernel = $(call lab_option,--linux,LINUX) $(call lab_option,--tree,TREE) \
	$(call lab_option,--kernel,KERNEL) $(lab_sanitizers)

.PHONY: lab lab-update lab-shell faults fixes repros history mutants series driver drivers bisect-demo module lab-python

lab-python:
	@scripts/apt-install.sh python3

lab: lab-python ## boot real kernels under QEMU, and compare with results/ [MACHINE= LINUX= TREE= KERNEL= SANITIZERS=1 REPEAT= RUNS=]
	@$(LAB) run $(lab_kernel) $(call lab_option,--repeat,REPEAT) \
		$(call lab_option,--runs,RUNS) $(call lab_globs,MACHINE)

lab-update: lab-python ## regenerate results/ and fixtures/snapshots/ [MACHINE= LINUX= TREE=]
	@$(LAB) update $(lab_kernel) $(call lab_globs,MACHINE)

lab-shell: lab-python ## get a prompt in a lab machine: MACHINE= [LINUX= TREE= KERNEL= SANITIZERS=1 FAULT=]
	@$(LAB) shell $(lab_kernel) $(call lab_option,--fault,FAULT) '$(MACHINE)'

faults: lab-python ## boot each kernel fault, and expect the named rule to fail [FAULT= GUEST= MACHINE= LINUX= TREE= RUNS=]
	@$(LAB) faults $(lab_kernel) $(call lab_option,--arch,GUEST) $(call lab_option,--runs,RUNS) \
		$(call lab_option,--machine,MACHINE) $(call lab_globs,FAULT)

fixes: lab-python ## try each kernel defect's fix, and write those that pass in build/fixes/ [DRIVER=]
	@$(LAB) fixes $(call lab_globs,DRIVER)

repros: lab-python ## compile and run the reproducer of each kernel defect, in build/repros/ [DRIVER=]
	@$(LAB) repros $(call lab_globs,DRIVER)

history: lab-python ## take Linux's own fixes out again, and see which of those bugs are caught [FAULT=]
	@$(LAB) history $(call lab_globs,FAULT)

mutants: lab-python ## measure what the rules reach and catch in the kernel [AREA= SEED= SAMPLE= LINUX= TREE=]
	@$(LAB) mutants $(lab_kernel) $(call lab_option,--seed,SEED) \
		$(call lab_option,--sample,SAMPLE) $(call lab_globs,AREA)

# make turns every failure into status 2, except that with -q a "+" line may hand it a 1.
ifneq ($(filter $(MAKECMDGOALS),series driver),)
ifeq ($(words $(MAKECMDGOALS)),1)
MAKEFLAGS += -q
endif
endif

series: ## give a patch series its verdict: TREE= BASE= [MACHINE= SANITIZERS=1]
	+@scripts/apt-install.sh python3 git || exit 2
	+@$(LAB) series $(call lab_option,--tree,TREE) $(call lab_option,--base,BASE) \
		$(lab_sanitizers) $(call lab_globs,MACHINE)

driver: ## judge a new system PMU driver: SOURCE= [BINDING= TREE= LINUX= SANITIZERS=1]
	+@scripts/apt-install.sh python3 || exit 2
	+@$(LAB) driver $(call lab_option,--binding,BINDING) $(lab_kernel) $(call lab_globs,SOURCE)

drivers: lab-python ## judge Linux's own system drivers as if they were new [DRIVER=]
	@$(LAB) drivers $(call lab_globs,DRIVER)

bisect-demo: lab-python ## show git bisect run finding a PMU defect in a made-up kernel history
	@$(LAB).jobs.bisect_demo

# Kbuild writes beside the source, so it gets a copy.
MODULE_BUILD = $(abspath $(or $(O),build))/module
MODULE_KDIR = $(or $(KDIR),/lib/modules/$(shell uname -r)/build)

module: ## build the arm64 PMCEID module against a built kernel [KDIR= CROSS_COMPILE=]
	@grep -qsx CONFIG_ARM64=y '$(MODULE_KDIR)/.config' || { \
		echo "$(MODULE_KDIR) is not a configured arm64 kernel tree; set KDIR=" >&2; exit 2; }
	@mkdir -p '$(MODULE_BUILD)'
	@cp -p module/Kbuild module/*.c '$(MODULE_BUILD)'
	@prefix='$(CROSS_COMPILE)'; \
	if [ -z "$$prefix" ] && [ "$$(uname -m)" != aarch64 ]; then \
		scripts/apt-install.sh gcc-aarch64-linux-gnu || exit; prefix=aarch64-linux-gnu-; \
	fi; \
	MAKEFLAGS= make -C '$(MODULE_KDIR)' ARCH=arm64 CROSS_COMPILE="$$prefix" \
		M='$(MODULE_BUILD)' modules
