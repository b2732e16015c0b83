// SPDX-License-Identifier: GPL-2.0
/* Probes on a function of the kernel, and on one of ours. */
#include <link.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "probes/counter.h"
#include "probes/excuse.h"

#define TIMES 5

static __attribute__((noinline)) void ask_for_parent(void)
{
	static volatile long parent;

	/* The store rules out a tail call. Clang 14 takes "+=" for no use at all. */
	parent = parent + syscall(SYS_getppid);
}

static struct probe probe_at(const struct pmu *pmu, bool on_return, const char *name,
			     uint64_t offset)
{
	struct probe probe = terms_probe(pmu, on_return ? "retprobe=1" : "retprobe=0");

	probe.cpu = -1;
	probe.attr.config1 = (uintptr_t)name;
	probe.attr.config2 = offset;
	return probe;
}

static void require_hits(const struct probe *probe, int fd, const char *what)
{
	void (*volatile call)(void) = ask_for_parent;

	if (fd == -EACCES || fd == -EPERM)
		rule_skip("%s is %s; it takes root, and a kernel that is not locked down", what,
			  outcome_text(-fd));
	if (fd < 0) {
		skip_if_excused(probe, -fd);
		rule_skip("%s is %s; not every place can be probed", what, outcome_text(-fd));
	}
	call();
	counter_enable(fd);
	for (int i = 0; i < TIMES; i++)
		call();
	require_equal(what, TIMES, counter_read(fd).count);
	probe_close(fd);
}

static void check_kprobes(const struct pmu *pmu)
{
	/* Where an architecture wraps its system calls, the plain name is an unused stub. */
	static const char *const prefixes[] = { "__arm64_", "__x64_", "__s390x_", "__riscv_", "" };

	for (int on_return = 0; on_return <= 1; on_return++) {
		struct probe probe;
		int fd = -1;

		for_each(prefix, prefixes, COUNT_OF(prefixes)) {
			probe = probe_at(pmu, on_return, str("%ssys_getppid", *prefix), 0);
			fd = probe_open(&probe);
			if (fd >= 0)
				break;
		}
		if (sizeof(long) == 4 && pmu->machine->identity.arch != ARCH_ARM)
			rule_skip("a 32-bit program may enter the kernel by another function");
		require_hits(&probe, fd, on_return ? "a kretprobe" : "a kprobe");
	}
}

static bool is_kprobe_pmu(const struct pmu *pmu)
{
	return strcmp(pmu->name, "kprobe") == 0;
}

RULE({
	.id = "kernel-calls",
	.says = "A kprobe counts each call of its function, and a kretprobe each return.",
	.source = "perf_event_open(2): kprobe_func",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Look at kprobe_perf_func() and kretprobe_perf_func().",
	.applies = is_kprobe_pmu,
	/* It rewrites the running kernel's code. */
	.needs = KERNEL_ACCESS | DISRUPTIVE,
	.check = check_kprobes,
});

/* Turns an address into a place in the program's file, which is the first object. */
static int to_file_offset(struct dl_phdr_info *program, size_t size, void *place)
{
	uint64_t *offset = place, address = *offset - program->dlpi_addr;

	(void)size;
	for_each(segment, program->dlpi_phdr, program->dlpi_phnum)
		if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
			*offset = address - segment->p_vaddr + segment->p_offset;
	return 1;
}

static void check_uprobes(const struct pmu *pmu)
{
	uint64_t offset = (uintptr_t)ask_for_parent;

#if defined(__thumb__) || (defined(__powerpc64__) && _CALL_ELF != 2)
	rule_skip("uprobes take neither Thumb code nor the address of a function descriptor");
#endif
	dl_iterate_phdr(to_file_offset, &offset);
	for (int on_return = 0; on_return <= 1; on_return++) {
		struct probe probe = probe_at(pmu, on_return, "/proc/self/exe", offset);

		require_hits(&probe, probe_open(&probe), on_return ? "a uretprobe" : "a uprobe");
	}
}

static bool is_uprobe_pmu(const struct pmu *pmu)
{
	return strcmp(pmu->name, "uprobe") == 0;
}

RULE({
	.id = "user-calls",
	.says = "A uprobe counts each call of its function, and a uretprobe each return.",
	.source = "perf_event_open(2): uprobe_path",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Look at uprobe_perf_func() and uretprobe_perf_func().",
	.applies = is_uprobe_pmu,
	/* Some seccomp filters kill a task that returns through a uretprobe. */
	.needs = KERNEL_ACCESS | DISRUPTIVE,
	.check = check_uprobes,
});
