// SPDX-License-Identifier: GPL-2.0
/* What read() gives, beside the clock, the user page and the signals that have come. */
#include <errno.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "play.h"
#include "probes/decode.h"
#include "probes/limits.h"

#define BOTH_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

uint64_t excess(uint64_t value, uint64_t limit)
{
	return value > limit ? value - limit : 0;
}

/* The members in the order of their opening, as far as the steps alone tell. */
static size_t list_members(int number, int *members)
{
	const struct played_event *all = stage->play.events;
	int leader = all[number].leader;
	size_t count = 0, place;

	if (all[leader].fd < 0 && !all[leader].page)
		leader = -1;
	for (int each = 1; each < EVENT_SLOTS; each++) {
		if (each != number && (!all[each].was_opened || all[each].leader != leader ||
				       (all[each].fd < 0 && !all[each].page)))
			continue;
		for (place = count++; place && all[members[place - 1]].id > all[each].id; place--)
			members[place] = members[place - 1];
		members[place] = each;
	}
	return count;
}

/* Each is what it has gained since the last read. */
static void observe_times(int number, struct reading now, uint64_t began_at)
{
	struct played_event *event = &stage->play.events[number];
	uint64_t format = event->as_opened.attr.read_format, tasks = 0;
	uint64_t elapsed = clock_ns(CLOCK_MONOTONIC_RAW) - event->read_at;
	uint64_t enabled = now.time_enabled - event->enabled, count = now.count - event->count;
	uint64_t running = now.time_running - event->running;

	for_each(task, stage->play.tasks + 1, TASK_SLOTS - 1)
		tasks += task->orders > 0;
	if (!HAS(&event->opening, INHERIT))
		tasks = 1;
	if (format & BOTH_TIMES)
		observe(SEEN_BEYOND_CLOCK, number,
			excess(enabled > running ? enabled : running,
			       (elapsed + elapsed / 16) * tasks));
	if (format & PERF_FORMAT_TOTAL_TIME_ENABLED)
		observe(SEEN_ENABLED, number, enabled);
	if (format & PERF_FORMAT_TOTAL_TIME_RUNNING) {
		observe(SEEN_RUNNING, number, running);
		observe(SEEN_CLOCK_AHEAD, number, excess(count, 2 * running));
		observe(SEEN_CLOCK_BEHIND, number, excess(running, 2 * count));
	}
	if ((format & BOTH_TIMES) == BOTH_TIMES)
		observe(SEEN_WAITING, number, excess(enabled, running));
	if ((format & BOTH_TIMES) == BOTH_TIMES && now.time_running > now.time_enabled)
		observe(SEEN_OVERRUN, number, now.time_running - now.time_enabled);
	event->count = now.count;
	event->enabled = now.time_enabled;
	event->running = now.time_running;
	event->read_at = began_at;
}

bool reads_own_counter(const struct step *opening)
{
	return (stage->has_user_access || stage->has_rdpmc) &&
	       opening->with[KIND] == KIND_COUNTER && opening->with[BY] &&
	       opening->with[BY] == opening->with[TASK] && !opening->with[CGROUP] &&
	       !HAS(opening, INHERIT);
}

/* The index of the user page is the counter's number, plus one. */
static uint64_t read_counter(uint32_t index, int width)
{
	uint64_t value = index, sign = BIT(width - 1);

#ifdef __aarch64__
	if (index == 32)
		__asm__ volatile("isb; mrs %0, pmccntr_el0" : "=r"(value));
	else
		__asm__ volatile("msr pmselr_el0, %1; isb; mrs %0, pmxevcntr_el0"
				 : "=r"(value)
				 : "r"(value - 1));
#elif defined(__x86_64__) || defined(__i386__)
	uint32_t low, high;

	__asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(index - 1));
	value = (uint64_t)high << 32 | low;
#endif
	return ((value & (2 * sign - 1)) ^ sign) - sign;
}

/* Returns false if the page speaks of other events too, or of a counter that we may not read. */
static bool read_user_page(const struct played_event *event, int number, struct reading *reading)
{
	const volatile struct perf_event_mmap_page *page = event->page;
	bool is_own = reads_own_counter(&event->opening) &&
		      stage->answer.actor == (int)event->opening.with[TASK];
	bool is_whole;
	uint32_t lock;

	if (!page || event->has_shared_page || event->ring != number)
		return false;
	do {
		uint32_t index;

		lock = page->lock;
		__sync_synchronize();
		index = page->index;
		*reading = (struct reading){ page->offset, page->time_enabled, page->time_running };
		is_whole = !index || (is_own && page->cap_user_rdpmc);
		if (index && is_whole)
			reading->count += read_counter(index, page->pmc_width);
		__sync_synchronize();
	} while (page->lock != lock);
	return is_whole && lock % 2 == 0;
}

/* A task that reads its own counter must get what read() would have given it. */
void check_user_read(int number)
{
	const struct played_event *event = &stage->play.events[number];
	uint64_t before[5], after[5];
	struct reading own;

	if (!reads_own_counter(&event->opening) || !event->page || !event->page->index ||
	    (event->as_opened.attr.read_format & PERF_FORMAT_GROUP))
		return;
	if (read(event->fd, before, sizeof(before)) <= 0 || !read_user_page(event, number, &own) ||
	    read(event->fd, after, sizeof(after)) <= 0)
		return;
	if (own.count - *before > *after - *before)
		observe(FLAW_USER_READ, number, *before - own.count);
}

static void observe_signals(int number)
{
	static const struct timespec no_wait, nap = { .tv_nsec = SIGNAL_NAP_NS };
	uint64_t count = 0;
	sigset_t own;

	sigemptyset(&own);
	sigaddset(&own, SIGRTMIN + number);
	/* It is sent from a later interrupt. */
	for (int naps = stage->is_hurried ? 0 : NAPS_FOR_SIGNAL; naps && !count; naps--)
		count = sigtimedwait(&own, NULL, &nap) > 0;
	while (sigtimedwait(&own, NULL, &no_wait) > 0)
		count++;
	observe(SEEN_SIGNALS, number, count);
}

/* By task 0, to which the signals of every event go. */
void finish_read(int number)
{
	if (stage->play.events[number].is_async)
		observe_signals(number);
	observe(SEEN_TRAPS, number,
		__atomic_exchange_n(&stage->play.events[number].traps, 0, __ATOMIC_RELAXED));
}

static int event_with_id(uint64_t id)
{
	for (int each = 1; each < EVENT_SLOTS; each++)
		if (stage->play.events[each].was_opened && stage->play.events[each].id == id)
			return each;
	return 0;
}

/* Returns the event whose times the reading has, or 0 if that cannot be told. */
static int observe_members(int number, const uint64_t *words, uint64_t format)
{
	int members[EVENT_SLOTS] = { number }, first = 0;
	size_t count = format & PERF_FORMAT_GROUP ? words[0] : 1;
	bool are_known = !(format & PERF_FORMAT_GROUP) || list_members(number, members) == count;

	if (format & PERF_FORMAT_GROUP)
		observe(SEEN_MEMBERS, number, count);
	for (size_t place = 0; place < count; place++) {
		struct member_reading member = decode_member(words, format, place);
		int event = are_known ? members[place] : event_with_id(member.id);

		if ((format & PERF_FORMAT_ID) &&
		    (!event || stage->play.events[event].id != member.id))
			observe(FLAW_READ_ID, number, member.id + 1);
		if (!event)
			continue;
		first = place ? first : event;
		observe(SEEN_COUNT, event, member.count);
		stage->play.events[event].earlier_count = stage->play.events[event].newest_count;
		stage->play.events[event].newest_count = member.count;
		if (format & PERF_FORMAT_LOST)
			observe(SEEN_LOST, event, member.lost);
	}
	return first;
}

void read_event(int number, bool is_too_short)
{
	struct played_event *event = &stage->play.events[number];
	uint64_t words[4 + 3 * EVENT_SLOTS], format = event->as_opened.attr.read_format;
	uint64_t began_at = clock_ns(CLOCK_MONOTONIC_RAW);
	struct reading reading, on_page = { 0 };
	bool has_page = read_user_page(event, number, &on_page);
	ssize_t size = read(event->fd, words, sizeof(words));

	if (is_too_short)
		size = read(event->fd, words, (size > 0 ? (size_t)size : sizeof(*words)) - 1);
	stage->answer.error = size < 0 ? errno : size ? 0 : ENODATA;
	observe(SEEN_ERRNO, 0, errno_bit(stage->answer.error));
	if (size <= 0)
		return;
	if (decode_reading(words, size, format, &reading) != (size_t)size) {
		observe(FLAW_READ_SIZE, number, size);
		return;
	}
	if (observe_members(number, words, format) != number)
		return;
	observe_times(number, reading, began_at);
	if (!has_page)
		return;
	observe(SEEN_PAGE_BEHIND, number, excess(reading.count, on_page.count));
	observe(SEEN_PAGE_AHEAD, number, excess(on_page.count, reading.count));
	if (format & PERF_FORMAT_TOTAL_TIME_RUNNING)
		observe(SEEN_PAGE_TIME_AHEAD, number,
			excess(on_page.time_running, reading.time_running));
}
