// SPDX-License-Identifier: GPL-2.0
#include "steps.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define LIST(...)             \
	(const char *const[]) \
	{                     \
		__VA_ARGS__   \
	}
#define NAMES(is_set, ...) { LIST(__VA_ARGS__), COUNT_OF((LIST(__VA_ARGS__))), is_set }
#define ONE_OF(...) NAMES(false, __VA_ARGS__)
#define ANY_OF(...) NAMES(true, __VA_ARGS__)
#define SPACES " \t\r\n"
#define LONGEST_WORD 400
#define ENCODING "%255[A-Za-z0-9_-] type=%" SCNd64 " config=%" SCNx64 " %n"

/* The first arguments of a verb need no name. */
static const struct syntax {
	const char *name;
	enum argument first, second;
} verbs[NR_VERBS] = {
	[DO_OPEN] = { "open", EVENT, KIND },
	[DO_CLOSE] = { "close", EVENT, 0 },
	[DO_ENABLE] = { "enable", EVENT, 0 },
	[DO_DISABLE] = { "disable", EVENT, 0 },
	[DO_RESET] = { "reset", EVENT, 0 },
	[DO_REFRESH] = { "refresh", EVENT, AMOUNT },
	[DO_PERIOD] = { "period", EVENT, PERIOD },
	[DO_OUTPUT] = { "output", EVENT, GROUP },
	[DO_FILTER] = { "filter", EVENT, AMOUNT },
	[DO_PAUSE] = { "pause", EVENT, AMOUNT },
	[DO_MODIFY] = { "modify", EVENT, 0 },
	[DO_BPF] = { "bpf", EVENT, 0 },
	[DO_IOCTL] = { "ioctl", EVENT, REQUEST },
	[DO_READ] = { "read", EVENT, 0 },
	[DO_MAP] = { "mmap", EVENT, AMOUNT },
	[DO_MAP_AUX] = { "map-aux", EVENT, AMOUNT },
	[DO_UNMAP] = { "munmap", EVENT, 0 },
	[DO_UNMAP_AUX] = { "unmap-aux", EVENT, 0 },
	[DO_SPLIT] = { "split", EVENT, 0 },
	[DO_PROTECT] = { "protect", EVENT, 0 },
	[DO_DRAIN] = { "drain", EVENT, 0 },
	[DO_POLL] = { "poll", EVENT, 0 },
	[DO_ASYNC] = { "async", EVENT, 0 },
	[DO_PRCTL] = { "prctl", TASK, AMOUNT },
	[DO_WORK] = { "work", TASK, AMOUNT },
	[DO_SPIN] = { "spin", TASK, AMOUNT },
	[DO_BUSY] = { "busy", TASK, 0 },
	[DO_WAKE] = { "wake", TASK, 0 },
	[DO_MAP_FILE] = { "map-file", TASK, 0 },
	[DO_FORK] = { "fork", TASK, NEW_TASK },
	[DO_THREAD] = { "thread", TASK, NEW_TASK },
	[DO_WORKER] = { "worker", TASK, NEW_TASK },
	[DO_EXEC] = { "exec", TASK, 0 },
	[DO_EXIT] = { "exit", TASK, 0 },
	[DO_KILL] = { "kill", TASK, 0 },
	[DO_MOVE] = { "move", TASK, CPU },
	[DO_ENTER] = { "enter", TASK, CGROUP },
	[DO_NAP] = { "sleep", AMOUNT, 0 },
	[DO_PARANOID] = { "paranoid", AMOUNT, 0 },
	[DO_RATE] = { "rate", AMOUNT, 0 },
	[DO_OFFLINE] = { "offline", 0, 0 },
	[DO_ONLINE] = { "online", 0, 0 },
	[DO_EXPECT] = { "expect", QUANTITY, EVENT },
};

static const struct meaning {
	const char *name;
	uint64_t limit; /* the first number that is too large; 0 if none is */
	struct names names;
} arguments[NR_ARGUMENTS] = {
	[EVENT] = { "event", EVENT_SLOTS, { 0 } },
	[TASK] = { "task", TASK_SLOTS, { 0 } },
	[AMOUNT] = { "amount", 0, { 0 } },
	[NEW_TASK] = { "new", TASK_SLOTS, { 0 } },
	[QUANTITY] = { "quantity", NR_QUANTITIES,
		       ONE_OF("errno", "poll", "tasks", "cpus", "cloexec", "members", "count",
			      "lost", "enabled", "running", "waiting", "overrun", "beyond-clock",
			      "clock-ahead", "clock-behind", "page-behind", "page-ahead",
			      "page-time-ahead", "traps", "signals", "samples", "names",
			      "exec-names", "mappings", "forks", "exits", "reads", "read-total",
			      "switches", "unthrottled", "unfinished", "namespaces", "accounted",
			      "traced", "gain", "fall", "read-size", "read-id", "user-page",
			      "user-read", "record-size", "unasked-record", "unasked-flag",
			      "record-id", "record-task", "record-time", "sample-mode",
			      "sample-field", "call-chain", "worker-state", "aux-record",
			      "mapped-inode", "mapped-file", "stray-signal", "death", "splat",
			      "damage", "open-counters", "hang") },
	[KIND] = { "kind", NR_KINDS,
		   ONE_OF("dummy", "faults", "minor-faults", "major-faults", "switches",
			  "cgroup-switches", "migrations", "alignment-faults", "emulation-faults",
			  "bpf-output", "cpu-clock", "task-clock", "renames", "call-entries",
			  "call-exits", "closes", "exec-entries", "exit-entries", "execs", "forks",
			  "exits", "runtime", "wakings", "synthetic", "named-kprobe",
			  "switch-kprobe", "kprobe", "kretprobe", "uprobe", "uretprobe",
			  "watchpoint", "breakpoint", "counter", "tracer") },
	[CPU] = { "cpu", NO_SUCH_CPU + 1, ONE_OF("any", "first", "second", "absent") },
	[CGROUP] = { "cgroup", CGROUP_SLOTS, { 0 } },
	[GROUP] = { "group", EVENT_SLOTS, { 0 } },
	[BY] = { "by", TASK_SLOTS, { 0 } },
	[AS] = { "as", NR_USERS,
		 ONE_OF("self", "nobody", "perfmon", "sys_admin", "sys_ptrace", "kill",
			"ipc_lock") },
	[OPEN_FLAGS] = { "flags", 0,
			 ANY_OF("fd_no_group", "fd_output", "pid_cgroup", "fd_cloexec") },
	[ATTR_BITS] = { "bits", 0,
			ANY_OF("disabled", "inherit", "pinned", "exclusive", "exclude_user",
			       "exclude_kernel", "exclude_hv", "exclude_idle", "mmap", "comm",
			       "freq", "inherit_stat", "enable_on_exec", "task", "watermark", NULL,
			       NULL, "mmap_data", "sample_id_all", "exclude_host", "exclude_guest",
			       "exclude_callchain_kernel", "exclude_callchain_user", "mmap2",
			       "comm_exec", "use_clockid", "context_switch", "write_backward",
			       "namespaces", "ksymbol", "bpf_event", "aux_output", "cgroup",
			       "text_poke", "build_id", "inherit_thread", "remove_on_exec",
			       "sigtrap", "defer_callchain", "defer_output") },
	[OPTIONS] = { "options", BIT(OVERLAPPING + 1),
		      ANY_OF("whole-group", "too-short", "read-only", "private", "at-offset",
			     "as-data", "on-overlay", "by-protect", "yielding", "by-setgid",
			     "overlapping") },
	[PERIOD] = { "sample_period", 0, { 0 } },
	[SAMPLE_TYPE] = { "sample_type", 0,
			  ANY_OF("ip", "tid", "time", "addr", "read", "callchain", "id", "cpu",
				 "period", "stream_id", "raw", "branch_stack", "regs_user",
				 "stack_user", "weight", "data_src", "identifier", "transaction",
				 "regs_intr", "phys_addr", "aux", "cgroup", "data_page_size",
				 "code_page_size", "weight_struct") },
	[READ_FORMAT] = { "read_format", 0,
			  ANY_OF("total_time_enabled", "total_time_running", "id", "group",
				 "lost") },
	[PRECISE_IP] = { "precise_ip", HIGHEST_LEVEL + 1, { 0 } },
	[WAKEUP] = { "wakeup_events", BIT(32), { 0 } },
	[BP_TYPE] = { "bp_type", 8, ANY_OF("r", "w", "x") },
	[BP_OFFSET] = { "bp_offset", 8, { 0 } },
	[BP_LEN] = { "bp_len", 10, { 0 } },
	[BRANCH_TYPE] = { "branch_sample_type", 0, ANY_OF("user", "kernel", "hv", "any") },
	[STACK_BYTES] = { "sample_stack_user", BIT(32), { 0 } },
	[CLOCK] = { "clockid", 16,
		    ONE_OF("realtime", "monotonic", "process", "thread", "monotonic_raw", NULL,
			   NULL, "boottime", NULL, NULL, NULL, "tai") },
	[MAX_STACK] = { "sample_max_stack", BIT(16), { 0 } },
	[AUX_SAMPLE_SIZE] = { "aux_sample_size", BIT(32), { 0 } },
	[AUX_ACTION] = { "aux_action", BIT(32),
			 ANY_OF("aux_start_paused", "aux_pause", "aux_resume") },
	[AUX_WATERMARK] = { "aux_watermark", BIT(32), { 0 } },
	[REQUEST] = { "request", UNKNOWN_REQUEST + 1, ONE_OF("set_bpf", "query_bpf", "unknown") },
	[LOCK_LIMIT] = { "memlock", BIT(32), { 0 } },
	[FAILING] = { "failing", BIT(16), { 0 } },
	[LEAST] = { "least", 0, { 0 } },
	[MOST] = { "most", 0, { 0 } },
};

static const int errnos[] = { 0,      ENODATA, EPERM,  ENOENT, ESRCH,	  E2BIG,     EBADF,
			      ECHILD, ENOMEM,  EACCES, EBUSY,  EEXIST,	  ENODEV,    EINVAL,
			      ENOTTY, ENOSPC,  ERANGE, ENOSYS, EOVERFLOW, EOPNOTSUPP };

static const struct names set_names[] = {
	[SEEN_ERRNO] =
		ANY_OF("success", "EOF", "EPERM", "ENOENT", "ESRCH", "E2BIG", "EBADF", "ECHILD",
		       "ENOMEM", "EACCES", "EBUSY", "EEXIST", "ENODEV", "EINVAL", "ENOTTY",
		       "ENOSPC", "ERANGE", "ENOSYS", "EOVERFLOW", "EOPNOTSUPP", "other"),
	[SEEN_POLL] = ANY_OF("POLLIN", NULL, NULL, "POLLERR", "POLLHUP", NULL, "POLLRDNORM"),
	[SEEN_TASKS] = ANY_OF("others", "task1", "task2", "task3", "task4", "task5", "task6"),
	[SEEN_CPUS] = ANY_OF("others", "first", "second"),
};

const char *verb_name(enum verb verb)
{
	return verbs[verb].name;
}

const char *argument_name(enum argument argument)
{
	return arguments[argument].name;
}

const struct names *names_of(enum argument argument)
{
	return &arguments[argument].names;
}

uint64_t errno_bit(int error)
{
	size_t place = 0;

	while (place < COUNT_OF(errnos) && errnos[place] != error)
		place++;
	return BIT(place);
}

/* The bounds of an expectation are in the words of its quantity. */
static const struct names *names_in(const struct step *step, enum argument argument)
{
	bool is_bound = argument == LEAST || argument == MOST;

	return is_bound && IS_SET(step->with[QUANTITY]) ? &set_names[step->with[QUANTITY]] :
							  names_of(argument);
}

static void print_value(FILE *out, const struct names *names, uint64_t value, const char *between)
{
	const char *separator = "";

	for (size_t i = 0; i < names->count; i++) {
		if (!names->items[i] || (names->is_set ? !(value & BIT(i)) : value != i))
			continue;
		fprintf(out, "%s%s", separator, names->items[i]);
		separator = between;
		value -= names->is_set ? BIT(i) : i;
	}
	if (value == UINT64_MAX)
		fputs("-1", out);
	else if (value || !*separator)
		fprintf(out, value >> 32 ? "%s%#" PRIx64 : "%s%" PRIu64, separator, value);
}

void print_quantity(FILE *out, enum quantity quantity, uint64_t value)
{
	print_value(out, IS_SET(quantity) ? &set_names[quantity] : names_of(AMOUNT), value, ",");
}

void print_heading(FILE *out, const struct counter *counter)
{
	fprintf(out, SCENARIO_HEADING "%d", SCENARIO_VERSION);
	if (!*counter->pmu)
		return;
	fprintf(out, " %s=%s type=%" PRId64 " config", counter->is_tracer ? "tracer" : "pmu",
		counter->pmu, counter->type);
	for (int word = 0; word < COUNTER_WORDS; word++)
		fprintf(out, "%c%#" PRIx64, word ? ',' : '=', counter->config[word]);
}

const char *parse_heading(const char *line, struct counter *counter)
{
	int version = 0, end = 0, more = 0;

	*counter = (struct counter){ .type = -1 };
	if (sscanf(line, SCENARIO_HEADING "%9d %n", &version, &end) != 1)
		return "a scenario begins with the line \"" SCENARIO_HEADING "1\"";
	if (version != SCENARIO_VERSION)
		return "this pmucheck reads only version 1 of a scenario; use a newer one";
	counter->is_tracer = strncmp(line + end, "tracer=", strlen("tracer=")) == 0;
	sscanf(line + end, counter->is_tracer ? "tracer=" ENCODING : "pmu=" ENCODING, counter->pmu,
	       &counter->type, counter->config, &more);
	for (int word = 1; more; word++) {
		end += more;
		more = 0;
		if (word < COUNTER_WORDS)
			sscanf(line + end, ",%" SCNx64 " %n", &counter->config[word], &more);
	}
	return line[end] ? "expected \"pmu=NAME type=N config=N,N,...\" after the version" : NULL;
}

void print_step(FILE *out, const struct step *step)
{
	const struct syntax *syntax = &verbs[step->verb];
	const enum argument nameless[] = { syntax->first, syntax->second };

	fputs(syntax->name, out);
	for_each(argument, nameless, !!syntax->first + !!syntax->second) {
		fputc(' ', out);
		print_value(out, names_of(*argument), step->with[*argument], ",");
	}
	for (enum argument each = EVENT; each < NR_ARGUMENTS; each++) {
		uint64_t value = step->with[each];
		bool is_bare = each == OPTIONS || (each == ATTR_BITS && value < BIT(NR_ATTR_BITS));

		if (!value || each == syntax->first || each == syntax->second)
			continue;
		fprintf(out, is_bare ? " " : " %s=", arguments[each].name);
		print_value(out, names_in(step, each), value, is_bare ? " " : ",");
	}
}

static bool parse_name(const struct names *names, const char *word, uint64_t *value)
{
	for (size_t i = 0; i < names->count; i++) {
		if (names->items[i] && strcmp(names->items[i], word) == 0) {
			*value |= names->is_set ? BIT(i) : i;
			return true;
		}
	}
	return false;
}

static bool parse_value(struct step *step, enum argument argument, char *text)
{
	const struct names *names = names_in(step, argument);
	uint64_t *value = &step->with[argument], limit = arguments[argument].limit;

	for (char *word, *end; (word = strsep(&text, names->is_set ? "," : ""));) {
		if (parse_name(names, word, value))
			continue;
		errno = 0;
		*value |= strtoull(word, &end, strncmp(word, "0x", 2) ? 10 : 16);
		if (errno || *end || (!isdigit((unsigned char)*word) && strcmp(word, "-1") != 0))
			return false;
	}
	return !limit || *value < limit;
}

/* Returns NULL, or what the word should have been. */
static const char *parse_word(struct step *step, int place, char *word)
{
	const struct syntax *syntax = &verbs[step->verb];
	enum argument argument = place == 1 ? syntax->first : place == 2 ? syntax->second : 0;
	char *value = strchr(word, '=');

	if (!place) {
		while (step->verb < NR_VERBS && strcmp(verbs[step->verb].name, word) != 0)
			step->verb++;
		return step->verb < NR_VERBS ? NULL : "step";
	}
	if (argument)
		return parse_value(step, argument, word) ? NULL : arguments[argument].name;
	if (!value) {
		bool is_known = parse_name(names_of(ATTR_BITS), word, &step->with[ATTR_BITS]) ||
				parse_name(names_of(OPTIONS), word, &step->with[OPTIONS]);

		return is_known ? NULL : "flag or option";
	}
	*value++ = '\0';
	for (argument = EVENT; argument < NR_ARGUMENTS; argument++)
		if (strcmp(arguments[argument].name, word) == 0)
			return parse_value(step, argument, value) ? NULL : arguments[argument].name;
	return "argument";
}

const char *parse_steps(const char *line, struct scenario *scenario)
{
	static char complaint[LONGEST_WORD + 64];

	while (*(line += strspn(line, SPACES ";")) && *line != '#') {
		struct step *step = &scenario->steps[scenario->nr_steps];
		int place = 0, length;

		if (scenario->nr_steps == MAX_SCENARIO_STEPS)
			return "a scenario has at most 128 steps";
		*step = (struct step){ 0 };
		for (; (length = (int)strcspn(line, SPACES ";#")); place++) {
			char word[LONGEST_WORD];
			const char *wanted;

			snprintf(word, sizeof(word), "%.*s", length, line);
			wanted = length < LONGEST_WORD ? parse_word(step, place, word) : "word";
			if (wanted) {
				snprintf(complaint, sizeof(complaint), "\"%.*s\" is no valid %s",
					 length < LONGEST_WORD ? length : 20, line, wanted);
				return complaint;
			}
			line += length;
			line += strspn(line, SPACES);
		}
		if (place <= !!verbs[step->verb].first + !!verbs[step->verb].second) {
			snprintf(complaint, sizeof(complaint), "\"%s\" lacks its %s",
				 verbs[step->verb].name,
				 arguments[place == 1 ? verbs[step->verb].first :
							verbs[step->verb].second]
					 .name);
			return complaint;
		}
		scenario->nr_steps++;
	}
	return NULL;
}
