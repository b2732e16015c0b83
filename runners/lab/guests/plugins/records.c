// SPDX-License-Identifier: GPL-2.0
#include "records.h"

#include "support.h"

#define NAMED(text) { .name = #text }

bool records_registers;

/* An instruction that was picked as its block began, and has yet to touch memory. */
static struct logged_sample *picked;

static struct logged_sample *add_sample(struct processor_log *log, struct trigger *trigger,
					const uint64_t *instruction)
{
	static struct logged_sample lost;
	struct logged_sample *sample =
		log->nr_samples < LOGGED_SAMPLES ? &log->samples[log->nr_samples++] : &lost;

	trigger->next += trigger->period;
	*sample = (struct logged_sample){ .instruction = instruction[0],
					  .following = instruction[1],
					  .trigger = trigger - log->triggers };
	return sample;
}

static void take_x86_registers(struct logged_sample *sample)
{
	static struct named_register registers[] = {
		NAMED(rax), NAMED(rcx), NAMED(rdx), NAMED(rbx), NAMED(rsp), NAMED(rbp),
		NAMED(rsi), NAMED(rdi), NAMED(r8),  NAMED(r9),	NAMED(r10), NAMED(r11),
		NAMED(r12), NAMED(r13), NAMED(r14), NAMED(r15),
	};

	for (size_t i = 0; records_registers && i < sizeof(registers) / sizeof(*registers); i++)
		sample->registers[i] = read_register(&registers[i]);
}

static bool is_due(const struct trigger *trigger, const struct totals *totals)
{
	return trigger->total && !trigger->picks_any_instruction &&
	       totals->of[trigger->total] >= trigger->next;
}

static void sample_block(struct processor_log *log, struct trigger *trigger,
			 const struct totals *totals, const struct block *previous,
			 const struct block *block)
{
	uint64_t before = totals->of[TOTAL_INSTRUCTIONS];

	while (trigger->picks_any_instruction && trigger->next < before + block->instructions) {
		uint64_t index = trigger->next > before ? trigger->next - before : 0;

		picked = add_sample(log, trigger, &block->addresses[index]);
		picked->is_branch = index + 1 == block->instructions && IS_BRANCH(block->ending);
	}
	while (previous && is_due(trigger, totals)) {
		struct logged_sample *sample =
			add_sample(log, trigger, &previous->addresses[previous->instructions - 1]);

		sample->following = *block->addresses;
		take_x86_registers(sample);
	}
}

void log_block(struct processor_log *log, const struct totals *totals, const struct block *previous,
	       const struct block *block)
{
	if (log->pending.ending) {
		log->pending.to = *block->addresses;
		log->branches[log->nr_branches++ % LOGGED_BRANCHES] = log->pending;
		log->pending.ending = RUNS_ON;
	}
	picked = NULL;
	for (unsigned int i = 0; i < log->nr_triggers; i++)
		sample_block(log, &log->triggers[i], totals, previous, block);
}

void log_ending(struct processor_log *log, const struct block *block)
{
	const uint64_t *last = &block->addresses[block->instructions - 1];

	if (log->wants_branches || block->ending == CALLS_KERNEL)
		log->pending = (struct logged_branch){ .from = last[0],
						       .ending = block->ending,
						       .length = last[1] - last[0] };
}

static void note_access(struct logged_sample *sample, uint64_t data, bool is_store,
			int missed_caches)
{
	sample->data = data;
	sample->is_store = is_store;
	sample->missed_caches = missed_caches;
}

void log_access(struct processor_log *log, const struct totals *totals, const uint64_t *instruction,
		uint64_t data, bool is_store, int missed_caches)
{
	if (picked && picked->instruction == *instruction)
		note_access(picked, data, is_store, missed_caches);
	for (struct trigger *trigger = log->triggers; trigger < log->triggers + log->nr_triggers;
	     trigger++) {
		if (trigger->total == (is_store ? TOTAL_STORES : TOTAL_LOADS) &&
		    is_due(trigger, totals)) {
			struct logged_sample *sample = add_sample(log, trigger, instruction);

			note_access(sample, data, is_store, missed_caches);
			take_x86_registers(sample);
		}
	}
}
