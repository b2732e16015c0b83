# SPDX-License-Identifier: GPL-2.0
"""Boots real kernels under QEMU and runs pmucheck in them. See docs/lab.md."""
