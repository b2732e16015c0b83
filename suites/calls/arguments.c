// SPDX-License-Identifier: GPL-2.0
/* What the system call makes of its arguments, before any PMU sees them. */
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "scenario/fixed.h"

/* Returns -1 and errno, or 0. The kernel may write to @attr. */
static int open_sized(const struct probe *probe, struct perf_event_attr *attr, uint32_t size)
{
	int fd;

	attr->size = size;
	fd = (int)syscall(SYS_perf_event_open, attr, probe->pid, probe->cpu, -1, 0UL);
	probe_close(fd);
	return fd < 0 ? -1 : 0;
}

static void check_attribute_sizes(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_OPENS);
	size_t page = sysconf(_SC_PAGESIZE);
	struct perf_event_attr *attr = rule_alloc(2 * page);
	uint32_t own;

	memcpy(attr, &probe.attr, PERF_ATTR_SIZE_VER0);
	expect_errno("a size below the first version's",
		     open_sized(&probe, attr, PERF_ATTR_SIZE_VER0 - 1), E2BIG);
	own = attr->size;
	if (!expect_measured("size", "a refused size", own, PERF_ATTR_SIZE_VER0, page - 1,
			     .expected = "the kernel writes back its own", .seen = str("%u", own)))
		return;
	expect_errno("a size of 0", open_sized(&probe, attr, 0), 0);
	for (uint32_t size = PERF_ATTR_SIZE_VER0; size <= own; size += sizeof(uint64_t))
		expect_errno(str("a size of %u", size), open_sized(&probe, attr, size), 0);
	expect_errno("a whole page, with zeros past the kernel's size",
		     open_sized(&probe, attr, page), 0);
	expect_errno("more than a page", open_sized(&probe, attr, page + 1), E2BIG);
	((char *)attr)[own] = 1;
	expect_errno("a byte past the kernel's size that is not 0", open_sized(&probe, attr, page),
		     E2BIG);
}

RULE({
	.id = "attribute-sizes",
	.says = "Every size of perf_event_attr is taken, unless it is too small or hides "
		"an unknown field; then the kernel gives its own.",
	.source = "perf_event_open(2): size",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at perf_copy_attr().",
	.applies = is_software_pmu,
	.needs = LIVE_KERNEL,
	.check = check_attribute_sizes,
});

#define TOP_BIT "0x8000000000000000"
#define PLAIN "open 1 dummy task=1 "
#define LEADER PLAIN "cpu=first; "
#define MEMBER LEADER "open 2 dummy task=1 group=1 "

static void check_reserved_bits(const struct pmu *pmu)
{
	begin_steps(working_event(pmu, THAT_OPENS));
	expect_refusal("the last flag", PLAIN "bits=" TOP_BIT, "EINVAL");
	expect_refusal("attr.sample_type = TOP_BIT", PLAIN "sample_type=" TOP_BIT, "EINVAL");
	expect_refusal("attr.read_format = TOP_BIT", PLAIN "read_format=" TOP_BIT, "EINVAL");
	expect_refusal("attr.sample_period = TOP_BIT", PLAIN "sample_period=" TOP_BIT, "EINVAL");
	expect_refusal("flags = 1U << 31", PLAIN "flags=0x80000000", "EINVAL");
}

RULE({
	.id = "reserved-bits",
	.says = "A reserved bit of the attributes or the flags is refused.",
	.source = "perf_event_open(2): EINVAL",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Refuse what is unknown, so that it can mean something later.",
	.applies = is_software_pmu,
	.needs = LIVE_KERNEL,
	.check = check_reserved_bits,
});

static void check_targets(const struct pmu *pmu)
{
	begin_steps(working_event(pmu, THAT_OPENS));
	expect_refusal("pid = INT32_MAX", "open 1 dummy task=2", "ESRCH");
	expect_refusal("cpu = INT32_MAX", PLAIN "cpu=absent", "EINVAL");
	expect_refusal("group = INT32_MAX", LEADER "close 1; open 2 dummy task=1 group=1", "EBADF");
	expect_refusal("group = not_an_event", PLAIN "group=2", "EBADF");
	expect_refusal("cpu = -1", MEMBER, "EINVAL");
	expect_refusal("attr.pinned = 1", MEMBER "cpu=first pinned", "EINVAL");
	expect_refusal("attr.exclusive = 1", MEMBER "cpu=first exclusive", "EINVAL");
	expect_refusal("attr.inherit = 1", MEMBER "cpu=first inherit", "EINVAL");
	expect_refusal("a leader that is itself a member",
		       MEMBER "cpu=first; open 3 dummy task=1 cpu=first group=2", "EINVAL");
}

RULE({
	.id = "targets",
	.says = "A task, CPU or group that does not exist is refused, as is a member that "
		"does not fit its leader.",
	.source = "perf_event_open(2): ERRORS",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at the tests in perf_event_open().",
	.applies = is_software_pmu,
	.needs = LIVE_KERNEL,
	.check = check_targets,
});

static void check_open_flags(const struct pmu *pmu)
{
	struct probe plain = working_event(pmu, THAT_SAMPLES | AT_WILL), flagged = plain;
	int mapped = open_control(&plain), fd;
	struct ring *ring = ring_map(mapped);
	struct sample sample;

	flagged.flags = PERF_FLAG_FD_CLOEXEC | PERF_FLAG_FD_OUTPUT | PERF_FLAG_FD_NO_GROUP;
	flagged.group = mapped;
	fd = open_control(&flagged);
	require_equal("FD_CLOEXEC, without its flag", 0, fcntl(mapped, F_GETFD));
	require_equal("FD_CLOEXEC, with its flag", FD_CLOEXEC, fcntl(fd, F_GETFD));
	counter_enable(fd);
	require_counting(&flagged, fd,
			 "an event with PERF_FLAG_FD_NO_GROUP, whose group_fd is disabled");
	require_sample(&flagged, fd, ring, &sample,
		       "the ring of group_fd, with PERF_FLAG_FD_OUTPUT");
}

RULE({
	.id = "open-flags",
	.says = "The flags close an event on exec, keep it out of a group, and send its "
		"samples to another ring.",
	.source = "perf_event_open(2): flags",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at the flags in perf_event_open().",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_open_flags,
});

static void check_contradictions(const struct pmu *pmu)
{
	begin_steps(working_event(pmu, THAT_OPENS));
	expect_refusal("attr.sample_freq = INT64_MAX",
		       PLAIN "freq sample_period=0x7fffffffffffffff", "EINVAL");
	expect_refusal("attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER",
		       PLAIN "sample_type=branch_stack branch_sample_type=user", "EINVAL");
	expect_refusal("attr.branch_sample_type = TOP_BIT",
		       PLAIN "sample_type=branch_stack branch_sample_type=" TOP_BIT, "EINVAL");
	expect_refusal("attr.sample_stack_user = 12",
		       PLAIN "sample_type=stack_user sample_stack_user=12", "EINVAL,ENOSYS");
	expect_refusal("attr.sample_stack_user = 0x10000",
		       PLAIN "sample_type=stack_user sample_stack_user=0x10000", "EINVAL,ENOSYS");
	expect_refusal("attr.sample_type = PERF_SAMPLE_WEIGHT | SAMPLE_WEIGHT_STRUCT",
		       PLAIN "sample_type=weight,weight_struct", "EINVAL");
	expect_refusal("inherit_thread without inherit", PLAIN "inherit_thread", "EINVAL");
	expect_refusal("sigtrap without remove_on_exec", PLAIN "sigtrap", "EINVAL,E2BIG");
	expect_refusal("remove_on_exec with enable_on_exec", PLAIN "enable_on_exec remove_on_exec",
		       "EINVAL");
	expect_refusal("flags = PERF_FLAG_PID_CGROUP", PLAIN "flags=pid_cgroup", "EINVAL");
	expect_refusal("attr.clockid = CLOCK_THREAD_CPUTIME_ID", PLAIN "use_clockid clockid=thread",
		       "EINVAL");
	expect_refusal("a sibling on another clock than its leader",
		       MEMBER "cpu=first use_clockid clockid=monotonic", "EINVAL");
	expect_refusal("a sibling for another task than its leader",
		       "fork 1 2; " LEADER "open 2 dummy task=2 cpu=first group=1", "EINVAL");
}

RULE({
	.id = "contradictions",
	.says = "Attributes that are out of range, or that contradict each other or the "
		"group's leader, are refused.",
	.source = "perf_event_open(2): EINVAL",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at perf_copy_attr(), and at the checks on group_leader.",
	.applies = is_software_pmu,
	.needs = LIVE_KERNEL,
	.check = check_contradictions,
});
