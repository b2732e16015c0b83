# SPDX-License-Identifier: GPL-2.0
# ARCH= and CROSS_COMPILE=. With Debian's cross compilers, the compiler and the target's libraries
# are fetched. Any other toolchain, or one that comes with LDFLAGS=, is taken to have them.

TRIPLETS := arm64:aarch64-linux-gnu ppc64le:powerpc64le-linux-gnu x86_64:x86_64-linux-gnu \
	armhf:arm-linux-gnueabihf riscv64:riscv64-linux-gnu s390x:s390x-linux-gnu
# What Linux, uname and Debian call them.
ARCH_ALIASES := aarch64:arm64 powerpc:ppc64le ppc64el:ppc64le x86:x86_64 amd64:x86_64 arm:armhf \
	armv7l:armhf riscv:riscv64 s390:s390x

value_of = $(patsubst $(1):%,%,$(filter $(1):%,$(2)))
our_name = $(or $(call value_of,$(1),$(ARCH_ALIASES)),$(1))
HOST_ARCH := $(call our_name,$(shell uname -m))
FOREIGN_ARCH := $(filter-out $(HOST_ARCH),$(call our_name,$(ARCH)))

ifneq ($(FOREIGN_ARCH),)
ifeq ($(CROSS_COMPILE)$(filter command environment,$(origin CC)),)
override CROSS_COMPILE := $(or $(call value_of,$(FOREIGN_ARCH),$(TRIPLETS)),$(error \
	ARCH=$(ARCH) needs CROSS_COMPILE=; only these do not: \
	$(foreach pair,$(TRIPLETS),$(firstword $(subst :, ,$(pair))))))-
endif
endif

DEBIAN_CROSS_ARCH := $(filter-out $(HOST_ARCH),$(patsubst %:$(CROSS_COMPILE:-=),%,\
	$(filter %:$(CROSS_COMPILE:-=),$(TRIPLETS))))

ifneq ($(and $(DEBIAN_CROSS_ARCH),$(wildcard /etc/debian_version),$(if $(LDFLAGS),,none)),)
ifneq ($(filter-out $(DEBIAN_CROSS_ARCH),$(call our_name,$(ARCH))),)
$(error CROSS_COMPILE=$(CROSS_COMPILE) builds for $(DEBIAN_CROSS_ARCH), not for ARCH=$(ARCH))
endif
CROSS_FLAGS := $(O)/obj/$(DEBIAN_CROSS_ARCH).flags
ALL_CFLAGS += @$(CROSS_FLAGS)

# Every object waits for this header.
$(KSELFTEST_H): | $(CROSS_FLAGS)

$(CROSS_FLAGS): FORCE | lab-python
	@mkdir -p $(@D)
	@$(LAB) toolchain --flags $(DEBIAN_CROSS_ARCH) > $@
endif
