// SPDX-License-Identifier: GPL-2.0
#include "lessons.h"

#include "moves.h"

const struct lesson lessons[NR_LESSONS] = {
	[RESTARTS] = { "an event that restarts", ALONE, { &restart } },
	[STOPS] = { "an event beside one that stops", BESIDE_UNLIKE, { &other_stops } },
	[STARTS] = { "an event beside one that starts", BESIDE_UNLIKE, { &other_starts } },
	[TWINS] = { "an event beside its twin", BESIDE_TWIN, { &other_starts } },
	[FILTERED_STARTS] = { "an event with a filter", BESIDE_FILTERS, { &other_starts } },
	[FILTERED_STOPS] = { "an event with a filter", BESIDE_FILTERS, { &other_stops } },
	[REFUSALS] = { "an event beside a refused open", BESIDE_UNLIKE, { &refused_open } },
	[FILTERED_REFUSALS] = { "an event beside a refused open",
				BESIDE_FILTERS,
				{ &refused_open } },
	[MIGRATIONS] = { "an event whose CPU leaves", ALONE, { &owner_leaves, &cpus_return } },
	[THROTTLES] = { "an event under a throttled leader",
			ALONE,
			{ &throttling, &throttled_stop, &restart } },
};

bool require_sound(const char *offender, const struct scene *scene)
{
	struct outcome outcome = judge(scene);

	if (outcome.flaw || !outcome.is_void)
		require_that(!outcome.flaw, offender, "it counts on as it was set up",
			     str("%s: %s", scene_text(scene, outcome.moves_made), outcome.flaw));
	return !outcome.is_void;
}

static void stage(struct scene *scene, struct witness *witness, const struct lesson *lesson,
		  const struct probe *other)
{
	*scene = (struct scene){
		witness, { *other }, 1, .nr_early = *lesson->moves == &other_stops
	};
	for_each(kind, lesson->moves, MOVES_IN_A_LESSON)
		if (*kind)
			scene->moves[scene->nr_moves++].kind = *kind;
}

static struct probes company_for(const struct lesson *lesson, const struct witness *witness,
				 const struct cast *cast)
{
	struct probes company = { rule_alloc((cast->count + 3) * sizeof(struct probe)), 0 };

	company.items[company.count++] =
		lesson->company == BESIDE_TWIN ? witness->probe : *unlike(&witness->probe);
	if (lesson->company == BESIDE_FILTERS) {
		company.items[company.count++] = witness->probe;
		company.items[company.count++] = with_other_filter(witness->probe);
	}
	for_each_witness(other, *cast)
		if (lesson->company == BESIDE_UNLIKE && !(*other)->place &&
		    !is_same_event(&(*other)->probe, &witness->probe))
			company.items[company.count++] = (*other)->probe;
	return company;
}

int require_lesson(const struct lesson *lesson)
{
	struct cast cast = lesson->company == BESIDE_FILTERS ? filtered_cast() : small_cast();
	struct scene scene;
	int judged = 0;

	/* CPUs are slow to come and go. */
	if (*lesson->moves == &owner_leaves)
		cast.count = 1;
	for_each_witness(witness, cast) {
		struct probes company = company_for(lesson, *witness, &cast);

		for_each(other, company.items, company.count) {
			stage(&scene, *witness, lesson, other);
			judged += require_sound(lesson->offender, &scene);
		}
	}
	return judged;
}
