// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "probes/decode.h"
#include "random.h"

static struct record {
	struct perf_event_header header;
	uint64_t words[16];
} record = { .words = { 0x1000, 1, 11, 12, 13, PERF_SAMPLE_REGS_ABI_64, 30, 63 } };

static const struct perf_event_attr attr = {
	.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_REGS_INTR,
	.sample_regs_intr = 1ULL << 30 | 1ULL << 63,
};

TEST(registers_follow_a_branch_stack)
{
	struct sample sample;

	record.header.size = 9 * 8;
	EXPECT_EQ(decode_sample(&record.header, &attr, &sample), record.header.size);
	EXPECT_EQ(sample.ip, 0x1000);
	EXPECT_EQ(sample.regs[30], 30);
	EXPECT_EQ(sample.regs[63], 63);
}

TEST(a_short_record_is_told_by_its_size)
{
	struct sample sample;

	record.header.size = 8 * 8;
	EXPECT_EQ(decode_sample(&record.header, &attr, &sample), 9 * 8);
	EXPECT_EQ(sample.regs[63], 0);
}

TEST(a_group_gives_its_leaders_count)
{
	const uint64_t words[] = { 2, 500, 77, 1, 88, 2 };
	struct reading reading;

	EXPECT_EQ(
		decode_reading(words, sizeof(words),
			       PERF_FORMAT_GROUP | PERF_FORMAT_ID | PERF_FORMAT_TOTAL_TIME_RUNNING,
			       &reading),
		sizeof(words));
	EXPECT_EQ(reading.count, 77);
	EXPECT_EQ(reading.time_enabled, 0);
	EXPECT_EQ(reading.time_running, 500);
}

/* Valgrind reports a word that is read beyond the record. */
TEST(no_length_leads_outside_the_record)
{
	for (int round = 0; round < 2000; round++) {
		size_t count = 1 + random_below(12);
		uint64_t *words = allocated(calloc(count, sizeof(*words)));
		struct perf_event_header header = { .size = count * sizeof(*words) };
		struct sample sample;

		for (size_t i = 1; i < count; i++)
			words[i] = random_below(2) ? random_below(3) : random_word();
		memcpy(words, &header, sizeof(header));
		EXPECT_GE(decode_sample((void *)words, &attr, &sample), 4 * 8);
		free(words);
	}
}

TEST_HARNESS_MAIN
