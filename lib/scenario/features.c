// SPDX-License-Identifier: GPL-2.0
#include "features.h"

#include <string.h>

#define PROPERTIES_IN_A_THEME 8
#define STEPS_IN_A_THEME 4
#define CANDIDATES 16
/* Prime, so that stepping by it visits every combination, in no plain order. */
#define STRIDE 1000003

static struct feature_of_scenario listed[MAX_FEATURES];
static size_t nr_features, nr_properties;

/* splitmix64, so that a seed means the same with every C library. */
uint64_t random_below(uint64_t *state, uint64_t limit)
{
	uint64_t mixed = *state += 0x9e3779b97f4a7c15;

	mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
	mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
	return (mixed ^ mixed >> 31) % limit;
}

static struct feature_of_scenario *add(bool is_possible, enum verb verb, enum argument argument,
				       uint64_t value)
{
	listed[nr_features] =
		(struct feature_of_scenario){ .verb = verb, .argument = argument, .value = value };
	nr_features += is_possible;
	return &listed[nr_features - is_possible];
}

/* One that this release lacks would keep all others beside it from taking effect. */
static void add_bits(const struct facts *facts, enum argument argument, uint64_t refused,
		     uint64_t muting)
{
	const struct names *names = names_of(argument);

	for (size_t bit = 0; bit < names->count; bit++) {
		struct feature_of_scenario *feature =
			add(names->items[bit], DO_OPEN, argument, BIT(bit));
		struct step alone = { .verb = DO_OPEN };

		alone.with[argument] = BIT(bit);
		feature->is_refused = (refused & BIT(bit)) ||
				      facts->release < features[newest_feature(&alone)].release;
		feature->mutes = muting & BIT(bit);
		if (argument == SAMPLE_TYPE && BIT(bit) == PERF_SAMPLE_BRANCH_STACK &&
		    facts->has_branch_stack)
			feature->kind = KIND_COUNTER;
	}
}

/* A core PMU's scenarios have only a few other kinds, for its counters to be grouped with. */
static void add_kind(enum kind kind)
{
	uint64_t beside_counters = BIT(KIND_COUNTER) | BIT(KIND_FAULTS) | BIT(KIND_CPU_CLOCK) |
				   BIT(KIND_TASK_CLOCK) | BIT(KIND_RENAMES) | BIT(KIND_WATCHPOINT);
	uint64_t silent = BIT(KIND_DUMMY) | BIT(KIND_MAJOR_FAULTS) | BIT(KIND_CGROUP_SWITCHES) |
			  BITS_FROM(KIND_ALIGNMENT_FAULTS, KIND_BPF_OUTPUT) | BIT(KIND_SYNTHETIC);
	bool is_wanted = !*stage->setting.counter.pmu || (beside_counters & BIT(kind)) ||
			 kind == KIND_TRACER;
	struct feature_of_scenario *feature;

	/* Only a fix's own scenario probes the scheduler. */
	feature = add(stage->kinds[kind].is_there && is_wanted && kind != KIND_SWITCH_KPROBE,
		      DO_OPEN, KIND, kind);
	feature->is_slow = kind >= KIND_KPROBE && kind <= KIND_URETPROBE;
	feature->mutes = silent & BIT(kind);
	feature->kind = kind == KIND_TRACER ? kind : 0;
}

/* Faults come when a step says so, and so they make the member that acts on a trace. */
static void list_aux_properties(const struct facts *facts)
{
	bool has_tracer = stage->kinds[KIND_TRACER].is_there;
	struct feature_of_scenario *feature;

	for (uint64_t action = STARTS_PAUSED; action <= RESUMES_TRACE; action *= 2) {
		feature = add(true, DO_OPEN, AUX_ACTION, action);
		feature->is_refused = !facts->pauses_trace;
		if (has_tracer)
			feature->kind = action == STARTS_PAUSED ? KIND_TRACER : KIND_FAULTS;
	}
	feature = add(true, DO_OPEN, AUX_SAMPLE_SIZE, 64);
	feature->is_refused = !facts->samples_trace;
	feature->kind = has_tracer ? KIND_FAULTS : 0;
	add(has_tracer, DO_OPEN, AUX_WATERMARK, 1)->kind = KIND_TRACER;
}

/* Up to the first level that must be refused. */
static void list_levels(const struct facts *facts)
{
	for (int level = 1; level <= facts->max_precise + 1 && level <= HIGHEST_LEVEL; level++) {
		struct feature_of_scenario *feature = add(true, DO_OPEN, PRECISE_IP, level);

		feature->kind = facts->max_precise ? KIND_COUNTER : 0;
		feature->is_refused = facts->max_precise && level > facts->max_precise;
	}
}

static void list_properties(const struct facts *facts)
{
	bool has_two_cpus = stage->setting.cpus[SECOND_CPU] >= 0;

	for (enum kind kind = 0; kind < NR_KINDS; kind++)
		add_kind(kind);
	add_bits(facts, ATTR_BITS, BIT(AUX_OUTPUT),
		 BIT(EXCLUDE_USER) | BIT(EXCLUDE_KERNEL) | BIT(FREQ));
	add_bits(facts, SAMPLE_TYPE, facts->has_branch_stack ? 0 : PERF_SAMPLE_BRANCH_STACK, 0);
	add_bits(facts, READ_FORMAT, 0, 0);
	add_bits(facts, OPEN_FLAGS, PERF_FLAG_PID_CGROUP, 0);
	list_aux_properties(facts);
	add(true, DO_OPEN, CPU, NO_SUCH_CPU)->is_refused = true;
	add(stage->can_fail_allocations, DO_OPEN, FAILING, 1)->mutes = true;
	list_levels(facts);
	add(true, DO_OPEN, WAKEUP, 1);
	add(true, DO_OPEN, MAX_STACK, 2);
	add(true, DO_OPEN, BY, 1);
	add(true, DO_OPEN, CPU, FIRST_CPU);
	add(has_two_cpus, DO_OPEN, CPU, SECOND_CPU);
	add(true, DO_OPEN, TASK, 0);
	add(true, DO_OPEN, TASK, ON_THREAD);
	add(stage->has_uring, DO_OPEN, TASK, ON_WORKER)->is_slow = true;
	for (uint64_t cgroup = 1; cgroup < CGROUP_SLOTS; cgroup++)
		add(stage_has_cgroups(), DO_OPEN, CGROUP, cgroup)->is_slow = true;
	add(true, DO_OPEN, GROUP, AS_SIBLING);
	add(stage->kinds[KIND_COUNTER].is_there && facts->free_counters < EVENT_SLOTS / 2, DO_OPEN,
	    GROUP, IN_CROWD)
		->is_slow = true;
	for (enum user user = AS_NOBODY; user < NR_USERS; user++)
		add(user == AS_NOBODY || !*stage->setting.counter.pmu, DO_OPEN, AS, user)->mutes =
			true;
	nr_properties = nr_features;
}

static void add_by_kind(bool is_possible, enum verb verb, enum argument argument, uint64_t value)
{
	struct feature_of_scenario *feature = add(is_possible, verb, argument, value);

	feature->is_slow = feature->is_by_kind = true;
}

static void list_aux_steps(void)
{
	static const enum option mistakes[] = { PRIVATE, AT_OFFSET, TOO_SHORT, OVERLAPPING };

	add(true, DO_MAP_AUX, 0, 0)->kind = KIND_TRACER;
	add(true, DO_MAP_AUX, OPTIONS, BIT(READ_ONLY))->kind = KIND_TRACER;
	add(stage->can_fail_allocations, DO_MAP_AUX, FAILING, 1)->kind = KIND_TRACER;
	add(true, DO_UNMAP_AUX, 0, 0)->kind = KIND_TRACER;
	for_each(mistake, mistakes, COUNT_OF(mistakes)) {
		struct feature_of_scenario *feature = add(true, DO_MAP_AUX, OPTIONS, BIT(*mistake));

		feature->kind = KIND_TRACER;
		feature->is_by_kind = true;
	}
}

static void list_steps(void)
{
	bool has_two_cpus = stage->setting.cpus[SECOND_CPU] >= 0;
	const bool is_missing[NR_VERBS] = {
		[DO_OPEN] = true,
		[DO_BPF] = true,
		[DO_MAP_AUX] = true,
		[DO_UNMAP_AUX] = true,
		[DO_IOCTL] = true,
		[DO_PARANOID] = true,
		[DO_ONLINE] = true,
		[DO_WAKE] = true,
		[DO_EXPECT] = true,
		[DO_BUSY] = !has_two_cpus,
		[DO_MOVE] = !has_two_cpus,
		[DO_WORKER] = !stage->has_uring,
		[DO_ENTER] = !stage_has_cgroups(),
		[DO_OFFLINE] = !*stage->saved[ONLINE].value,
	};

	for (enum verb verb = 0; verb < NR_VERBS; verb++)
		add(!is_missing[verb], verb, 0, 0)->is_slow = verb == DO_WORKER ||
							      verb == DO_ENTER ||
							      verb == DO_OFFLINE || verb == DO_RATE;
	for (enum verb verb = DO_ENABLE; verb <= DO_RESET; verb++)
		add(true, verb, OPTIONS, BIT(WHOLE_GROUP));
	for (enum request request = SET_BPF; request <= UNKNOWN_REQUEST; request++)
		add(true, DO_IOCTL, REQUEST, request);
	for (int level = -1; level <= 3; level++)
		add(true, DO_PARANOID, AMOUNT, level);
	add_by_kind(stage->has_bpf, DO_BPF, 0, 0);
	add_by_kind(true, DO_FILTER, AS, AS_NOBODY);
	add_by_kind(true, DO_FILTER, AMOUNT, BY_KERNEL_STRING);
	add(stage->can_fail_allocations, DO_FORK, FAILING, 1);
	add(stage->can_fail_allocations, DO_MAP, FAILING, 1);
	add(stage->can_exec_setgid, DO_EXIT, OPTIONS, BIT(BY_SETGID))->is_slow = true;
	add(true, DO_READ, OPTIONS, BIT(TOO_SHORT));
	add(true, DO_MAP, OPTIONS, BIT(READ_ONLY));
	add(true, DO_MAP, AS, AS_NOBODY);
	add(true, DO_MAP, AS, AS_IPC_LOCK);
	add(true, DO_SPLIT, OPTIONS, BIT(BY_PROTECT));
	add(true, DO_MAP_FILE, OPTIONS, BIT(AS_DATA));
	add(*stage->on_overlay, DO_MAP_FILE, OPTIONS, BIT(ON_OVERLAY));
	if (stage->kinds[KIND_TRACER].is_there)
		list_aux_steps();
}

static bool is(feature_t feature, enum argument argument, uint64_t value)
{
	return feature->verb == DO_OPEN && feature->argument == argument && feature->value == value;
}

static bool is_target(feature_t feature)
{
	return feature->verb == DO_OPEN &&
	       (feature->argument == TASK || feature->argument == CGROUP);
}

static bool excludes(feature_t first, feature_t second)
{
	bool is_ownerless =
		is(second, TASK, 0) || (is_target(second) && second->argument == CGROUP);

	return (is(first, ATTR_BITS, BIT(ENABLE_ON_EXEC)) &&
		(is(second, ATTR_BITS, BIT(REMOVED_ON_EXEC)) ||
		 is(second, ATTR_BITS, BIT(SENDS_SIGTRAP)))) ||
	       (is(first, SAMPLE_TYPE, PERF_SAMPLE_WEIGHT) &&
		is(second, SAMPLE_TYPE, PERF_SAMPLE_WEIGHT_STRUCT)) ||
	       (is(first, ATTR_BITS, BIT(SENDS_SIGTRAP)) && is_ownerless) ||
	       (is(first, GROUP, AS_SIBLING) &&
		(is(second, ATTR_BITS, BIT(PINNED)) || is(second, ATTR_BITS, BIT(EXCLUSIVE))));
}

/* The kernel must refuse an event that has both. */
static bool contradict(feature_t first, feature_t second)
{
	return first->is_refused || second->is_refused || excludes(first, second) ||
	       excludes(second, first);
}

/* One event cannot have both, so the second goes to another beside it. */
bool compete(feature_t first, feature_t second)
{
	return first->verb == DO_OPEN && second->verb == DO_OPEN &&
	       ((first->argument == second->argument && !names_of(first->argument)->is_set) ||
		(is_target(first) && is_target(second)));
}

/* What is always refused meets only each kind of event, as nothing else gets to happen. */
static bool can_meet(feature_t first, feature_t second)
{
	if (first->is_refused || first->is_by_kind)
		return second->argument == KIND;
	return !(second->is_refused || second->is_by_kind) || first->argument == KIND;
}

/* Of three, none may be slow, or stop the others from taking effect. */
static bool is_combination(const feature_t *chosen, int strength)
{
	bool is_new = !stage->setting.counter.is_tracer;

	/* Those that have nothing to do with a tracer are the software PMU's to play. */
	for_each(feature, chosen, strength)
		is_new |= (*feature)->kind > 0;
	if (!is_new)
		return false;
	for (int i = 0; i < strength; i++)
		for (int j = 0; j < i; j++)
			if (chosen[j] >= chosen[i] || !can_meet(chosen[i], chosen[j]) ||
			    (strength > 2 &&
			     (contradict(chosen[i], chosen[j]) || compete(chosen[i], chosen[j]) ||
			      chosen[i]->is_slow || chosen[j]->is_slow || chosen[i]->mutes ||
			      chosen[j]->mutes)))
				return false;
	return true;
}

static uint64_t all_indexes(int strength)
{
	return nr_features * nr_features * (strength > 2 ? nr_features : 1);
}

static bool combination_at(uint64_t index, int strength, feature_t *chosen)
{
	for (int i = 0; i < strength; i++, index /= nr_features)
		chosen[i] = &listed[index % nr_features];
	return is_combination(chosen, strength);
}

uint64_t list_features(const struct facts *facts, int strength)
{
	feature_t chosen[3];
	uint64_t count = 0;

	nr_features = 0;
	list_properties(facts);
	list_steps();
	for (uint64_t index = 0; index < all_indexes(strength); index++)
		count += combination_at(index, strength, chosen);
	return count;
}

/* Sorts the combination, and gives its word and its bit. */
static uint64_t *place_of(struct coverage *coverage, feature_t *chosen, uint64_t *bit)
{
	size_t last;

	for (int pass = 0; pass < 2; pass++) {
		for (int i = 1; i < coverage->strength; i++) {
			feature_t lower = chosen[i] < chosen[i - 1] ? chosen[i] : chosen[i - 1];

			chosen[i] = chosen[i] < chosen[i - 1] ? chosen[i - 1] : chosen[i];
			chosen[i - 1] = lower;
		}
	}
	last = chosen[coverage->strength - 1] - listed;
	*bit = BIT(last % 64);
	return &coverage->bits[coverage->strength > 2 ? chosen[1] - listed : 0][chosen[0] - listed]
			      [last / 64];
}

/* Counts the new combinations that @added makes with @others, and may mark them too. */
static int combine(struct coverage *coverage, feature_t added, const feature_t *others,
		   size_t count, bool marks)
{
	int gain = 0;

	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < (coverage->strength > 2 ? i : 1); j++) {
			feature_t chosen[] = { added, others[i], others[j] };
			uint64_t bit, *word = place_of(coverage, chosen, &bit);

			if ((*word & bit) || !is_combination(chosen, coverage->strength))
				continue;
			gain++;
			*word |= marks ? bit : 0;
		}
	}
	return gain;
}

/* Where one feature mutes the event, the others cannot be said to have met each other. */
void cover(struct coverage *coverage, const feature_t *chosen, size_t count)
{
	size_t muting = 0;

	while (muting < count && !chosen[muting]->mutes)
		muting++;
	if (muting < count)
		coverage->count += combine(coverage, chosen[muting], chosen, count, true);
	for (size_t i = 1; i < count && muting == count; i++)
		coverage->count += combine(coverage, chosen[i], chosen, i, true);
}

void begin_round(struct planner *planner, int strength, const struct coverage *done)
{
	size_t size = sizeof(planner->planned.bits[0]) * (strength > 2 ? MAX_FEATURES : 1);

	if (done)
		memcpy(planner->planned.bits, done->bits, size);
	else
		memset(planner->planned.bits, 0, size);
	planner->planned.strength = strength;
	planner->fills_gaps = done && done->count;
	planner->planned.count = planner->cursor = 0;
	planner->start = random_below(&planner->random, all_indexes(strength));
}

/* The kind of event that it is, or that brings it out; else NR_KINDS. */
static uint64_t kind_for(feature_t feature)
{
	return feature->argument == KIND ? feature->value : feature->kind ?: NR_KINDS;
}

static bool want_other_kinds(feature_t first, feature_t second)
{
	return (first->kind || second->kind) && kind_for(first) != kind_for(second) &&
	       kind_for(first) < NR_KINDS && kind_for(second) < NR_KINDS;
}

static bool fits(const struct theme *theme, feature_t candidate)
{
	for_each(chosen, theme->features, theme->count)
		if (*chosen == candidate || contradict(*chosen, candidate) ||
		    compete(*chosen, candidate) || want_other_kinds(*chosen, candidate))
			return false;
	return true;
}

/*
 * Of a few at random, it takes the one that adds the most. What is slow or mutes comes only for a
 * combination of its own. In filling gaps, one that adds nothing could only get in the way again.
 */
static void add_best(struct planner *planner, struct theme *theme, size_t first, size_t end)
{
	feature_t best = NULL;
	int best_gain = planner->fills_gaps ? 0 : -1;

	for (int try = 0; try < CANDIDATES; try++) {
		feature_t candidate = &listed[first + random_below(&planner->random, end - first)];
		int gain;

		if (candidate->is_slow || candidate->mutes || !fits(theme, candidate))
			continue;
		gain = combine(&planner->planned, candidate, theme->features,
			       theme->is_muted || theme->is_slow ?
				       (size_t)planner->planned.strength :
				       theme->count,
			       false);
		if (gain > best_gain) {
			best = candidate;
			best_gain = gain;
		}
	}
	if (best)
		theme->features[theme->count++] = best;
}

bool next_theme(struct planner *planner, struct theme *theme)
{
	int strength = planner->planned.strength;
	uint64_t all = all_indexes(strength), bit;
	bool is_refused = false;

	*theme = (struct theme){ .count = strength };
	do {
		if (planner->cursor == all)
			return false;
	} while (!combination_at((planner->start + planner->cursor++ * STRIDE) % all, strength,
				 theme->features) ||
		 (*place_of(&planner->planned, theme->features, &bit) & bit));
	for (int i = 0; i < strength; i++) {
		theme->is_slow |= theme->features[i]->is_slow;
		theme->is_muted |= theme->features[i]->mutes;
		is_refused |= i && contradict(theme->features[0], theme->features[i]);
	}
	theme->is_refused = is_refused;
	for (int i = 0; i < PROPERTIES_IN_A_THEME && !is_refused; i++) {
		add_best(planner, theme, 0, nr_properties);
		if (i < STEPS_IN_A_THEME)
			add_best(planner, theme, nr_properties, nr_features);
	}
	cover(&planner->planned, theme->features, theme->count);
	return true;
}
