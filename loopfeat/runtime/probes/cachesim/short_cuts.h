/* Most instructions come back to the line that they touched last. In a serial program such a
   hit is counted here, with no search for the array, the record or the way. */

#define SHORT_CUTS 1024

static struct short_cut {
    word instruction, epoch, start, line;
    struct way *way;
    struct node *node;
    word *counts, bytes;
} short_cuts[SHORT_CUTS] __attribute__((aligned(64)));

static struct cache *short_cut_cache;

static inline void open_short_cut(const struct target *target, word address, struct way *way)
{
    struct short_cut *cut = &short_cuts[target->instruction / 2 % SHORT_CUTS];
    struct cache *cache = short_cut_cache = cores->level[0];
    word start = way->line << cache->shift, end = start + line_bytes, target_end = target->low + target->span;
    if (cache->policy != LRU || address < start)
        return;
    cut->instruction = target->instruction;
    cut->start = start > target->low ? start : target->low;
    cut->bytes = (end < target_end ? end : target_end) - cut->start;
    cut->line = way->line;
    cut->way = way;
    cut->node = &cache->nodes[way->node];
    cut->counts = target->counts;
    cut->epoch = short_cut_epoch;
}

__attribute__((always_inline)) static inline int take_short_cut(word address, word size, int is_write, word instruction)
{
    struct short_cut *cut = &short_cuts[instruction / 2 % SHORT_CUTS];
    if (__builtin_expect(address < cut->start || address + size - cut->start > cut->bytes
                             || cut->instruction != instruction || cut->epoch != short_cut_epoch
                             || cut->way->line != cut->line, 0))
        return 0;
    cut->way->time = cut->node->time = ++short_cut_cache->time;
    cut->counts[is_write ? WRITES : READS]++;
    if (is_write)
        cut->way->is_dirty = 1;
    return 1;
}
