// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "drivers/index.h"
#include "model/encode.h"
#include "model/machine.h"
#include "random.h"

FIXTURE(pmu)
{
	struct machine machine;
};

FIXTURE_SETUP(pmu)
{
	struct capture *capture = &self->machine.capture;

	capture_add(capture, "p/format/event", "config:0-7,32-35");
	capture_add(capture, "p/format/edge", "config:18");
	capture_add(capture, "p/format/ldlat", "config1:0-15");
	capture_add(capture, "p/format/filter", "config3:0-63");
	capture_add(capture, "p/format/broken", "config:9-2");
	capture_finish(capture);
	machine_build(&self->machine, false, look_up_driver);
}

FIXTURE_TEARDOWN(pmu)
{
	machine_free(&self->machine);
}

TEST_F(pmu, fills_every_word)
{
	struct encoding code = { 0 };

	ASSERT_TRUE(encode_terms(
		self->machine.pmus,
		"event=0xabc,edge,ldlat=010,config2=0x5,filter=0xffffffffffffffff,period=9",
		&code));
	EXPECT_EQ(0xa000400bcULL, code.config[0]);
	EXPECT_EQ(10, code.config[1]);
	EXPECT_EQ(5, code.config[2]);
	EXPECT_EQ(~0ULL, code.config[3]);
	EXPECT_FALSE(code.has_parameters);
}

TEST_F(pmu, gives_a_bare_term_the_value_one)
{
	struct encoding code = { 0 };

	ASSERT_TRUE(encode_terms(self->machine.pmus, "ldlat", &code));
	EXPECT_EQ(1, code.config[1]);
}

TEST_F(pmu, notices_parameters)
{
	struct encoding code = { 0 };

	ASSERT_TRUE(encode_terms(self->machine.pmus, "event=0x1,ldlat=?", &code));
	EXPECT_TRUE(code.has_parameters);
}

TEST_F(pmu, refuses_what_it_cannot_encode)
{
	static const char *const bad[] = { "",	   "event=0x1000", "edge=2",
					   "nope", "broken=1",	   "event=" };
	struct encoding code = { 0 };

	for_each(terms, bad, COUNT_OF(bad)) {
		EXPECT_FALSE(encode_terms(self->machine.pmus, *terms, &code))
		TH_LOG("accepted %s", *terms);
	}
}

TEST(any_field_survives_its_text)
{
	for (int round = 0; round < 2000; round++) {
		struct field field = { 1 + random_below(3),
				       random_word() | 1ULL << random_below(64) },
			     again;
		char text[256];
		int length = sprintf(text, "config%u", field.word);

		for (int bit = 0, first = 1; bit < 64; bit++) {
			if (field.mask >> bit & 1) {
				length += sprintf(text + length, "%c%d", first ? ':' : ',', bit);
				first = 0;
			}
		}
		ASSERT_EQ(NULL, parse_format(text, &again));
		ASSERT_EQ(field.word, again.word);
		ASSERT_EQ(field.mask, again.mask);
	}
}

TEST(packing_stays_in_the_field_and_can_be_undone)
{
	for (int round = 0; round < 5000; round++) {
		struct field field = { 0, random_word() | 1 };
		uint64_t value = random_word() >> random_below(64);

		ASSERT_EQ(0, field_pack(field, value) & ~field.mask);
		ASSERT_EQ(field_holds(field, value),
			  field_unpack(field, field_pack(field, value)) == value);
	}
}

TEST_HARNESS_MAIN
