# SPDX-License-Identifier: GPL-2.0
# See docs/ci.md.

.PHONY: lava

lava: lab-python ## run the LAVA job with the real lava-run, on a QEMU device [MACHINE= LINUX= TREE= KERNEL= ARGS=]
	@python3 -m runners.lava $(lab_kernel) \
		'$(or $(call lab_argument,MACHINE),cortex-a53)' --require-pmu $(ARGS)
