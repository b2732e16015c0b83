// SPDX-License-Identifier: GPL-2.0
#include "known.h"

#include "workload.h"

/* Knuth's. With an odd increment, it visits every number below a power of two. */
#define MULTIPLIER 6364136223846793005ULL

/* A branch passes over two instructions, since some CPUs make a predicate of one over one. */
#define OVER_TWO(branch) branch " 2f; nop; nop; 2: "

#if defined(PORTABLE_WORKLOADS)
#elif defined(__x86_64__)
#define TEST "test %[rounds], %[rounds]; "
#define TAKEN OVER_TWO("jnz")
#define GUESS "imul %[factor], %[word]; add $1, %[word]; " OVER_TWO("js")
#define STORE(offset) "mov %[rounds], " #offset "(%[base]); "
#define CHASE "mov (%[word]), %[word]; "
#define STRIDE "mov (%[base], %[word]), %[scratch]; add %[step], %[word]; and %[mask], %[word]; "
#define AGAIN "dec %[rounds]; jnz 1b"
#define CLOBBERS "cc", "memory"
#define ADDRESS "r"
#elif defined(__aarch64__)
#define TEST "cmp %[rounds], #0; "
#define TAKEN OVER_TWO("b.ne")
#define GUESS "mul %[word], %[word], %[factor]; adds %[word], %[word], #1; " OVER_TWO("b.mi")
#define STORE(offset) "str %[rounds], [%[base], " #offset "]; "
#define CHASE "ldr %[word], [%[word]]; "
#define STRIDE                                                                             \
	"ldr %[scratch], [%[base], %[word]]; add %[word], %[word], %[step]; and %[word], " \
	"%[word], %[mask]; "
#define AGAIN "subs %[rounds], %[rounds], #1; b.ne 1b"
#define CLOBBERS "cc", "memory"
#define ADDRESS "r"
#elif defined(__powerpc64__)
#define TEST "cmpdi %[rounds], 0; "
#define TAKEN OVER_TWO("bne")
#define GUESS "mulld %[word], %[word], %[factor]; addic. %[word], %[word], 1; " OVER_TWO("blt")
#define STORE(offset) "std %[rounds], " #offset "(%[base]); "
#define CHASE "ld %[word], 0(%[word]); "
#define STRIDE                                                                                    \
	"ldx %[scratch], %[base], %[word]; add %[word], %[word], %[step]; and %[word], %[word], " \
	"%[mask]; "
#define AGAIN "addic. %[rounds], %[rounds], -1; bne 1b"
#define CLOBBERS "cr0", "xer", "memory"
#define ADDRESS "b"
#endif

#ifdef AGAIN
const bool loops_are_exact = true;

/* Repeats @assembly, or where there is none the C that follows it. */
#define REPEAT(assembly, ...)                                                               \
	do {                                                                                \
		unsigned long scratch;                                                      \
		__asm__ volatile("1: " assembly AGAIN                                       \
				 : [rounds] "+&r"(rounds), [word] "+&" ADDRESS(word),       \
				   [scratch] "=&r"(scratch)                                 \
				 : [base] ADDRESS(buffer->bytes), [factor] "r"(MULTIPLIER), \
				   [step] "r"(buffer->stride), [mask] "r"(buffer->size - 1) \
				 : CLOBBERS);                                               \
	} while (0)
#else
const bool loops_are_exact = false;

#define REPEAT(assembly, ...)                                              \
	do {                                                               \
		const struct buffer own __attribute__((unused)) = *buffer; \
		do {                                                       \
			__VA_ARGS__;                                       \
			__asm__ volatile("" : "+r"(rounds), "+r"(word));   \
		} while (--rounds);                                        \
	} while (0)
#define WORD_AT(offset) (*(volatile unsigned long *)(own.bytes + (offset)))
/* The compiler must keep a branch on a value that it cannot know. */
#define BRANCH_ON(condition)                                 \
	do {                                                 \
		__asm__ volatile("" : "+r"(word));           \
		if (condition)                               \
			__asm__ volatile("" : "+r"(rounds)); \
	} while (0)
#endif

static void run_spin(struct buffer *buffer, unsigned long rounds)
{
	(void)buffer;
	spin(rounds);
}

static void run_branches(struct buffer *buffer, unsigned long rounds)
{
	unsigned long word = 0;

	REPEAT(TEST TAKEN TAKEN TAKEN, BRANCH_ON(word); BRANCH_ON(word); BRANCH_ON(word));
}

static void run_guesses(struct buffer *buffer, unsigned long rounds)
{
	/* A predictor could learn a sequence that came again. */
	static unsigned long latest;
	unsigned long word = latest;

	REPEAT(GUESS, word = word * (unsigned long)MULTIPLIER + 1; BRANCH_ON((long)word < 0));
	latest = word;
}

/* Far apart, so that no CPU joins them. */
static void run_stores(struct buffer *buffer, unsigned long rounds)
{
	unsigned long word = 0;

	REPEAT(STORE(0) STORE(128) STORE(256), WORD_AT(0) = rounds; WORD_AT(128) = rounds;
	       WORD_AT(256) = rounds);
}

static void run_chase(struct buffer *buffer, unsigned long rounds)
{
	void *word = buffer->link;

	REPEAT(CHASE, word = *(void *volatile *)word);
	buffer->link = word;
}

static void run_stride(struct buffer *buffer, unsigned long rounds)
{
	unsigned long word = 0;

	REPEAT(STRIDE, (void)WORD_AT(word); word = (word + own.stride) & (own.size - 1));
}

#ifdef AGAIN
#define PER_ROUND(instructions, branches, loads, stores) \
	{ 1, instructions, branches, loads, stores }
#else
/* One instruction may count and branch, and only that branch is sure to be taken. */
#define PER_ROUND(instructions, branches, loads, stores) \
	{ 1, 1 + (loads) + (stores), 1, loads, stores }
#endif

const struct known_loop known_loops[NR_LOOPS] = {
	[LOOP_SPIN] = { "spin", run_spin, PER_ROUND(2, 1, 0, 0) },
	[LOOP_BRANCH] = { "branch", run_branches, PER_ROUND(6, 4, 0, 0) },
	[LOOP_GUESS] = { "guess", run_guesses, PER_ROUND(0, 2, 0, 0) },
	[LOOP_STORE] = { "store", run_stores, PER_ROUND(5, 1, 0, 3) },
	[LOOP_CHASE] = { "chase", run_chase, PER_ROUND(3, 1, 1, 0) },
	[LOOP_STRIDE] = { "stride", run_stride, PER_ROUND(5, 1, 1, 0) },
};

void link_lines(struct buffer *buffer, size_t line)
{
	size_t lines = buffer->size / line;

	for (size_t i = 0; i < lines; i++)
		*(void **)(buffer->bytes + i * line) =
			buffer->bytes + ((i * MULTIPLIER + 1) & (lines - 1)) * line;
	buffer->link = buffer->bytes;
}
