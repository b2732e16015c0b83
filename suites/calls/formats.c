// SPDX-License-Identifier: GPL-2.0
/* Each read_format gives what it asks for, in order. */
#include "scenario/fixed.h"
#include "scenario/play.h"

static void check_read_formats(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_COUNTS | AT_WILL), with_lost = control;

	need_two_counters(&control);
	begin_steps(control);
	/* One task serves for all, and no signal is due. */
	stage->is_hurried = true;
	with_lost.attr.read_format = PERF_FORMAT_LOST;
	for (unsigned int format = 0; format < 2 * PERF_FORMAT_LOST; format++) {
		if (format == PERF_FORMAT_LOST && probe_errno(&with_lost) &&
		    release_excuses(pmu, LOST_COUNTS))
			return;
		require_steps(str("a group's leader, with read_format %#x", format),
			      str("open 1 counter task=1 read_format=%u disabled; open 2 counter "
				  "task=1 group=1; "
				  "enable 1; work 1 3; disable 1; read 2; read 1; expect overrun 1 "
				  "most=0; read 1 too-short",
				  format));
	}
}

RULE({
	.id = "read-formats",
	.says = "Each combination of read_format gives its fields in order, for an event "
		"and for a group.",
	.source = "perf_event_open(2): reading results",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at perf_read_one(), perf_read_group() and the sizes that they "
	       "assume.",
	.applies = counts_our_work,
	.needs = LIVE_KERNEL,
	.check = check_read_formats,
});
