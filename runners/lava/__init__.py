# SPDX-License-Identifier: GPL-2.0
"""Runs the LAVA job template and test definition with the real lava-run. See docs/ci.md."""
