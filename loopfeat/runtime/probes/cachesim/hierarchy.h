/* The levels of all cores, kept coherent by snooping.

   The MESI state of a line is not stored, as it follows from who holds it: S if several cores do,
   and otherwise M if it is dirty and E if not. No level includes or excludes another. */

#define MOST_LEVELS 4
#define MOST_CORES 256

enum { READS, WRITES, TRUE_SHARING, FALSE_SHARING, INVALIDATIONS, FIRST_LEVEL_COUNT };
#define COUNTS (FIRST_LEVEL_COUNT + MOST_LEVELS * COUNTS_A_LEVEL)
#define OF_LEVEL(counts, level) ((counts) + FIRST_LEVEL_COUNT + (level) * COUNTS_A_LEVEL)

struct machine {
    word cores, levels;
    struct geometry level[MOST_LEVELS];
};

struct core {
    struct cache *level[MOST_LEVELS];
    /* For a line that it lost to another core's write, a bit for each byte written since. */
    struct sparse stale_bytes;
};

static const struct machine *machine;
static struct core cores[MOST_CORES];
static word cores_used, private_levels, line_bytes;

/* Only the cores that have had a thread exist, so that a serial program pays for no snooping. */
static struct core *core_for(word thread)
{
    word level;
    line_bytes = machine->level[0].line_bytes;
    for (; cores_used <= thread % machine->cores; cores_used++) {
        struct core *core = &cores[cores_used];
        for (level = 0; level < machine->levels; level++) {
            if (machine->level[level].is_shared && cores_used)
                core->level[level] = cores->level[level];
            else
                open_cache(core->level[level] = reserve(sizeof(struct cache)), &machine->level[level], !level);
            if (!machine->level[level].is_shared)
                private_levels = level + 1;
        }
        open_sparse(&core->stale_bytes, (line_bytes + 63) / 64 * sizeof(word));
    }
    return &cores[thread % machine->cores];
}

/* Dirty data leaves this level, and each further one that does not hold the line. */
static void write_back(struct core *core, word level, word address, word *counts)
{
    struct way *way = 0;
    while (!way && level < machine->levels) {
        OF_LEVEL(counts, level)[WRITE_BACKS]++;
        way = ++level < machine->levels ? peek(core->level[level], address) : 0;
    }
    if (way)
        way->is_dirty = 1;
}

/* Another core wants the line: M and E become S, or I for a write. Tells whether it was held. */
static int snoop(struct core *core, word address, int is_write, word *counts)
{
    int was_held = 0;
    word level;
    for (level = 0; level < private_levels; level++) {
        struct way *way = peek(core->level[level], address);
        if (!way)
            continue;
        if (way->is_dirty)
            write_back(core, level, address, counts);
        way->is_dirty = way->needs_no_snoop = 0;
        if (is_write)
            way->line = way->time = 0;
        was_held = 1;
    }
    return was_held;
}

/* The bits of these bytes in one word of a line's mask. */
static word bits_of(word address, word size, word part)
{
    long first = (long)(address & (line_bytes - 1)) - 64 * (long)part, end = first + (long)size;
    if (end <= 0 || first >= 64)
        return 0;
    return (end < 64 ? ((word)1 << end) - 1 : -(word)1) & -(word)1 << (first > 0 ? first : 0);
}

/* Takes the line from all other cores. Tells whether further writes can be no news to them. */
__attribute__((noinline)) static int claim(struct core *writer, word address, word size, word *counts)
{
    struct core *other;
    int is_settled = 1;
    for (other = cores; private_levels && other < cores + cores_used; other++) {
        word *stale, part, is_lost;
        if (other == writer)
            continue;
        stale = cell_of(&other->stale_bytes, address >> writer->level[0]->shift);
        counts[INVALIDATIONS] += is_lost = snoop(other, address, 1, counts);
        for (part = 0; part * 64 < line_bytes; part++)
            is_lost |= stale[part];
        for (part = 0; is_lost && part * 64 < line_bytes; part++) {
            stale[part] |= bits_of(address, size, part);
            is_settled &= stale[part] == bits_of(0, line_bytes, part);
        }
    }
    return is_settled;
}

/* Whether the core misses because it lost the line. That is true sharing if it wants new bytes. */
static int count_sharing(struct core *core, word address, word size, word *counts)
{
    word *stale = cell_of(&core->stale_bytes, address >> core->level[0]->shift);
    word part, is_lost = 0, is_wanted = 0;
    for (part = 0; part * 64 < line_bytes; part++) {
        is_lost |= stale[part];
        is_wanted |= stale[part] & bits_of(address, size, part);
        if (stale[part])
            stale[part] = 0;
    }
    if (is_lost)
        counts[is_wanted ? TRUE_SHARING : FALSE_SHARING]++;
    return is_lost != 0;
}

/* After a miss in L1, brings the line into each level that lacks it. */
__attribute__((noinline)) static struct way *fetch(struct core *core, word address, word size, word *counts)
{
    int is_coherent = cores_used > 1 && private_levels;
    int is_sharing = is_coherent && count_sharing(core, address, size, counts);
    struct way *first = 0;
    word level = 0;
    do {
        struct cache *cache = core->level[level];
        struct way evicted, *way = fill(cache, address, &evicted);
        int kind = consult_twin(cache, way);
        struct core *other;
        OF_LEVEL(counts, level)[MISSES]++;
        OF_LEVEL(counts, level)[kind] += !is_sharing || level >= private_levels;
        if (evicted.is_dirty)
            write_back(core, level, evicted.line << cache->shift, counts);
        if (!level++)
            first = way;
        for (other = cores; is_coherent && level == private_levels && other < cores + cores_used; other++)
            if (other != core)
                snoop(other, address, 0, counts);
    } while (level < machine->levels && !look_up(core->level[level], address));
    return first;
}

/* One read or write, which may lie across lines. Gives the way of L1 that has its end. */
static inline struct way *simulate(struct core *core, word address, word size, int is_write, word *counts)
{
    struct way *way;
    counts[is_write ? WRITES : READS]++;
    do {
        word room = line_bytes - (address & (line_bytes - 1)), part = size < room ? size : room;
        if (!(way = look_up(core->level[0], address)))
            way = fetch(core, address, part, counts);
        if (is_write) {
            if (!way->needs_no_snoop)
                way->needs_no_snoop = claim(core, address, part, counts);
            way->is_dirty = 1;
        }
        address += part;
        size -= part;
    } while (size);
    return way;
}
