# SPDX-License-Identifier: GPL-2.0
# Builds the source around this folder, which is to be an unpacked archive from `make dist`.

include $(BR2_EXTERNAL_PMUCHECK_PATH)/pmucheck/pmucheck.mk
