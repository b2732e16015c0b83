// SPDX-License-Identifier: GPL-2.0
/* Task 0 hands each step to the task that must do it, and waits for its answer. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "play.h"

#define AFTER_EXEC "PMUCHECK_SCENARIO_TASK"
#define TRAP_OF_PERF 6
#define POLL_MS 10
#define FLOOD_WATCH_US 200000
#define WORKER_NAP_US 1500 /* two periods of a generated clock */
#define THREAD_STACK_BYTES (512 << 10)

#define tasks (stage->play.tasks)

static NORETURN void serve(int task);

void observe(enum quantity quantity, int event, uint64_t value)
{
	struct answer *answer = &stage->answer;

	for_each(earlier, answer->observations, IS_FLAW(quantity) ? answer->nr_observations : 0)
		if (earlier->quantity == quantity && earlier->event == event)
			return;
	if (answer->nr_observations < MAX_OBSERVATIONS)
		answer->observations[answer->nr_observations++] =
			(struct observation){ quantity, event, value };
}

void skip_step(void)
{
	stage->answer.was_skipped = true;
}

bool find_expected(const struct step *expectation, struct observation *seen)
{
	*seen = (struct observation){ expectation->with[QUANTITY], (int)expectation->with[EVENT],
				      0 };
	for_each(each, stage->answer.observations, stage->answer.nr_observations) {
		uint64_t earlier = stage->play.events[each->event].earlier_count;

		if (each->event != seen->event)
			continue;
		if (each->quantity == seen->quantity)
			seen->value = each->value;
		else if (each->quantity == SEEN_COUNT && seen->quantity == SEEN_GAIN)
			seen->value = excess(each->value, earlier);
		else if (each->quantity == SEEN_COUNT && seen->quantity == SEEN_FALL)
			seen->value = excess(earlier, each->value);
		else
			continue;
		return true;
	}
	return IS_FLAW(seen->quantity) && !stage->answer.was_skipped;
}

bool meets(const struct observation *seen, uint64_t least, uint64_t most)
{
	if (IS_SET(seen->quantity))
		return (seen->value & least) == least && !(seen->value & ~most);
	return seen->value >= least && seen->value <= most;
}

static void advance(uint32_t *word)
{
	__atomic_add_fetch(word, 1, __ATOMIC_RELEASE);
	syscall(SYS_futex, word, FUTEX_WAKE, 1, NULL, NULL, 0);
}

static uint32_t current_value(const uint32_t *word)
{
	return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

static void nap_us(long us)
{
	nanosleep(&(struct timespec){ us / 1000000, us % 1000000 * 1000 }, NULL);
}

static void pin(int task, enum place place)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(stage->setting.cpus[place], &cpus);
	if (sched_setaffinity(tasks[task].tid, sizeof(cpus), &cpus))
		skip_step();
	else
		tasks[task].cpu = place;
}

static void count_trap(int number, siginfo_t *info, void *context)
{
	unsigned long event;

	(void)number, (void)context;
	/* si_perf_data follows the address. */
	memcpy(&event, (char *)info + offsetof(siginfo_t, si_addr) + sizeof(void *), sizeof(event));
	if (info->si_code == TRAP_OF_PERF && event && event < EVENT_SLOTS)
		__atomic_add_fetch(&stage->play.events[event].traps, 1, __ATOMIC_RELAXED);
	else
		stage->play.stray_signals++;
}

static void catch_traps(void)
{
	struct sigaction action = { .sa_sigaction = count_trap,
				    .sa_flags = SA_SIGINFO | SA_RESTART };

	sigaction(SIGTRAP, &action, NULL);
}

/* The new program of an exec takes up its orders before it could reach main(). */
__attribute__((constructor(101))) static void resume_after_exec(void)
{
	const char *text = getenv(AFTER_EXEC);
	char *rest;

	if (!text)
		return;
	stage_fd = (int)strtol(text, &rest, 10);
	/* With privileges that its caller lacks, it takes no orders from that caller. */
	if (getauxval(AT_SECURE) || !map_stage())
		_exit(EXIT_USAGE);
	catch_traps();
	serve((int)strtol(rest, NULL, 10));
}

static void run_new_program(int task)
{
	char variable[64];

	snprintf(variable, sizeof(variable), "%d %d", stage_fd, task);
	if (stage->can_exec && !setenv(AFTER_EXEC, variable, true))
		execv(stage->program, (char *[]){ stage->program, NULL });
	skip_step();
}

static void *serve_as_thread(void *task)
{
	serve((int)(intptr_t)task);
}

/* A copy of a descriptor would keep its event alive. */
static void drop_copies(int process)
{
	for_each(event, stage->play.events, EVENT_SLOTS)
		if (event->was_opened && event->process == process && event->fd >= 0)
			close(event->fd);
	if (tasks[process].uring)
		close(tasks[process].uring);
}

/* It polls an io_uring for a moment, and then sleeps until its process ends. */
static bool start_worker(int process, struct played_task *worker)
{
	uint32_t parameters[30] = { [2] = 2 /* IORING_SETUP_SQPOLL */, [4] = 1 /* ms */ };
	int fd = tasks[process].uring ? -1 : (int)syscall(425 /* io_uring_setup */, 1, parameters);
	const struct dirent *entry;
	DIR *threads;

	if (fd < 0)
		return false;
	tasks[process].uring = fd;
	nap_us(WORKER_NAP_US);
	threads = opendir("/proc/self/task");
	/* It is the newest. Before Linux 5.12 it is no thread of ours. */
	while (threads && (entry = readdir(threads)))
		worker->tid = (pid_t)strtol(entry->d_name, NULL, 10);
	if (threads)
		closedir(threads);
	for_each(other, tasks, TASK_SLOTS)
		if (other != worker && other->tid == worker->tid)
			return false;
	worker->pid = getpid();
	worker->first_tid = worker->tid;
	worker->answers = worker->orders;
	return worker->is_worker = true;
}

static void wake_worker(int uring)
{
	if (uring &&
	    syscall(426 /* io_uring_enter */, uring, 0, 0, 2 /* SQ_WAKEUP */, NULL, 0) >= 0)
		nap_us(WORKER_NAP_US);
	else
		skip_step();
}

static bool create(int parent, const struct step *step)
{
	enum verb verb = step->verb;
	int task = (int)step->with[NEW_TASK];
	int process = tasks[parent].process;
	pthread_attr_t small;
	pthread_t thread;
	pid_t child;

	tasks[task] = (struct played_task){ .process = verb == DO_FORK ? task : process,
					    .cpu = tasks[parent].cpu,
					    .orders = 1 };
	if (verb == DO_WORKER)
		return start_worker(process, &tasks[task]);
	if (verb == DO_THREAD) {
		pthread_attr_init(&small);
		pthread_attr_setstacksize(&small, THREAD_STACK_BYTES);
		return !pthread_create(&thread, &small, serve_as_thread, (void *)(intptr_t)task);
	}
	fail_allocation(step->with[FAILING]);
	child = fork();
	fail_allocation(0);
	if (child)
		return child > 0;
	drop_copies(process);
	catch_traps();
	serve(task);
}

static int companions(int task)
{
	int count = 0;

	for_each(other, tasks, TASK_SLOTS)
		count += other->is_alive && !other->is_worker && other != &tasks[task] &&
			 other->process == tasks[task].process;
	return count;
}

static void perform(int task, const struct step *step)
{
	struct played_task *created = &tasks[step->with[NEW_TASK]];
	uint64_t amount = step->with[AMOUNT];

	switch (step->verb) {
	case DO_PRCTL:
		prctl(amount ? PR_TASK_PERF_EVENTS_ENABLE : PR_TASK_PERF_EVENTS_DISABLE, 0, 0, 0,
		      0);
		break;
	case DO_WORK:
		do_countable_work(amount);
		break;
	case DO_SPIN:
		spin_ms(amount);
		break;
	case DO_WAKE:
		wake_worker(tasks[tasks[task].process].uring);
		break;
	case DO_MAP_FILE:
		map_file(step);
		break;
	case DO_FORK:
	case DO_THREAD:
	case DO_WORKER:
		if (!create(task, step)) {
			/* One that was meant to fail has still been played. */
			stage->answer.error = ENOMEM;
			stage->answer.was_skipped = !step->with[FAILING];
		}
		/* So the CPU goes straight from parent to child, where their events may be swapped.
		 */
		while (!stage->answer.error && !current_value(&created->answers))
			syscall(SYS_futex, &created->answers, FUTEX_WAIT, 0, NULL, NULL, 0);
		break;
	case DO_EXEC:
		run_new_program(task);
		break;
	case DO_EXIT:
		/* Linux takes it for a set-group-ID program, and ours then leaves at once. */
		if (OPTS(step, BY_SETGID) && !syscall(SYS_setresgid, -1, NOBODY, -1))
			run_new_program(task);
		syscall(companions(task) ? SYS_exit : SYS_exit_group, 0);
		break;
	case DO_BUSY:
	case DO_MOVE:
		break;
	default:
		call_on_event(task, step);
	}
}

static void serve(int task)
{
	struct played_task *self = &tasks[task];
	bool is_busy = false, yields = false;

	self->pid = getpid();
	self->tid = (pid_t)syscall(SYS_gettid);
	self->first_tid = self->first_tid ?: self->tid;
	for (;;) {
		uint32_t done = self->orders;
		struct rusage usage;

		getrusage(RUSAGE_THREAD, &usage);
		self->faults = usage.ru_minflt + usage.ru_majflt;
		advance(&self->answers);
		while (current_value(&self->orders) == done)
			if (!is_busy)
				syscall(SYS_futex, &self->orders, FUTEX_WAIT, done, NULL, NULL, 0);
			else if (yields)
				sched_yield();
		is_busy = stage->play.step.verb == DO_BUSY;
		yields = OPTS(&stage->play.step, YIELDING);
		perform(task, &stage->play.step);
	}
}

/* Once a task is a zombie, it has left its events and closed its files. */
static bool has_ended(int task)
{
	char path[64], stat[128];
	const char *name_end;

	snprintf(path, sizeof(path), "/proc/%d/stat", tasks[task].tid);
	get_text(path, stat, sizeof(stat));
	name_end = strrchr(stat, ')');
	return !name_end || name_end[2] == 'Z' || name_end[2] == 'X';
}

static bool give_up(enum quantity flaw, int task)
{
	observe(flaw, 0, task);
	stage->play.is_over = true;
	return false;
}

/* All are our children by then, so this need not look into /proc. */
static bool end_all_tasks(void)
{
	struct timespec timeout = { .tv_sec = stage->setting.timeout_ms / 1000 + 1 };
	sigset_t deaths;

	sigemptyset(&deaths);
	sigaddset(&deaths, SIGCHLD);
	for_each(task, tasks + 1, TASK_SLOTS - 1)
		if (task->is_alive)
			kill(task->pid, SIGKILL);
	for (pid_t child; (child = waitpid(-1, NULL, WNOHANG)) >= 0;)
		if (!child && sigtimedwait(&deaths, NULL, &timeout) < 0 && errno == EAGAIN)
			return false;
	for_each(task, tasks + 1, TASK_SLOTS - 1)
		task->is_alive = false;
	return true;
}

static uint32_t timed_traps(void)
{
	uint32_t traps = 0;

	for_each(event, stage->play.events, EVENT_SLOTS)
		if (TIMED_KINDS & BIT(event->opening.with[KIND]))
			traps += current_value(&event->traps);
	return traps;
}

/*
 * On a slow kernel, a signal can take longer than the period that brings the next. Such a task
 * never answers, though it has not hung, and the rest of its scenario is skipped.
 */
static bool time_out(int task)
{
	uint32_t traps = timed_traps();

	nap_us(FLOOD_WATCH_US);
	if (timed_traps() == traps || !end_all_tasks())
		return give_up(FLAW_HANG, task);
	stage->answer.nr_observations = 0;
	stage->play.is_over = true;
	skip_step();
	return false;
}

/* Time is counted in naps, so a host that stalls us uses up only one. */
static bool await_answer(int task, bool changes_tid)
{
	/* To wake during a spin would switch its task out, which hides what only time brings. */
	long nap_ms =
		POLL_MS +
		(stage->play.step.verb == DO_SPIN ? 2 * (long)stage->play.step.with[AMOUNT] : 0);
	const struct timespec nap = { nap_ms / 1000, nap_ms % 1000 * 1000000L };
	struct played_task *subject = &tasks[task];
	uint32_t answers;
	bool is_late;

	for (int ms = 0; (answers = current_value(&subject->answers)) != subject->orders;) {
		if (!syscall(SYS_futex, &subject->answers, FUTEX_WAIT, answers, &nap, NULL, 0) ||
		    errno != ETIMEDOUT)
			continue;
		ms += (int)nap_ms;
		is_late = ms > stage->setting.timeout_ms;
		/* When another thread execs, the old leader is a zombie for a while. */
		if (subject->tid && (is_late || !changes_tid) && has_ended(task))
			return give_up(FLAW_DEATH, task);
		if (is_late)
			return time_out(task);
	}
	return true;
}

static bool await_end(int task)
{
	long us = 100, waited = 0;

	for (sched_yield(); !has_ended(task); us += us / 4) {
		if ((waited += us) / 1000 > stage->setting.timeout_ms)
			return time_out(task);
		nap_us(us);
	}
	tasks[task].is_alive = false;
	return true;
}

/* All its mappings go, and at an exit all its descriptors. */
static void lose_holdings(int process, bool by_exec)
{
	for (int each = 1; each < EVENT_SLOTS; each++) {
		struct played_event *event = &stage->play.events[each];

		if (!event->was_opened || event->process != process)
			continue;
		if (!by_exec || (event->opening.with[OPEN_FLAGS] & PERF_FLAG_FD_CLOEXEC))
			event->fd = -1;
		forget_ring(each);
	}
	tasks[process].uring = 0;
}

static bool end_process(int process, bool by_force)
{
	if (by_force)
		kill(tasks[process].pid, SIGKILL);
	for (int task = 1; task < TASK_SLOTS; task++)
		if (tasks[task].is_alive && tasks[task].process == process && !await_end(task))
			return false;
	lose_holdings(process, false);
	return true;
}

static void order(int task, const struct step *step)
{
	struct played_task *subject = &tasks[task];
	uint64_t faults = subject->faults, meant;
	int created = (int)step->with[NEW_TASK];
	bool is_last = !companions(task);
	bool changes_tid = step->verb == DO_EXEC && subject->tid != subject->pid;

	stage->play.step = *step;
	advance(&subject->orders);
	if (step->verb == DO_EXIT) {
		if (is_last)
			end_process(subject->process, false);
		else
			await_end(task);
		return;
	}
	if (changes_tid)
		subject->tid = subject->pid;
	if (!await_answer(task, changes_tid))
		return;
	meant = step->verb == DO_WORK ? FAULTS_IN(step->with[AMOUNT]) : 0;
	stage->answer.stray_faults = subject->faults - faults - meant;
	if (subject->faults - faults < meant)
		stage->answer.stray_faults = UINT32_MAX;
	if (stage->answer.was_skipped)
		return;
	if (created && step->verb >= DO_FORK && step->verb <= DO_WORKER)
		tasks[created].is_alive = !stage->answer.error;
	if (step->verb != DO_EXEC)
		return;
	for_each(other, tasks, TASK_SLOTS)
		other->is_alive &= other == subject || other->process != subject->process;
	lose_holdings(subject->process, true);
}

/* Only once it is off its CPU does a task's time stand still. */
static void let_tasks_sleep(uint64_t ms)
{
	char path[64], call[16];

	nap_us((long)ms * 1000);
	for (int task = 1; task < TASK_SLOTS; task++) {
		if (!tasks[task].is_alive || tasks[task].is_worker)
			continue;
		snprintf(path, sizeof(path), "/proc/%d/syscall", tasks[task].tid);
		if (get_text(path, call, sizeof(call)) > 0 && strtol(call, NULL, 10) == SYS_futex)
			stage->answer.sleepers |= BIT(task);
	}
}

static void act_on_task(int task, const struct step *step)
{
	enum place place = step->with[CPU];
	char pid[16];

	if (step->verb == DO_KILL) {
		end_process(tasks[task].process, true);
	} else if (step->verb == DO_ENTER && stage_has_cgroups()) {
		make_cgroups();
		snprintf(pid, sizeof(pid), "%d", tasks[task].pid);
		if (!put_text(cgroup_path((int)step->with[CGROUP], "cgroup.procs"), pid))
			skip_step();
	} else if (step->verb == DO_MOVE && (place == FIRST_CPU || place == SECOND_CPU) &&
		   stage->setting.cpus[place] >= 0) {
		pin(task, place);
		/* A task that sleeps moves only when it wakes. */
		if (!stage->answer.was_skipped)
			order(task, step);
	} else {
		skip_step();
	}
}

/* Any thread of the process that holds an event can make its calls. */
static int caller_for(const struct step *step)
{
	const struct played_event *event = &stage->play.events[step->with[EVENT]];
	int by = (int)(step->verb == DO_OPEN ? step : &event->opening)->with[BY];

	if (step->verb == DO_OPEN || tasks[by].is_alive)
		return by;
	for (by = TASK_SLOTS - 1; by; by--)
		if (tasks[by].is_alive && !tasks[by].is_worker &&
		    tasks[by].process == event->process)
			return by;
	return (int)event->opening.with[BY];
}

static bool can_be_done(int task, const struct step *step)
{
	uint64_t created = step->with[NEW_TASK];
	bool has_amount = step->verb == DO_WORK || step->verb == DO_SPIN || step->verb == DO_NAP;

	if (stage->play.is_over || (has_amount && step->with[AMOUNT] > LONGEST_STEP))
		return false;
	if (step->with[FAILING] && !stage->can_fail_allocations)
		return false;
	if (step->verb >= DO_NAP)
		return step->verb != DO_EXPECT;
	if (!tasks[task].is_alive || tasks[task].is_worker)
		return false;
	if (step->verb <= DO_ASYNC)
		return step->with[EVENT];
	if (OPTS(step, BY_SETGID) && (!stage->can_exec_setgid || companions(task)))
		return false;
	if (step->verb == DO_WORKER && !stage->has_uring)
		return false;
	if (step->verb >= DO_FORK && step->verb <= DO_WORKER && (!created || tasks[created].orders))
		return false;
	/* It would keep task 0 waiting for a whole time slice. */
	if (step->verb == DO_BUSY && tasks[task].cpu == FIRST_CPU)
		return false;
	return task || step->verb == DO_PRCTL;
}

/* The kernel would move them to any CPU that it likes. */
static void leave_second_cpu(void)
{
	for (int task = 1; task < TASK_SLOTS; task++) {
		if (!tasks[task].is_alive || tasks[task].cpu != SECOND_CPU)
			continue;
		pin(task, FIRST_CPU);
		stage->answer.was_skipped = false;
		if (!tasks[task].is_worker)
			order(task, &(struct step){ .verb = DO_MOVE });
	}
}

static bool leaves_mark(int task, const struct step *step)
{
	if (step->verb == DO_OPEN && HAS(step, SENDS_SIGTRAP))
		return true;
	return task && step->verb != DO_WORK && step->verb != DO_SPIN && step->verb != DO_MAP_FILE;
}

const struct answer *play_step(const struct step *step)
{
	int task = step->verb <= DO_ASYNC ? caller_for(step) : (int)step->with[TASK];

	memset(&stage->answer, 0, offsetof(struct answer, observations));
	stage->answer.actor = step->verb < DO_NAP ? task : 0;
	stage->steps_played++;
	if (!can_be_done(task, step))
		skip_step();
	else if (step->verb == DO_NAP)
		let_tasks_sleep(step->with[AMOUNT]);
	else if (step->verb > DO_NAP)
		change_machine(step);
	else if (step->verb >= DO_KILL)
		act_on_task(task, step);
	else if (task)
		order(task, step);
	else
		perform(task, step);
	stage->play.has_marked_task |= !stage->answer.was_skipped && leaves_mark(task, step);
	if (step->verb == DO_OFFLINE && !stage->answer.was_skipped)
		leave_second_cpu();
	if (step->verb == DO_READ && !stage->answer.was_skipped)
		finish_read((int)step->with[EVENT]);
	if (stage->play.stray_signals)
		observe(FLAW_STRAY_SIGNAL, 0, stage->play.stray_signals);
	return &stage->answer;
}

/* Its fork and exit cost more than most scenarios. A failure that is shrunk needs a new one. */
static bool keeps_first_task(void)
{
	return stage->is_hurried || !stage->setting.may_disrupt;
}

bool play_begin(void)
{
	static pid_t prepared;
	bool is_first = prepared != getpid();
	struct played_task kept;

	if (tasks[1].is_alive && !keeps_first_task() && !end_all_tasks())
		return false;
	kept = tasks[1];
	memset(&stage->play, 0, sizeof(stage->play));
	tasks[0] = (struct played_task){ .pid = getpid(), .is_alive = true, .orders = 1 };
	if (is_first) {
		prepared = tasks[0].pid;
		prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
		pin(0, FIRST_CPU);
	}
	tasks[0].cpu = FIRST_CPU;
	if (kept.is_alive)
		tasks[1] = kept;
	else
		tasks[1].is_alive = create(0, &(struct step){ DO_FORK, { [NEW_TASK] = 1 } }) &&
				    await_answer(1, false);
	/* /proc may hide it, or be of another namespace. */
	return tasks[1].is_alive && !(is_first && has_ended(1));
}

enum quantity play_end(void)
{
	static const struct timespec no_wait;
	bool have_ended;
	sigset_t blocked;

	for (int event = 1; event < EVENT_SLOTS; event++) {
		if (stage->play.events[event].was_opened && !stage->play.events[event].process) {
			unmap_ring(event);
			close_event(event);
		}
	}
	have_ended = (keeps_first_task() && !stage->play.has_marked_task && !stage->play.is_over) ||
		     end_all_tasks();
	sigprocmask(SIG_BLOCK, NULL, &blocked);
	while (sigtimedwait(&blocked, NULL, &no_wait) > 0)
		;
	restore_machine();
	return have_ended ? find_aftermath() : FLAW_HANG;
}

#undef tasks
