// SPDX-License-Identifier: GPL-2.0
/* Reads a ring to its end. Each record is held to what its event asked for, and counted. */
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "play.h"
#include "probes/decode.h"
#include "probes/limits.h"

#define LARGEST_RING (4 << 20)
#define LARGEST_PLAIN_RECORD 2048
#define MISC_FLAG_13 (1 << 13)
#define MISC_FLAG_14 (1 << 14)
#define CONTEXT_USER_DEFERRED ((uint64_t)-640)

/* Our headers may lack these. */
enum { RECORD_KSYMBOL = 17, RECORD_BPF, RECORD_CGROUP, RECORD_POKE, RECORD_DEFERRED_CHAIN = 22 };

#define MAPPINGS (BIT(MMAP) | BIT(MMAP2) | BIT(MMAP_DATA))
#define TASKS (MAPPINGS | BIT(COMM) | BIT(TASK_RECORDS))
#define ANY_EVENT UINT64_MAX

static const struct layout {
	uint64_t asked_by; /* any of these flags */
	int words; /* after the header, up to what varies */
	bool ends_in_text;
	uint16_t flags; /* that it may have in misc */
} layouts[] = {
	[PERF_RECORD_MMAP] = { MAPPINGS, 4, true, MISC_FLAG_13 },
	[PERF_RECORD_LOST] = { ANY_EVENT, 2, false, 0 },
	[PERF_RECORD_COMM] = { BIT(COMM), 1, true, MISC_FLAG_13 },
	[PERF_RECORD_EXIT] = { TASKS, 3, false, 0 },
	[PERF_RECORD_THROTTLE] = { ANY_EVENT, 3, false, 0 },
	[PERF_RECORD_UNTHROTTLE] = { ANY_EVENT, 3, false, 0 },
	[PERF_RECORD_FORK] = { TASKS, 3, false, 0 },
	[PERF_RECORD_READ] = { BIT(INHERIT_STAT), 1, false, 0 },
	[PERF_RECORD_MMAP2] = { BIT(MMAP2), 8, true, MISC_FLAG_13 | MISC_FLAG_14 },
	[PERF_RECORD_AUX] = { ANY_EVENT, 3, false, 0 },
	[PERF_RECORD_ITRACE_START] = { ANY_EVENT, 1, false, 0 },
	[PERF_RECORD_LOST_SAMPLES] = { ANY_EVENT, 1, false, 0 },
	[PERF_RECORD_SWITCH] = { BIT(CONTEXT_SWITCH), 0, false, MISC_FLAG_13 | MISC_FLAG_14 },
	[PERF_RECORD_SWITCH_CPU_WIDE] = { BIT(CONTEXT_SWITCH), 1, false,
					  MISC_FLAG_13 | MISC_FLAG_14 },
	[PERF_RECORD_NAMESPACES] = { BIT(NAMESPACES), 2, false, 0 },
	[RECORD_KSYMBOL] = { BIT(KSYMBOL), 2, true, 0 },
	[RECORD_BPF] = { BIT(BPF_EVENT), 2, false, 0 },
	[RECORD_CGROUP] = { BIT(CGROUP_RECORDS), 1, true, 0 },
	[RECORD_POKE] = { BIT(TEXT_POKE), 1, false, PERF_RECORD_MISC_KERNEL },
	[RECORD_DEFERRED_CHAIN] = { BIT(DEFER_OUTPUT), 2, false, 0 },
};

struct record {
	const struct perf_event_header *header;
	const uint64_t *body;
	const uint32_t *halves; /* of the body */
	const char *text;
	int number; /* of its event */
	const struct played_event *event;
	struct played_event *owner; /* of the ring */
	const struct step *opening;
};

/* What each event of the ring has given. */
static uint64_t totals[EVENT_SLOTS][FLAW_READ_SIZE];
static uint64_t switched[2]; /* a bit for each event, in and out */
static uint64_t has_late_chain; /* a bit for each event */

static void flaw_if(bool is_wrong, enum quantity flaw, const struct record *record)
{
	if (is_wrong)
		observe(flaw, record->number, record->header->type ?: UINT32_MAX);
}

/* 0 for a task that is not the scenario's. */
static int task_with(uint32_t tid)
{
	int found = 0;

	for (int task = 1; task < TASK_SLOTS; task++)
		if (tid && (stage->play.tasks[task].tid == (pid_t)tid ||
			    stage->play.tasks[task].first_tid == (pid_t)tid))
			found = task;
	return found;
}

/* The fields that a sample has in common with the end of any other record. */
static void check_origin(const struct record *record, const struct sample *origin, uint64_t type)
{
	const struct played_event *event = record->event;
	const struct played_task *task = &stage->play.tasks[task_with(origin->tid)];
	const int *cpus = stage->setting.cpus;
	int cpu = (int)origin->cpu;

	flaw_if(((type & PERF_SAMPLE_IDENTIFIER) && origin->identifier != event->id) ||
			((type & PERF_SAMPLE_ID) && origin->id != event->id) ||
			((type & PERF_SAMPLE_STREAM_ID) && !HAS(record->opening, INHERIT) &&
			 origin->stream_id != event->id),
		FLAW_RECORD_ID, record);
	flaw_if((type & PERF_SAMPLE_TID) && task != stage->play.tasks &&
			origin->pid != (uint32_t)task->pid && origin->pid != UINT32_MAX,
		FLAW_RECORD_TASK, record);
	if ((type & PERF_SAMPLE_TIME) && HAS(record->opening, USE_CLOCKID))
		flaw_if(origin->time + SAMPLE_CLOCK_SLACK_NS < event->opened_at ||
				origin->time > clock_ns((clockid_t)record->opening->with[CLOCK]) +
						       SAMPLE_CLOCK_SLACK_NS,
			FLAW_RECORD_TIME, record);
	if ((type & PERF_SAMPLE_CPU) && record->header->type != PERF_RECORD_LOST)
		totals[record->number][SEEN_CPUS] |= BIT(cpu == cpus[FIRST_CPU]	 ? FIRST_CPU :
							 cpu == cpus[SECOND_CPU] ? SECOND_CPU :
										   0);
}

/* Returns whether it has a part in user mode. */
static bool check_chain(const struct record *record, const struct sample *sample)
{
	const struct step *opening = record->opening;
	bool has_user = false, has_kernel = false;
	uint64_t frames = 0;

	for_each(entry, sample->chain, sample->chain_length) {
		has_user |=
			*entry == (uint64_t)PERF_CONTEXT_USER || *entry == CONTEXT_USER_DEFERRED;
		totals[record->number][SEEN_UNFINISHED] +=
			*entry == CONTEXT_USER_DEFERRED && sample->mode == PERF_RECORD_MISC_USER;
		has_kernel |= *entry == (uint64_t)PERF_CONTEXT_KERNEL;
		frames += *entry < (uint64_t)PERF_CONTEXT_MAX &&
			  (entry == sample->chain || entry[-1] != CONTEXT_USER_DEFERRED);
	}
#ifdef __x86_64__
	/* The scheduler does not call itself. Other architectures add the link register. */
	flaw_if(opening->with[KIND] == KIND_SWITCHES && has_kernel && sample->chain_length > 2 &&
			sample->chain[1] == sample->chain[2],
		FLAW_CALL_CHAIN, record);
#endif
	flaw_if((sample->chain_length && sample->chain_start < (uint64_t)PERF_CONTEXT_MAX) ||
			(has_user && HAS(opening, EXCLUDE_CALLCHAIN_USER)) ||
			(has_kernel && HAS(opening, EXCLUDE_CALLCHAIN_KERNEL)) ||
			(opening->with[MAX_STACK] && frames > opening->with[MAX_STACK]),
		FLAW_CALL_CHAIN, record);
	return has_user;
}

static void check_fields(const struct record *record, const struct sample *sample)
{
	const struct perf_event_attr *attr = &record->event->as_opened.attr;
	uint64_t type = attr->sample_type, page = sysconf(_SC_PAGESIZE);
	enum kind kind = record->opening->with[KIND];
	bool is_breakpoint = kind == KIND_WATCHPOINT || kind == KIND_BREAKPOINT;

	flaw_if(sample->stack_size > attr->sample_stack_user ||
			sample->stack_used > sample->stack_size || sample->data_page_size % page ||
			sample->code_page_size % page ||
			sample->aux_size > (record->opening->with[AUX_SAMPLE_SIZE] + 7) / 8 * 8 ||
			/* The core says that there is no access to name. A driver may give 0. */
			((type & PERF_SAMPLE_DATA_SRC) && kind != KIND_COUNTER &&
			 !(sample->data_source & PERF_MEM_OP_NA)) ||
			((type & PERF_SAMPLE_ADDR) && is_breakpoint &&
			 sample->address / 8 != attr->bp_addr / 8),
		FLAW_SAMPLE_FIELD, record);
	/* A counter's interrupt may come late, when the mode has changed. */
	flaw_if(kind != KIND_COUNTER && attr->exclude_kernel &&
			(sample->mode != PERF_RECORD_MISC_USER ||
			 (sizeof(long) == 8 && (int64_t)sample->ip < 0)),
		FLAW_SAMPLE_MODE, record);
	flaw_if(record->header->misc & ~PERF_RECORD_MISC_CPUMODE_MASK &
			(attr->precise_ip || kind == KIND_COUNTER ? ~MISC_FLAG_14 : ~0),
		FLAW_UNASKED_FLAG, record);
}

static void take_sample(const struct record *record)
{
	const struct perf_event_attr *attr = &record->event->as_opened.attr;
	struct sample sample;
	bool has_user_chain;
	int task;

	totals[record->number][SEEN_SAMPLES]++;
	if (decode_sample(record->header, attr, &sample) != record->header->size) {
		flaw_if(true, FLAW_RECORD_SIZE, record);
		return;
	}
	task = task_with(sample.tid);
	if (attr->sample_type & PERF_SAMPLE_TID)
		totals[record->number][SEEN_TASKS] |= BIT(task);
	check_origin(record, &sample, attr->sample_type);
	check_fields(record, &sample);
	has_user_chain = check_chain(record, &sample);
	flaw_if(stage->play.tasks[task].is_worker &&
			(has_user_chain || sample.user_abi || sample.stack_size),
		FLAW_WORKER_STATE, record);
}

static bool describes_file(const struct record *record, bool is_on_overlay, bool is_data)
{
	const uint32_t *protection = (const uint32_t *)&record->body[7];
	const char *name = strrchr(record->text, '/');
	uint64_t page = sysconf(_SC_PAGESIZE);

	if (record->body[2] != page || record->body[3] != page)
		return false;
	if (record->header->type == PERF_RECORD_MMAP2 &&
	    (protection[0] != FILE_PROTECTION(is_data) ||
	     (protection[1] & MAP_TYPE) != MAP_PRIVATE))
		return false;
	/* Below a container's file system, the folder may be another. */
	return is_on_overlay ? strcmp(record->text, stage->on_overlay) == 0 :
			       name && strcmp(name, strrchr(stage->program, '/')) == 0;
}

static bool has_inode(const struct record *record, const struct file_identity *file)
{
	const uint32_t *device = (const uint32_t *)&record->body[4];

	if (record->header->type != PERF_RECORD_MMAP2 || (record->header->misc & MISC_FLAG_14) ||
	    !file->inode)
		return true;
	return device[0] == file->major && device[1] == file->minor &&
	       record->body[5] == file->inode;
}

static void take_mapping(const struct record *record)
{
	bool is_data = record->header->misc & PERF_RECORD_MISC_MMAP_DATA;

	flaw_if(is_data ? !HAS(record->opening, MMAP_DATA) :
			  !HAS(record->opening, MMAP) && !HAS(record->opening, MMAP2),
		FLAW_UNASKED_RECORD, record);
	flaw_if(record->header->type == PERF_RECORD_MMAP && HAS(record->opening, MMAP2),
		FLAW_UNASKED_RECORD, record);
	flaw_if((record->header->misc & MISC_FLAG_14) && !HAS(record->opening, BUILD_ID),
		FLAW_UNASKED_FLAG, record);
	for (int way = 0; way < 4 && task_with(record->halves[1]); way++) {
		if (record->body[1] != FILE_ADDRESS(way / 2, way % 2))
			continue;
		totals[record->number][SEEN_MAPPINGS]++;
		flaw_if(!has_inode(record, &stage->files[way / 2]), FLAW_MAPPED_INODE, record);
		flaw_if(is_data != way % 2 || !describes_file(record, way / 2, is_data),
			FLAW_MAPPED_FILE, record);
	}
}

static bool has_our_namespace(const struct record *record)
{
	const struct perf_ns_link_info *links = (const void *)&record->body[2];

	return record->body[1] > MNT_NS_INDEX && links[MNT_NS_INDEX].ino == stage->mount_namespace;
}

/* Of the records about tasks, only those about the scenario's are counted. */
static void count_side_band(const struct record *record, const struct reading *reading)
{
	uint64_t *total = totals[record->number];
	bool is_ours = task_with(record->halves[1]), by_exec = record->header->misc & MISC_FLAG_13;

	switch (record->header->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		take_mapping(record);
		break;
	case PERF_RECORD_COMM:
		total[SEEN_EXEC_NAMES] += is_ours && by_exec;
		total[SEEN_NAMES] += is_ours && !by_exec && strcmp(record->text, NEW_NAME) == 0;
		break;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		total[record->header->type == PERF_RECORD_FORK ? SEEN_FORKS : SEEN_EXITS] +=
			task_with(record->halves[2]) > 0;
		flaw_if(record->header->type == PERF_RECORD_FORK && task_with(record->halves[2]) &&
				!task_with(record->halves[3]),
			FLAW_RECORD_TASK, record);
		break;
	case PERF_RECORD_READ:
		total[SEEN_READS]++;
		total[SEEN_READ_TOTAL] += reading->count;
		break;
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		total[SEEN_SWITCHES]++;
		switched[!!(record->header->misc & MISC_FLAG_13)] |= BIT(record->number);
		break;
	case PERF_RECORD_AUX:
		flaw_if(!fits_area(record->owner, record->body[0], record->body[1],
				   record->body[2]),
			FLAW_AUX_RECORD, record);
		break;
	case PERF_RECORD_THROTTLE:
		total[SEEN_UNTHROTTLED]++;
		break;
	case RECORD_DEFERRED_CHAIN:
		has_late_chain |= BIT(record->number);
		break;
	case PERF_RECORD_NAMESPACES:
		total[SEEN_NAMESPACES] += is_ours;
		flaw_if(is_ours && stage->mount_namespace && !has_our_namespace(record),
			FLAW_RECORD_TASK, record);
		break;
	default:
		break;
	}
}

static void take_side_band(struct record *record)
{
	const struct perf_event_attr *attr = &record->event->as_opened.attr;
	uint32_t type = record->header->type;
	const struct layout *layout = type < COUNT_OF(layouts) ? &layouts[type] : layouts;
	struct reading reading = { 0 };
	struct sample origin = { 0 };
	size_t size = (1 + layout->words) * sizeof(uint64_t), left;
	size_t end = decode_origin(record->header, attr, &origin);
	bool is_of_trace = type == PERF_RECORD_AUX || type == PERF_RECORD_ITRACE_START;
	const uint16_t *lengths = (const uint16_t *)&record->body[1];

	if ((layout->asked_by != ANY_EVENT &&
	     !(layout->asked_by & record->opening->with[ATTR_BITS])) ||
	    (is_of_trace && record->opening->with[KIND] != KIND_TRACER)) {
		flaw_if(true, FLAW_UNASKED_RECORD, record);
		return;
	}
	left = record->header->size > size + end ? record->header->size - size - end : 0;
	record->text = (const char *)&record->body[layout->words];
	if (layout->ends_in_text)
		size += (strnlen(record->text, left) + 8) / 8 * 8;
	else if (type == PERF_RECORD_READ)
		size += decode_reading(&record->body[1], left, attr->read_format, &reading);
	else if (type == PERF_RECORD_NAMESPACES || type == RECORD_DEFERRED_CHAIN)
		size += (uint16_t)record->body[1] * (type == PERF_RECORD_NAMESPACES ? 16UL : 8UL);
	else if (type == RECORD_POKE)
		size += (4UL + lengths[0] + lengths[1] + 7) / 8 * 8;
	if (size + end != record->header->size) {
		flaw_if(true, FLAW_RECORD_SIZE, record);
		return;
	}
	flaw_if(record->header->misc & ~(layout->flags | PERF_RECORD_MISC_CPUMODE_MASK),
		FLAW_UNASKED_FLAG, record);
	flaw_if(type == PERF_RECORD_LOST && record->body[0] != record->event->id, FLAW_RECORD_ID,
		record);
	check_origin(record, &origin, attr->sample_id_all ? attr->sample_type : 0);
	count_side_band(record, &reading);
}

static bool can_be_told_apart(uint64_t writers)
{
	for (int each = 1; each < EVENT_SLOTS && (writers & (writers - 1)); each++) {
		const struct perf_event_attr *attr = &stage->play.events[each].as_opened.attr;

		if ((writers & BIT(each)) &&
		    !(attr->sample_id_all && (attr->sample_type & PERF_SAMPLE_IDENTIFIER)))
			return false;
	}
	return true;
}

static void take_record(int owner, const struct perf_event_header *header)
{
	struct record record = { .header = header, .body = (const uint64_t *)(header + 1) };
	uint64_t writers = stage->play.events[owner].writers;
	size_t last = header->size / sizeof(uint64_t) - 2;
	bool is_shared = writers & (writers - 1);

	record.owner = &stage->play.events[owner];
	record.halves = (const uint32_t *)record.body;
	stage->play.events[owner].records += header->type == PERF_RECORD_LOST ? record.body[1] : 1;
	if (stage->answer.is_opaque)
		return;
	for (int each = 1; each < EVENT_SLOTS; each++)
		if ((writers & BIT(each)) &&
		    (!is_shared || (header->size > sizeof(*header) &&
				    record.body[header->type == PERF_RECORD_SAMPLE ? 0 : last] ==
					    stage->play.events[each].id)))
			record.number = each;
	if (!record.number) {
		observe(FLAW_RECORD_ID, owner, header->type);
		return;
	}
	record.event = &stage->play.events[record.number];
	record.opening = &record.event->opening;
	if (header->type == PERF_RECORD_SAMPLE)
		take_sample(&record);
	else
		take_side_band(&record);
}

/* A backward ring counts down from 0, in a word that may have only 32 bits. */
uint64_t bytes_written(const struct played_event *owner)
{
	uint64_t head = __atomic_load_n(&owner->page->data_head, __ATOMIC_ACQUIRE);

	return HAS(&owner->opening, WRITE_BACKWARD) ? (uint32_t)-head : head;
}

static uint64_t largest_record(uint64_t writers)
{
	uint64_t largest = 0;

	for (int each = 1; each < EVENT_SLOTS; each++) {
		const uint64_t *with = stage->play.events[each].opening.with;

		if ((writers & BIT(each)) && with[STACK_BYTES] + with[AUX_SAMPLE_SIZE] > largest)
			largest = with[STACK_BYTES] + with[AUX_SAMPLE_SIZE];
	}
	return largest + LARGEST_PLAIN_RECORD;
}

/* Copies what is new. Returns how much of that has certainly not been overwritten. */
static uint64_t copy_out(struct played_event *owner, char *copy, uint64_t written)
{
	const char *data = (const char *)owner->page + sysconf(_SC_PAGESIZE);
	bool is_backward = HAS(&owner->opening, WRITE_BACKWARD);
	uint64_t start = (is_backward ? -written : owner->position) % owner->size, later;
	uint64_t length =
		written - owner->position < owner->size ? written - owner->position : owner->size;
	uint64_t first = owner->size - start < length ? owner->size - start : length;

	memcpy(copy, data + start, first);
	memcpy(copy + first, data, length - first);
	later = bytes_written(owner) - written + largest_record(owner->writers);
	stage->answer.may_have_lost = written - owner->position + later > owner->size;
	if (!owner->is_read_only || !stage->answer.may_have_lost)
		return length;
	return is_backward && later < owner->size ? owner->size - later : 0;
}

static void take_new_records(int number, struct played_event *owner)
{
	static uint64_t copy[LARGEST_RING / sizeof(uint64_t) + 4];
	uint64_t written = bytes_written(owner), length = copy_out(owner, (char *)copy, written);
	bool is_whole = length == written - owner->position;

	if (!owner->is_read_only && !is_whole)
		observe(FLAW_RECORD_SIZE, number, UINT32_MAX);
	for (uint64_t at = 0; at < length;) {
		const struct perf_event_header *header = (void *)&copy[at / sizeof(uint64_t)];

		if (!header->size || header->size % 8 || (is_whole && at + header->size > length)) {
			observe(FLAW_RECORD_SIZE, number, header->type ?: UINT32_MAX);
			break;
		}
		at += header->size;
		if (at <= length)
			take_record(number, header);
	}
	owner->position = written;
	if (!owner->is_read_only)
		__atomic_store_n(&owner->page->data_tail,
				 HAS(&owner->opening, WRITE_BACKWARD) ? -written : written,
				 __ATOMIC_RELEASE);
}

void drain_ring(int number)
{
	struct played_event *owner = &stage->play.events[number];
	uint64_t traced = bytes_traced(owner);

	if (!owner->size || owner->size > LARGEST_RING) {
		skip_step();
		return;
	}
	stage->answer.is_opaque = !can_be_told_apart(owner->writers);
	for (int each = 1; each < EVENT_SLOTS; each++)
		if (owner->writers & BIT(each))
			memset(totals[each], 0, sizeof(totals[each]));
	switched[0] = switched[1] = has_late_chain = 0;
	take_new_records(number, owner);
	observe(SEEN_ACCOUNTED, number, owner->records);
	if (owner->area.is_first && !owner->area.overwrites) {
		observe(SEEN_TRACED, number, traced);
		__atomic_store_n(&owner->page->aux_tail, traced, __ATOMIC_RELEASE);
	}
	for (int each = 1; each < EVENT_SLOTS && !stage->answer.is_opaque; each++) {
		if (!(owner->writers & BIT(each)))
			continue;
		/* Those that all go one way count as one. */
		if ((switched[0] ^ switched[1]) & BIT(each))
			totals[each][SEEN_SWITCHES] = 1;
		/* So far it has held the records of throttling. */
		totals[each][SEEN_UNTHROTTLED] =
			excess(totals[each][SEEN_SAMPLES], totals[each][SEEN_UNTHROTTLED]);
		if (has_late_chain & BIT(each))
			totals[each][SEEN_UNFINISHED] = 0;
		observe(SEEN_TASKS, each, totals[each][SEEN_TASKS]);
		observe(SEEN_CPUS, each, totals[each][SEEN_CPUS]);
		for (enum quantity counted = SEEN_SAMPLES; counted < SEEN_ACCOUNTED; counted++)
			observe(counted, each, totals[each][counted]);
	}
}
