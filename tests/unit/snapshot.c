// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "drivers/index.h"
#include "model/machine.h"
#include "model/snapshot.h"
#include "random.h"
#include "results/result.h"

static void random_name(char *name, size_t size, int serial)
{
	size_t length;

	random_text(name, size - 16);
	length = strlen(name);
	for (char *slash; (slash = strchr(name, '/'));)
		*slash = '_';
	snprintf(name + length, size - length, "%d", serial);
}

static void random_capture(struct capture *capture)
{
	static const char *const folders[] = { "", "events/", "format/", "caps/" };
	char pmu[128], file[128], path[300], value[256];

	for (int serial = 0; serial < 20; serial++) {
		if (serial % 4 == 0)
			random_name(pmu, sizeof(pmu), serial);
		random_name(file, sizeof(file), serial);
		random_text(value, sizeof(value));
		snprintf(path, sizeof(path), "%s/%s%s", pmu, folders[random_below(4)], file);
		capture_add(capture, capture_keep(capture, path, strlen(path)),
			    capture_keep(capture, value, strlen(value)));
	}
	random_text(value, sizeof(value));
	capture_add(capture, "/proc/sys/kernel/version",
		    capture_keep(capture, value, strlen(value)));
	capture_add(capture, "bare/", "");
	capture_finish(capture);
}

TEST(any_machine_survives_its_snapshot)
{
	for (int round = 0; round < 300; round++) {
		struct capture written = { 0 }, read = { 0 };
		struct textfile file = { .path = "memory" };
		FILE *out = open_memstream(&file.data, &file.size);

		random_capture(&written);
		(round % 2 ? snapshot_embed : snapshot_write)(&written, out);
		fclose(out);
		file.next = file.data;
		snapshot_parse(&read, &file);
		ASSERT_EQ(written.files.count, read.files.count);
		for (size_t i = 0; i < read.files.count; i++) {
			ASSERT_STREQ(written.files.items[i].path, read.files.items[i].path);
			ASSERT_STREQ(written.files.items[i].value, read.files.items[i].value);
		}
		capture_free(&written);
		capture_free(&read);
	}
}

TEST(labels_are_plain_and_unique)
{
	for (int round = 0; round < 300; round++) {
		struct machine machine = { 0 };

		random_capture(&machine.capture);
		capture_add(&machine.capture, "system/type", "1");
		capture_add(&machine.capture, "A.b/type", "1");
		capture_add(&machine.capture, "a_b/type", "1");
		capture_add(&machine.capture, "a_b-2/type", "1");
		capture_finish(&machine.capture);
		machine_build(&machine, false, look_up_driver);
		EXPECT_STREQ("a_b", find_pmu_named(&machine, "a_b")->label);
		EXPECT_STREQ("a_b-3", find_pmu_named(&machine, "A.b")->label);
		for_each_pmu(pmu, &machine) {
			ASSERT_STRNE("system", pmu->label);
			ASSERT_EQ(NULL, strchr(pmu->label, '.'));
			ASSERT_EQ(strlen(pmu->label), strspn(pmu->label, RESULT_NAME_BYTES));
			for_each(earlier, machine.pmus, pmu - machine.pmus)
				ASSERT_STRNE(earlier->label, pmu->label);
		}
		machine_free(&machine);
	}
}

TEST_HARNESS_MAIN
