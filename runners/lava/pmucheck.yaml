# SPDX-License-Identifier: GPL-2.0
metadata:
  format: Lava-Test Test Definition 1.0
  name: pmucheck
  description: Checks that the kernel keeps its promises about this board's PMUs.
  scope: [functional]

params:
  PMUCHECK: /opt/pmucheck/pmucheck
  # For `pmucheck run`. Without --require-pmu, a board that lost its PMU would pass.
  ARGS: --require-pmu --embed-snapshot

run:
  steps:
    - set -f
    - sh runners/lava/report.sh "$PMUCHECK" run $ARGS
