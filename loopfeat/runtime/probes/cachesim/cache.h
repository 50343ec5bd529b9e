/* One set-associative cache, beside a fully associative LRU twin of the same size.

   The twin tells why a line missed: it is cold if the cache never saw it, a conflict if the twin
   still has it, and otherwise a miss of capacity. */

enum { LRU, FIFO, RANDOM };
enum { MISSES, COLD, CAPACITY_MISS, CONFLICT, WRITE_BACKS, COUNTS_A_LEVEL };

struct geometry {
    word sets, ways, line_bytes, is_shared, policy;
};

/* A set's ways are in order, with the next victim last. Line 0 marks an empty way. */
struct way {
    word line;
    uint32_t node;
    unsigned char is_dirty, needs_no_snoop;
};

/* The twin is a ring through node 0, whose `older` is the newest line. */
struct node {
    word line;
    uint32_t newer, older;
};

struct cache {
    struct way *all_ways;
    struct node *nodes;
    word sets, ways, shift, policy, nodes_used, random;
    /* The node that each line last had, which may hold another by now. */
    struct sparse last_node;
};

static void open_cache(struct cache *cache, const struct geometry *geometry)
{
    cache->sets = geometry->sets;
    cache->ways = geometry->ways;
    cache->policy = geometry->policy;
    cache->shift = __builtin_ctzll(geometry->line_bytes);
    cache->all_ways = reserve(cache->sets * cache->ways * sizeof(struct way));
    cache->nodes = reserve((cache->sets * cache->ways + 1) * sizeof(struct node));
    open_sparse(&cache->last_node, sizeof(uint32_t));
}

static inline struct way *set_of(const struct cache *cache, word line)
{
    word mask = cache->sets - 1;
    return cache->all_ways + (cache->sets & mask ? line % cache->sets : line & mask) * cache->ways;
}

static inline struct way *find_in(struct way *set, word ways, word line)
{
    struct way *end = set + ways;
    do
        if (set->line == line)
            return set;
    while (++set < end);
    return 0;
}

/* It leaves the order of replacement alone. */
static struct way *peek(const struct cache *cache, word address)
{
    word line = address >> cache->shift;
    return find_in(set_of(cache, line), cache->ways, line);
}

static inline void make_newest(struct node *nodes, uint32_t number)
{
    struct node *node = &nodes[number];
    nodes[node->newer].older = node->older;
    nodes[node->older].newer = node->newer;
    node->newer = 0;
    node->older = nodes->older;
    nodes[nodes->older].newer = number;
    nodes->older = number;
}

/* Shows the way's line to the twin, and tells what kind of miss it would be. */
__attribute__((noinline)) static int consult_twin(struct cache *cache, struct way *way)
{
    uint32_t *last = cell_of(&cache->last_node, way->line);
    int kind = !*last ? COLD : cache->nodes[*last].line == way->line ? CONFLICT : CAPACITY_MISS;
    if (kind != CONFLICT) {
        if (cache->nodes_used < cache->sets * cache->ways) {
            *last = ++cache->nodes_used;
            cache->nodes[*last].newer = cache->nodes[*last].older = *last;
        } else {
            *last = cache->nodes->newer;
        }
        cache->nodes[*last].line = way->line;
    }
    make_newest(cache->nodes, way->node = *last);
    return kind;
}

/* Written as swaps, since a compiler would turn a plain shift into a call of memmove. */
static inline void put_first(struct way *set, struct way *vacated, struct way carried)
{
    for (; set <= vacated; set++) {
        struct way next = *set;
        *set = carried;
        carried = next;
    }
}

/* Null for a miss, which changes nothing. */
__attribute__((always_inline)) static inline struct way *look_up(struct cache *cache, word address)
{
    word line = address >> cache->shift;
    struct way *set = set_of(cache, line), *way = find_in(set, cache->ways, line);
    if (!way)
        return 0;
    if (way != set && cache->policy == LRU) {
        put_first(set, way, *way);
        way = set;
    }
    if (cache->nodes[way->node].line != line)
        consult_twin(cache, way);
    else if (cache->nodes->older != way->node)
        make_newest(cache->nodes, way->node);
    return way;
}

static struct way *fill(struct cache *cache, word address, struct way *evicted)
{
    struct way fresh = {address >> cache->shift, 0, 0, 0};
    struct way *set = set_of(cache, fresh.line), *victim = find_in(set, cache->ways, 0);
    if (!victim && cache->policy == RANDOM) {
        cache->random = cache->random * 6364136223846793005u + 1442695040888963407u;
        victim = set + (cache->random >> 33) % cache->ways;
    } else if (!victim) {
        victim = set + cache->ways - 1;
    }
    *evicted = *victim;
    put_first(set, victim, fresh);
    return set;
}
