// SPDX-License-Identifier: GPL-2.0
/* A trace is whatever a broken driver has left in memory, so no bytes may lead the decoder astray.
 */
#include <kselftest_harness.h>
#include <sys/mman.h>

#include "../../suites/aux/decode.h"
#include "random.h"

#define CASES 400
#define LONGEST 200
#define BYTES(text) { text, sizeof(text) - 1 }

static const struct tracer {
	const char *pmu;
	/* Whole packets. The first alone has an address, 0x401234. */
	struct packet {
		const char *bytes;
		size_t size;
	} packets[5];
} tracers[] = {
	{ "intel_pt",
	  { BYTES("\x6d\x34\x12\x40\0\0\0"),
	    BYTES("\2\202\2\202\2\202\2\202\2\202\2\202\2\202\2\202"), BYTES("\2\x23"),
	    BYTES("\x19\1\2\3\4\5\6\7"), BYTES("\x0c") } },
	{ "intel_bts", { BYTES("\1\0\0\0\0\0\0\0\x34\x12\x40\0\0\0\0\0\0\0\0\0\0\0\0\0") } },
	{ "arm_spe_0",
	  { BYTES("\xb0\x34\x12\x40\0\0\0\0\x80"), BYTES("\x52\2\0"), BYTES("\x20\x98\5\0"),
	    BYTES("\x49\1"), BYTES("\1") } },
};

static size_t nr_reported, nr_right;

static void count(uint64_t address)
{
	nr_reported++;
	nr_right += address == 0x401234;
}

/* It lies against a page that faults, first at its start and then at its end. */
static size_t decode_fenced(const char *pmu, const uint8_t *bytes, size_t size, bool is_rough)
{
	static uint8_t *room;
	size_t page = sysconf(_SC_PAGESIZE), whole = 0;

	if (!room) {
		room = (uint8_t *)mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
				       0);
		room += page;
		mprotect(room, page, PROT_READ | PROT_WRITE);
	}
	for (int at_end = 0; at_end < 2; at_end++) {
		struct sightings seen = { .report = count };

		nr_reported = nr_right = 0;
		whole = trace_format_of(pmu)->decode(
			memcpy(room + at_end * (page - size), bytes, size), size, is_rough, &seen);
	}
	return whole;
}

static const struct packet *some_packet(const struct tracer *tracer)
{
	const struct packet *packet = &tracer->packets[random_below(COUNT_OF(tracer->packets))];

	return packet->size ? packet : tracer->packets;
}

TEST(any_bytes_are_read_within_their_bounds)
{
	for_each(tracer, tracers, COUNT_OF(tracers)) {
		for (int each = 0; each < CASES; each++) {
			uint8_t bytes[2 * LONGEST];
			size_t size = random_below(LONGEST);

			/* Noise alone would seldom get past the first packet. */
			for (size_t filled = 0; filled < size;) {
				const struct packet *packet = some_packet(tracer);

				memcpy(bytes + filled, packet->bytes, packet->size);
				filled += packet->size;
			}
			for (size_t noise = random_below(each % 2 ? 3 : LONGEST); noise && size;
			     noise--)
				bytes[random_below(size)] = random_below(256);
			for (size_t cut = size - size / 8; cut <= size; cut++) {
				ASSERT_LE(decode_fenced(tracer->pmu, bytes, cut, false), cut);
				ASSERT_LE(decode_fenced(tracer->pmu, bytes, cut, true), cut);
			}
		}
	}
}

TEST(a_trace_that_is_cut_gives_just_its_whole_packets)
{
	for_each(tracer, tracers, COUNT_OF(tracers)) {
		uint8_t bytes[8 * LONGEST];
		size_t addresses = 0;

		for (size_t whole = 0; whole < sizeof(bytes) - LONGEST;) {
			const struct packet *packet = some_packet(tracer);

			memcpy(bytes + whole, packet->bytes, packet->size);
			for (size_t part = 0; part < packet->size; part++) {
				ASSERT_EQ(decode_fenced(tracer->pmu, bytes, whole + part, false),
					  whole)
				TH_LOG("%s, %zu bytes into %#x", tracer->pmu, part, bytes[whole]);
				ASSERT_EQ(nr_reported, addresses);
				ASSERT_EQ(nr_right, addresses);
			}
			whole += packet->size;
			addresses += packet == tracer->packets;
		}
		EXPECT_GT(addresses, 0);
	}
}

TEST_HARNESS_MAIN
