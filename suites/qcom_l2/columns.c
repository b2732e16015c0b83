// SPDX-License-Identifier: GPL-2.0
#include "columns.h"

struct probe l2_event(const struct probe *control, uint64_t config, int group)
{
	struct probe probe = *control;

	probe.attr.config = config;
	probe.group = group;
	return probe;
}

uint64_t in_column(int column, int code)
{
	return column == NR_COLUMNS ? CYCLES : EVENT(code, column);
}
