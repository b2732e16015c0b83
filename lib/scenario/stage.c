// SPDX-License-Identifier: GPL-2.0
/* What scenarios need of the machine, and how they change it. */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "play.h"

#define TRACEFS "/sys/kernel/tracing/"
#define CGROUP_ROOT "/sys/fs/cgroup"
/* Nothing else on a machine makes this call, so even a CPU-wide count of it is exact. */
#define CALL "sched_rr_get_interval"

struct stage *stage;
int stage_fd = -1;
static int kept_events[NR_KINDS]; /* in the process that opened the stage; 0 for none */

static const uint64_t software[NR_KINDS] = {
	[KIND_DUMMY] = PERF_COUNT_SW_DUMMY,
	[KIND_FAULTS] = PERF_COUNT_SW_PAGE_FAULTS,
	[KIND_MINOR_FAULTS] = PERF_COUNT_SW_PAGE_FAULTS_MIN,
	[KIND_MAJOR_FAULTS] = PERF_COUNT_SW_PAGE_FAULTS_MAJ,
	[KIND_SWITCHES] = PERF_COUNT_SW_CONTEXT_SWITCHES,
	[KIND_CGROUP_SWITCHES] = 11,
	[KIND_MIGRATIONS] = PERF_COUNT_SW_CPU_MIGRATIONS,
	[KIND_ALIGNMENT_FAULTS] = PERF_COUNT_SW_ALIGNMENT_FAULTS,
	[KIND_EMULATION_FAULTS] = PERF_COUNT_SW_EMULATION_FAULTS,
	[KIND_BPF_OUTPUT] = PERF_COUNT_SW_BPF_OUTPUT,
	[KIND_CPU_CLOCK] = PERF_COUNT_SW_CPU_CLOCK,
	[KIND_TASK_CLOCK] = PERF_COUNT_SW_TASK_CLOCK,
};

static const char *const tracepoints[NR_KINDS] = {
	[KIND_RENAMES] = "task/task_rename",
	[KIND_CALL_ENTRIES] = ("syscalls/sys_enter_" CALL),
	[KIND_CALL_EXITS] = ("syscalls/sys_exit_" CALL),
	[KIND_CLOSES] = "syscalls/sys_enter_close",
	[KIND_EXEC_ENTRIES] = "syscalls/sys_enter_execve",
	[KIND_EXIT_ENTRIES] = "syscalls/sys_enter_exit_group",
	[KIND_EXECS] = "sched/sched_process_exec",
	[KIND_FORKS] = "sched/sched_process_fork",
	[KIND_EXITS] = "sched/sched_process_exit",
	[KIND_RUNTIME] = "sched/sched_stat_runtime",
	[KIND_WAKINGS] = "sched/sched_waking",
	[KIND_SYNTHETIC] = "synthetic/pmucheck",
	[KIND_NAMED_KPROBE] = "pmucheck/call",
	[KIND_SWITCH_KPROBE] = "pmucheck/switch",
};

uint64_t clock_ns(clockid_t clock)
{
	struct timespec now = { 0 };

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

/* It appends, since truncating dynamic_events would remove everyone's. */
bool put_text(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
	bool is_written = fd >= 0 && write(fd, text, strlen(text)) > 0;

	if (fd >= 0)
		close(fd);
	return is_written;
}

ssize_t get_text(const char *path, char *text, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? -1 : read(fd, text, size - 1);

	text[length < 0 ? 0 : length] = '\0';
	if (fd >= 0)
		close(fd);
	return length;
}

static long number_in(const char *format, const char *name)
{
	char path[PATH_MAX], text[32];

	snprintf(path, sizeof(path), format, name);
	return get_text(path, text, sizeof(text)) > 0 ? strtol(text, NULL, 10) : -1;
}

static int find_function(struct dl_phdr_info *program, size_t size, void *unused)
{
	uintptr_t address = (uintptr_t)probed_function - program->dlpi_addr;

	(void)size, (void)unused;
	for_each(part, program->dlpi_phdr, program->dlpi_phnum)
		if (part->p_type == PT_LOAD && (part->p_flags & PF_X) &&
		    address - part->p_vaddr < part->p_filesz)
			stage->function_offset = address - part->p_vaddr + part->p_offset;
	return 1;
}

/* The event stays open, since the first and the last of a kind wait for every CPU. */
static void try_kind(enum kind kind, long type, long config)
{
	struct step step = { DO_OPEN,
			     { [KIND] = kind,
			       [ATTR_BITS] = BIT(DISABLED) | BIT(EXCLUDE_KERNEL) | BIT(EXCLUDE_HV),
			       [BP_TYPE] = 2,
			       [BP_LEN] = 8 } };
	union wide_attr built;
	int fd = -1;

	stage->kinds[kind] = (struct stage_kind){ false, type, config };
	build_attributes(&step, &built);
	/* Some PMUs cannot tell one mode from another. */
	if (kind == KIND_COUNTER && syscall(SYS_geteuid) == 0)
		built.attr.exclude_kernel = built.attr.exclude_hv = 0;
	if (type >= 0 && config != -1)
		fd = (int)syscall(SYS_perf_event_open, &built, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	/* A counter may need some flag, which its steps then have. */
	stage->kinds[kind].is_there = fd >= 0 || (kind == KIND_COUNTER && type >= 0);
	if (fd >= 0 && kind >= KIND_KPROBE && kind <= KIND_BREAKPOINT)
		close(fd);
	else if (fd >= 0)
		kept_events[kind] = fd;
}

static void find_probes(void)
{
	static const char *const symbols[] = { "__arm64_sys_" CALL, "__x64_sys_" CALL,
					       "__s390x_sys_" CALL, "__riscv_sys_" CALL,
					       "sys_" CALL };
	long kprobe = number_in(PMU_DEVICES "%s/type", "kprobe");
	long uprobe = number_in(PMU_DEVICES "%s/type", "uprobe");
	char definition[128];

	for_each(symbol, symbols, COUNT_OF(symbols)) {
		snprintf(stage->kernel_symbol, sizeof(stage->kernel_symbol), "%s", *symbol);
		try_kind(KIND_KPROBE, kprobe, 0);
		if (stage->kinds[KIND_KPROBE].is_there)
			break;
	}
	try_kind(KIND_KRETPROBE, kprobe, 1);
	dl_iterate_phdr(find_function, NULL);
	try_kind(KIND_UPROBE, stage->function_offset ? uprobe : -1, 0);
	try_kind(KIND_URETPROBE, stage->function_offset ? uprobe : -1, 1);
	snprintf(definition, sizeof(definition), "p:pmucheck/call %s", stage->kernel_symbol);
	put_text(TRACEFS "dynamic_events", definition);
	/* In a context switch, once the events have been handed to the next task. */
	if (!put_text(TRACEFS "dynamic_events", "p:pmucheck/switch check_and_switch_context"))
		put_text(TRACEFS "dynamic_events", "p:pmucheck/switch switch_mm_irqs_off");
	put_text(TRACEFS "dynamic_events", "s:pmucheck u64 value");
}

static void find_kinds(void)
{
	/* Each open patches the kernel's code, which a few short scenarios can do without. */
	for (enum kind kind = 0; kind <= KIND_TASK_CLOCK; kind++)
		if (stage->setting.may_disrupt || kind == KIND_FAULTS)
			try_kind(kind, PERF_TYPE_SOFTWARE, (long)software[kind]);
		else
			stage->kinds[kind] =
				(struct stage_kind){ true, PERF_TYPE_SOFTWARE, software[kind] };
	/* A tracer that was kept open would shut all others out. */
	if (stage->setting.counter.is_tracer) {
		long type = number_in(PMU_DEVICES "%s/type", stage->setting.counter.pmu);

		stage->kinds[KIND_TRACER] = (struct stage_kind){ type >= 0, type, 0 };
	} else if (stage->setting.counter.type >= 0) {
		try_kind(KIND_COUNTER, stage->setting.counter.type, 0);
	} else if (*stage->setting.counter.pmu) {
		try_kind(KIND_COUNTER, number_in(PMU_DEVICES "%s/type", stage->setting.counter.pmu),
			 0);
	}
	if (!stage->setting.may_disrupt)
		return;
	find_probes();
	for (enum kind kind = KIND_RENAMES; kind <= KIND_SWITCH_KPROBE; kind++) {
		long id = number_in(TRACEFS "events/%s/id", tracepoints[kind]);

		/* The mere open of one has crashed kernels, and the other slows every switch. */
		if (kind == KIND_SYNTHETIC || kind == KIND_SWITCH_KPROBE)
			stage->kinds[kind] =
				(struct stage_kind){ id > 0, PERF_TYPE_TRACEPOINT, id };
		else
			try_kind(kind, PERF_TYPE_TRACEPOINT, id);
	}
	try_kind(KIND_WATCHPOINT, PERF_TYPE_BREAKPOINT, 0);
	try_kind(KIND_BREAKPOINT, PERF_TYPE_BREAKPOINT, 0);
}

/* In a mount namespace of our own, so that it ends with us. */
static void mount_overlay(void)
{
	const char *name = strrchr(stage->program, '/');
	char layers[PATH_MAX + 32];

	snprintf(layers, sizeof(layers), "lowerdir=%.*s/:/dev/shm", (int)(name - stage->program),
		 stage->program);
	if (unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) ||
	    mount("tmpfs", "/dev", "tmpfs", 0, NULL) || mkdir("/dev/shm", 0700) ||
	    mkdir("/dev/overlay", 0700) ||
	    mount("overlay", "/dev/overlay", "overlay", MS_RDONLY, layers))
		return;
	snprintf(stage->on_overlay, sizeof(stage->on_overlay), "/dev/overlay%s", name);
}

const char *cgroup_path(int cgroup, const char *file)
{
	static const char *const folders[CGROUP_SLOTS] = { "", "/pmucheck-outer",
							   "/pmucheck-outer/inner" };
	static char path[PATH_MAX + 64];

	snprintf(path, sizeof(path), "%s%s/%s", stage->cgroups, folders[cgroup], file);
	return path;
}

/* Each scenario has its own, since a cgroup keeps a clock. */
void make_cgroups(void)
{
	for (int cgroup = 1; cgroup < CGROUP_SLOTS && !stage->play.has_cgroups; cgroup++)
		mkdir(cgroup_path(cgroup, ""), 0755);
	stage->play.has_cgroups = true;
}

bool stage_has_cgroups(void)
{
	return *stage->cgroups;
}

/* Ours go below the cgroup that we are in. */
static void find_cgroups(void)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE, .size = sizeof(attr) };
	char all[PATH_MAX - sizeof(CGROUP_ROOT)];
	const char *own;
	int folder, fd;

	get_text("/proc/self/cgroup", all, sizeof(all));
	own = strstr(all, "0::/");
	if (!own)
		return;
	own += strlen("0::");
	snprintf(stage->cgroups, sizeof(stage->cgroups), CGROUP_ROOT "%.*s",
		 (int)strcspn(own, "\n"), own);
	make_cgroups();
	folder = open(cgroup_path(CGROUP_SLOTS - 1, ""), O_RDONLY | O_CLOEXEC);
	fd = (int)syscall(SYS_perf_event_open, &attr, folder, stage->setting.cpus[FIRST_CPU], -1,
			  PERF_FLAG_PID_CGROUP);
	close(fd);
	close(folder);
	restore_machine();
	if (fd < 0)
		*stage->cgroups = '\0';
}

/* An inherited probe has its name read again at each fork, so that keeps its address. */
bool map_stage(void)
{
	stage = mmap((void *)STAGE_ADDRESS, sizeof(*stage), PROT_READ | PROT_WRITE, MAP_SHARED,
		     stage_fd, 0);
	return stage == (void *)STAGE_ADDRESS && map_work_area();
}

static void take_over_machine(void)
{
	int program = load_program(KIND_DUMMY);

	stage->has_bpf = program >= 0 && !close(program);
	find_cgroups();
	mount_overlay();
	identify_files();
	stage->has_uring = syscall(425 /* io_uring_setup */, 0, NULL) < 0 && errno == EFAULT;
}

const char *stage_open(const struct setting *setting)
{
	struct stat own;
	sigset_t notices;
	int spare;

	stage_fd = memfd_create("pmucheck-stage", 0);
	spare = stage_fd < 0 ? -1 : fcntl(stage_fd, F_DUPFD, stage_fd + EVENT_SLOTS);
	if (spare < 0 && (stage_fd >= 0 || errno == EMFILE))
		return OUT_OF_DESCRIPTORS;
	close(spare);
	if (stage_fd < 0 || ftruncate(stage_fd, sizeof(*stage)))
		return "no memory can be shared between tasks";
	if (!map_stage())
		return "no memory can be mapped for the work";
	stage->setting = *setting;
	stage->function_address = (uintptr_t)watched_function;
	if (!realpath("/proc/self/exe", stage->program))
		return "this program cannot find its own file; mount /proc";
	sigemptyset(&notices);
	sigaddset(&notices, SIGIO);
	sigaddset(&notices, SIGCHLD);
	for (int event = 0; event < EVENT_SLOTS; event++)
		sigaddset(&notices, SIGRTMIN + event);
	sigprocmask(SIG_BLOCK, &notices, NULL);
	/* An exec that gains privileges takes all events from its task. */
	stage->can_exec = !getauxval(AT_SECURE) && prctl(PR_GET_DUMPABLE, 0, 0, 0, 0) == 1;
	if (setting->may_disrupt) {
		follow_kernel_log();
		prepare_machine();
	}
	find_kinds();
	if (setting->may_disrupt)
		take_over_machine();
	stage->mount_namespace = stat("/proc/self/ns/mnt", &own) ? 0 : own.st_ino;
	return NULL;
}

void stage_close(void)
{
	for_each(task, stage->play.tasks + 1, TASK_SLOTS - 1)
		if (task->is_alive)
			kill(task->pid, SIGKILL);
	restore_machine();
	if (!stage->setting.may_disrupt)
		return;
	for_each(fd, kept_events, NR_KINDS)
		if (*fd)
			close(*fd);
	put_text(TRACEFS "dynamic_events", "-:pmucheck/call");
	put_text(TRACEFS "dynamic_events", "-:pmucheck/switch");
	put_text(TRACEFS "dynamic_events", "-:synthetic/pmucheck");
	release_machine();
}
