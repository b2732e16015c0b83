# SPDX-License-Identifier: GPL-2.0

DIST ?= build/dist
ARCHES ?= $(foreach pair,$(TRIPLETS),$(firstword $(subst :, ,$(pair))))

.PHONY: dist

dist: $(KSELFTEST_H) ## pack the last commit: source, static bundles and checksums [ARCHES=] [DIST=]
	@scripts/apt-install.sh git
	+@packaging/dist.sh '$(DIST)' '$(<D)' $(ARCHES)
