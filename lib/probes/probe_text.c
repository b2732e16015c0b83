// SPDX-License-Identifier: GPL-2.0
/* Probes, in words. */
#include <inttypes.h>
#include <string.h>

#include "probe.h"

static const char *attributes_text(const struct probe *probe)
{
	const struct perf_event_attr *attr = &probe->attr;
	const struct {
		const char *name;
		uint64_t value;
		bool hex;
	} fields[] = {
		{ "config1", attr->config1, true },
		{ "config2", attr->config2, true },
		{ "config3", probe->newer.config3, true },
		{ "config4", probe->newer.config4, true },
		{ attr->freq ? "sample_freq" : "sample_period", attr->sample_period, false },
		{ "sample_regs_intr", attr->sample_regs_intr, true },
		{ "sample_regs_user", attr->sample_regs_user, true },
		{ "branch_sample_type", attr->branch_sample_type, true },
		{ "precise_ip", attr->precise_ip, false },
		{ "pinned", attr->pinned, false },
		{ "exclude_user", attr->exclude_user, false },
		{ "exclude_kernel", attr->exclude_kernel, false },
		{ "exclude_hv", attr->exclude_hv, false },
		{ "exclude_idle", attr->exclude_idle, false },
		{ "exclude_host", attr->exclude_host, false },
		{ "exclude_guest", attr->exclude_guest, false },
	};
	const char *text = str("config=0x%" PRIx64, (uint64_t)attr->config);

	if ((int)attr->type != probe->pmu->type || probe->pmu == &probe->pmu->machine->whole)
		text = str("type=%u, %s", attr->type, text);
	for_each(field, fields, COUNT_OF(fields))
		if (field->value)
			text = str(field->hex ? "%s, %s=0x%" PRIx64 : "%s, %s=%" PRIu64, text,
				   field->name, field->value);
	return text;
}

const char *probe_text(const struct probe *probe)
{
	return str("{%s}%s%s%s", attributes_text(probe), probe->pid < 0 ? "" : " for a task",
		   probe->cpu < 0 ? "" : str(" on CPU %d", probe->cpu),
		   probe->group < 0 ? "" : " in a group");
}
