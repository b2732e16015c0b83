// SPDX-License-Identifier: GPL-2.0
#include "decode.h"

#include <string.h>

#define WORDS_PER_BRANCH 3
#define TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)
#define ORIGIN_FIELDS                                                                  \
	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | \
	 PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)

struct cursor {
	const uint64_t *words;
	size_t count, taken;
};

static uint64_t take(struct cursor *cursor, bool is_there)
{
	if (!is_there)
		return 0;
	return cursor->taken++ < cursor->count ? cursor->words[cursor->taken - 1] : 0;
}

/* A length from a broken kernel must not wrap the sum. */
static void pass_over(struct cursor *cursor, uint64_t items, size_t words_each)
{
	cursor->taken += (items < UINT16_MAX ? items : UINT16_MAX) * words_each;
}

static void take_halves(struct cursor *cursor, bool is_there, uint32_t *first, uint32_t *second)
{
	uint64_t word = take(cursor, is_there);
	uint32_t halves[2];

	memcpy(halves, &word, sizeof(halves));
	*first = halves[0];
	*second = halves[1];
}

static struct reading take_reading(struct cursor *cursor, uint64_t format)
{
	size_t extras = __builtin_popcountll(format & (PERF_FORMAT_ID | PERF_FORMAT_LOST));
	struct reading reading = { .count = take(cursor, true) };
	uint64_t members = format & PERF_FORMAT_GROUP ? reading.count : 0;

	reading.time_enabled = take(cursor, format & PERF_FORMAT_TOTAL_TIME_ENABLED);
	reading.time_running = take(cursor, format & PERF_FORMAT_TOTAL_TIME_RUNNING);
	if (members) {
		reading.count = take(cursor, true);
		pass_over(cursor, members - 1, 1 + extras);
	}
	pass_over(cursor, 1, extras);
	return reading;
}

/* Registers may be withheld, which leaves just the ABI word, at zero. */
static void take_registers(struct cursor *cursor, uint64_t mask, struct sample *sample)
{
	sample->abi = take(cursor, true);
	for (int number = 0; number < 64; number++)
		sample->regs[number] = take(cursor, sample->abi && (mask >> number & 1));
}

static void take_chain(struct cursor *cursor, struct sample *sample)
{
	sample->chain_length = take(cursor, true);
	sample->chain = cursor->words + cursor->taken;
	sample->chain_start = take(cursor, sample->chain_length);
	if (sample->chain_length)
		pass_over(cursor, sample->chain_length - 1, 1);
}

/* Its size takes the first half of a word, and padding fills the last. */
static void pass_over_raw(struct cursor *cursor)
{
	uint32_t size, start;

	take_halves(cursor, true, &size, &start);
	pass_over(cursor, ((uint64_t)size + 3) / sizeof(uint64_t), 1);
}

static void take_branches(struct cursor *cursor, struct sample *sample)
{
	uint64_t count = take(cursor, true);
	size_t first = cursor->taken;

	pass_over(cursor, count, WORDS_PER_BRANCH);
	if (cursor->taken > cursor->count)
		return;
	sample->branches = (const void *)(cursor->words + first);
	sample->nr_branches = count;
}

static void take_stack(struct cursor *cursor, struct sample *sample)
{
	sample->stack_size = take(cursor, true);
	pass_over(cursor, sample->stack_size / sizeof(uint64_t), 1);
	sample->stack_used = take(cursor, sample->stack_size);
}

size_t decode_reading(const uint64_t *words, size_t size, uint64_t read_format,
		      struct reading *reading)
{
	struct cursor cursor = { words, size / sizeof(*words), 0 };

	*reading = take_reading(&cursor, read_format);
	return cursor.taken * sizeof(*words);
}

size_t decode_sample(const struct perf_event_header *record, const struct perf_event_attr *attr,
		     struct sample *sample)
{
	struct cursor cursor = { (const uint64_t *)record, record->size / sizeof(uint64_t), 1 };
	uint64_t type = attr->sample_type;
	uint32_t reserved;

	*sample = (struct sample){ .mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK,
				   .is_exact = record->misc & PERF_RECORD_MISC_EXACT_IP };
	sample->identifier = take(&cursor, type & PERF_SAMPLE_IDENTIFIER);
	sample->ip = take(&cursor, type & PERF_SAMPLE_IP);
	take_halves(&cursor, type & PERF_SAMPLE_TID, &sample->pid, &sample->tid);
	sample->time = take(&cursor, type & PERF_SAMPLE_TIME);
	sample->address = take(&cursor, type & PERF_SAMPLE_ADDR);
	sample->id = take(&cursor, type & PERF_SAMPLE_ID);
	sample->stream_id = take(&cursor, type & PERF_SAMPLE_STREAM_ID);
	take_halves(&cursor, type & PERF_SAMPLE_CPU, &sample->cpu, &reserved);
	sample->period = take(&cursor, type & PERF_SAMPLE_PERIOD);
	if (type & PERF_SAMPLE_READ)
		sample->reading = take_reading(&cursor, attr->read_format);
	if (type & PERF_SAMPLE_CALLCHAIN)
		take_chain(&cursor, sample);
	if (type & PERF_SAMPLE_RAW)
		pass_over_raw(&cursor);
	if (type & PERF_SAMPLE_BRANCH_STACK)
		take_branches(&cursor, sample);
	if (type & PERF_SAMPLE_REGS_USER)
		take_registers(&cursor, attr->sample_regs_user, sample);
	sample->user_abi = sample->abi;
	if (type & PERF_SAMPLE_STACK_USER)
		take_stack(&cursor, sample);
	sample->weight = take(&cursor, type & (PERF_SAMPLE_WEIGHT | PERF_SAMPLE_WEIGHT_STRUCT));
	sample->data_source = take(&cursor, type & PERF_SAMPLE_DATA_SRC);
	take(&cursor, type & PERF_SAMPLE_TRANSACTION);
	if (type & PERF_SAMPLE_REGS_INTR)
		take_registers(&cursor, attr->sample_regs_intr, sample);
	take(&cursor, type & PERF_SAMPLE_PHYS_ADDR);
	take(&cursor, type & PERF_SAMPLE_CGROUP);
	sample->data_page_size = take(&cursor, type & PERF_SAMPLE_DATA_PAGE_SIZE);
	sample->code_page_size = take(&cursor, type & PERF_SAMPLE_CODE_PAGE_SIZE);
	sample->aux_size = take(&cursor, type & PERF_SAMPLE_AUX);
	sample->aux = (const uint8_t *)(cursor.words + cursor.taken);
	pass_over(&cursor, sample->aux_size / sizeof(uint64_t), 1);
	return cursor.taken * sizeof(uint64_t);
}

size_t decode_origin(const struct perf_event_header *record, const struct perf_event_attr *attr,
		     struct sample *origin)
{
	uint64_t type = attr->sample_id_all ? attr->sample_type & ORIGIN_FIELDS : 0;
	size_t words = record->size / sizeof(uint64_t), own = __builtin_popcountll(type);
	struct cursor cursor = { (const uint64_t *)record, words,
				 own < words ? words - own : words };
	uint32_t reserved;

	take_halves(&cursor, type & PERF_SAMPLE_TID, &origin->pid, &origin->tid);
	origin->time = take(&cursor, type & PERF_SAMPLE_TIME);
	origin->id = take(&cursor, type & PERF_SAMPLE_ID);
	origin->stream_id = take(&cursor, type & PERF_SAMPLE_STREAM_ID);
	take_halves(&cursor, type & PERF_SAMPLE_CPU, &origin->cpu, &reserved);
	origin->identifier = take(&cursor, type & PERF_SAMPLE_IDENTIFIER);
	return own * sizeof(uint64_t);
}

struct member_reading decode_member(const uint64_t *words, uint64_t read_format, size_t place)
{
	size_t times = __builtin_popcountll(read_format & TIMES);
	size_t each = 1 + __builtin_popcountll(read_format & (PERF_FORMAT_ID | PERF_FORMAT_LOST));
	bool is_group = read_format & PERF_FORMAT_GROUP;
	struct cursor cursor = { words, SIZE_MAX, is_group ? 1 + times + place * each : 0 };
	struct member_reading member = { .count = take(&cursor, true) };

	cursor.taken += is_group ? 0 : times;
	member.id = take(&cursor, read_format & PERF_FORMAT_ID);
	member.lost = take(&cursor, read_format & PERF_FORMAT_LOST);
	return member;
}
