// SPDX-License-Identifier: GPL-2.0
/* What side-band records say about files and namespaces, and about their own origin. */
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "probes/task.h"

FILE_ORDER(5);

#define OWN_FILE "/proc/self/exe"

struct mapping_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t address, length, offset, file[3];
	uint32_t protection, flags;
	char name[];
};

struct namespaces_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t count;
	struct perf_ns_link_info links[NR_NAMESPACES];
};

/* What ends each record, when all of it is asked for. */
struct origin {
	uint32_t pid, tid;
	uint64_t time, id, stream_id;
	uint32_t cpu, reserved;
	uint64_t identifier;
};

static struct probe listener(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS | AT_WILL);

	probe.attr.config = PERF_COUNT_SW_DUMMY;
	probe.attr.sample_id_all = 1;
	probe.attr.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
				 PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;
	return probe;
}

static const void *require_record(const struct probe *probe, int fd, struct ring *ring,
				  uint32_t type, size_t least, const char *name)
{
	const struct perf_event_header *record =
		ring_require(ring, type, least + sizeof(struct origin), name);
	const struct origin *origin =
		(const void *)((const char *)record + record->size - sizeof(*origin));

	require_equal("the pid that ends a record", getpid(), origin->pid);
	require_equal("the id that ends a record", counter_id(fd), origin->id);
	require_equal("the stream id that ends a record", counter_id(fd), origin->stream_id);
	require_equal("the CPU that ends a record", probe->cpu, origin->cpu);
	return record;
}

static void check_file_mappings(const struct pmu *pmu)
{
	const char *path = realpath(OWN_FILE, rule_alloc(PATH_MAX)), *name;
	int file = open(OWN_FILE, O_RDONLY | O_CLOEXEC), fd;
	const struct mapping_record *record;
	struct probe probe = listener(pmu);
	long page = sysconf(_SC_PAGESIZE);
	struct ring *ring;
	void *mapping;

	probe.attr.mmap = probe.attr.mmap2 = 1;
	fd = open_control(&probe);
	ring = ring_map(fd);
	counter_enable(fd);
	mapping = mmap(NULL, page, PROT_READ | PROT_EXEC, MAP_PRIVATE, file, page);
	counter_disable(fd);
	if (!path || mapping == MAP_FAILED)
		rule_skip("this program cannot map its own file; mount /proc");
	record = require_record(&probe, fd, ring, PERF_RECORD_MMAP2, sizeof(*record),
				"PERF_RECORD_MMAP2");
	require_equal("a mapping's address", (uintptr_t)mapping, record->address);
	require_equal("a mapping's length", page, record->length);
	require_equal("a mapping's offset", page, record->offset);
	require_equal("a mapping's protection", PROT_READ | PROT_EXEC, record->protection);
	require_equal("a mapping's kind", MAP_PRIVATE, record->flags & MAP_TYPE);
	/* A layered file system may show another folder. */
	name = str("%.*s", (int)(record->header.size - sizeof(*record)), record->name);
	require_that(ends_with(name, strrchr(path, '/')), "a mapping's file", quoted(path),
		     quoted(name));
}

RULE({
	.id = "file-mappings",
	.says = "The record of a mapped file has its place, protection and name, and ends "
		"with the task, event and CPU that it came from.",
	.source = "perf_event_open(2): PERF_RECORD_MMAP2, sample_id_all",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at perf_event_mmap_event() and __perf_event__output_id_sample().",
	.applies = is_software_pmu,
	.needs = LIVE_KERNEL,
	.check = check_file_mappings,
});

static void check_namespaces(const struct pmu *pmu)
{
	const struct namespaces_record *record;
	struct probe probe = listener(pmu);
	struct task child;
	struct ring *ring;
	struct stat own;
	int fd;

	probe.attr.namespaces = 1;
	if (stat("/proc/self/ns/mnt", &own) || probe_errno(&probe) == EACCES)
		rule_skip("it takes /proc, and CAP_PERFMON");
	fd = open_with_feature(&probe, NAMESPACE_RECORDS);
	ring = ring_map(fd);
	counter_enable(fd);
	child = start_task(pmu);
	end_task(&child);
	record = require_record(&probe, fd, ring, PERF_RECORD_NAMESPACES, sizeof(*record),
				"PERF_RECORD_NAMESPACES");
	require_equal("the task that a fork's namespaces are of", child.pid, record->pid);
	require_equal("the inode of a mount namespace", own.st_ino,
		      record->links[MNT_NS_INDEX].ino);
}

RULE({
	.id = "namespaces",
	.says = "A fork gives a record of the child's namespaces.",
	.source = "perf_event_open(2): PERF_RECORD_NAMESPACES",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at perf_event_namespaces().",
	.applies = is_software_pmu,
	.needs = CPU_WIDE_ACCESS,
	.check = check_namespaces,
});
