/* What the buffer holds, as `cachesim/reader.py` lays it out. Counts are summed into one record
   for each context, instruction, array, core and watched part, so a longer run needs no more. */

#define MOST_RECORDS (1 << 20)
#define MOST_CONTEXTS (1 << 18)
#define MOST_RANGES 16
/* An array is a number from the reader, or this bit with the address of the allocating call. */
#define ALLOCATED_AT ((word)1 << 63)

enum { SAW_PROCESS = 1, SAW_FOREIGN_THREAD = 2, USED_THE_CLOCK = 4, SKIPPED_HANDLER = 8 };

struct range {
    word start, end, array;
};

/* A set of open loops: those of its parent, and one more. Context 0 has none. */
struct context {
    word parent, loop, first_child, sibling;
};

struct record {
    word context, instruction, array, core, offset, address;
    word counts[COUNTS];
};

static struct {
    struct machine machine;
    word granularity, keeps_instructions, linked_anchor, variables, arrays, ranges;
    struct range watched_range[MOST_RANGES];
    word load_offset, most_threads, notes, failure, contexts_used, records_used;
    struct context contexts[MOST_CONTEXTS];
    struct record records[MOST_RECORDS];
    /* The static variables, whether each array is watched, and whether each loop was lost. */
    word rest[];
} *run;

#define VARIABLES ((struct range *)run->rest)
#define IS_WATCHED ((word *)(VARIABLES + run->variables))
#define IS_LOST (IS_WATCHED + run->arrays)

static void give_up(int why)
{
    run->failure = why;
    _exit(0);
}

/* Recursion opens a loop that is open already, which makes no new context. */
static word context_within(word parent, word loop)
{
    struct context *contexts = run->contexts;
    word number;
    for (number = parent; number; number = contexts[number].parent)
        if (contexts[number].loop == loop)
            return parent;
    for (number = contexts[parent].first_child; number; number = contexts[number].sibling)
        if (contexts[number].loop == loop)
            return number;
    if ((number = ++run->contexts_used) == MOST_CONTEXTS)
        give_up(TOO_MANY_CONTEXTS);
    contexts[number].parent = parent;
    contexts[number].loop = loop;
    contexts[number].sibling = contexts[parent].first_child;
    return contexts[parent].first_child = number;
}

static struct record *record_of(word context, word instruction, word array, word core, word offset)
{
    static uint32_t *numbers;
    const word odd = 0x9e3779b97f4a7c15u;
    word place = ((((context * odd + instruction) * odd + array) * odd + core) * odd + offset) * odd >> 32;
    struct record *record;
    if (!numbers)
        numbers = reserve(2 * MOST_RECORDS * sizeof *numbers);
    for (; numbers[place %= 2 * MOST_RECORDS]; place++) {
        record = &run->records[numbers[place] - 1];
        if (record->context == context && record->instruction == instruction && record->array == array
            && record->core == core && record->offset == offset)
            return record;
    }
    if (run->records_used == MOST_RECORDS)
        give_up(TOO_MANY_RECORDS);
    record = &run->records[run->records_used];
    numbers[place] = ++run->records_used;
    record->context = context;
    record->instruction = instruction;
    record->array = array;
    record->core = core;
    record->offset = offset;
    return record;
}

/* Where an instruction's counts go, as long as it stays within these addresses. */
struct target {
    word instruction, stamp, low, span, *counts;
};

static void aim(struct target *target, word address, word context, word core)
{
    word low = 0, high = -1, offset = 0, number;
    struct block *block = block_at(address, &low, &high);
    word array = block ? block->array : 0, start = low;
    struct record *record;
    for (number = 0; number < run->ranges; number++) {
        struct range *range = &run->watched_range[number];
        word below = address < range->start ? 0 : address < range->end ? range->start : range->end;
        word above = address < range->start ? range->start : address < range->end ? range->end : (word)-1;
        low = below > low ? below : low;
        high = above < high ? above : high;
        if (range->start <= address && address < range->end) {
            array = range->array;
            start = range->start;
        }
    }
    if (run->granularity && array < run->arrays && IS_WATCHED[array]) {
        offset = (address - start) / run->granularity * run->granularity;
        start += offset;
        low = start > low ? start : low;
        high = start + run->granularity < high ? start + run->granularity : high;
    }
    record = record_of(context, run->keeps_instructions ? target->instruction : 0, array, core, offset);
    if (!record->address)
        record->address = start;
    target->low = low;
    target->span = high - low;
    target->counts = record->counts;
}
