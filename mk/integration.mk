# SPDX-License-Identifier: GPL-2.0

.PHONY: integration

integration: ## test with kselftest, install, deb and LAVA, in a few minutes [TESTS=pattern]
	@scripts/apt-install.sh python3 $(BUILD_PACKAGES) linux-source-6.12
	@PMUCHECK_TEST_FILES='slow_*.py' python3 -m tests $(TESTS)
