/* One set-associative cache, beside a fully associative LRU twin of the same size.

   The twin tells why a line missed: it is cold if the cache never saw it, a conflict if the twin
   still has it, and otherwise a miss of capacity. */

enum { LRU, FIFO, RANDOM };
enum { MISSES, COLD, CAPACITY_MISS, CONFLICT, WRITE_BACKS, COUNTS_A_LEVEL };

struct geometry {
    word sets, ways, line_bytes, is_shared, policy;
};

/* `time` is that of its last use under LRU, and otherwise of its filling. An empty way is all 0. */
struct way {
    word line, time;
    uint32_t node;
    unsigned char is_dirty, needs_no_snoop;
};

/* The twin is a ring through node 0, whose `older` is the newest line. Its order matters only at
   a miss, so L1 just notes the time of a hit, and the few lines so noted are put in order later. */
#define MOST_NOTED 32

struct node {
    word line, time;
    uint32_t newer, older;
};

struct cache {
    struct way *all_ways;
    struct node *nodes;
    word sets, ways, shift, policy, nodes_used, random, is_first_level;
    word time, ordered_until, noted_count;
    uint32_t noted[MOST_NOTED];
    /* The node that each line last had, which may hold another by now. */
    struct sparse last_node;
};

/* It changes whenever a short cut, which skips the noting of a line, may have become wrong. */
static word short_cut_epoch = 1;

static void open_cache(struct cache *cache, const struct geometry *geometry, int is_first_level)
{
    cache->is_first_level = is_first_level;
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
    return cache->all_ways + (__builtin_expect(cache->sets & mask, 0) ? line % cache->sets : line & mask) * cache->ways;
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

__attribute__((noinline)) static void order_noted(struct cache *cache)
{
    struct node *nodes = cache->nodes;
    uint32_t *noted = cache->noted;
    word next, place;
    /* They are in order of their first use, and so nearly in that of their last. */
    for (next = 1; next < cache->noted_count; next++) {
        uint32_t number = noted[next];
        for (place = next; place && nodes[noted[place - 1]].time > nodes[number].time; place--)
            noted[place] = noted[place - 1];
        noted[place] = number;
    }
    for (next = 0; next < cache->noted_count; next++)
        make_newest(nodes, noted[next]);
    cache->noted_count = 0;
    cache->ordered_until = cache->time;
    short_cut_epoch++;
}

static inline void note_use(struct cache *cache, uint32_t number)
{
    if (!cache->is_first_level) {
        make_newest(cache->nodes, number);
        return;
    }
    if (cache->nodes[number].time <= cache->ordered_until) {
        if (cache->noted_count == MOST_NOTED)
            order_noted(cache);
        cache->noted[cache->noted_count++] = number;
    }
    cache->nodes[number].time = ++cache->time;
}

/* Shows the way's line to the twin, and tells what kind of miss it would be. */
static inline int consult_twin(struct cache *cache, struct way *way)
{
    uint32_t *last = cell_of(&cache->last_node, way->line);
    int kind = !*last ? COLD : cache->nodes[*last].line == way->line ? CONFLICT : CAPACITY_MISS;
    /* The noted lines may wait, unless the victim is among them. */
    if (kind != CONFLICT && cache->nodes[cache->nodes->newer].time > cache->ordered_until)
        order_noted(cache);
    if (kind != CONFLICT) {
        if (cache->nodes_used < cache->sets * cache->ways) {
            *last = ++cache->nodes_used;
            cache->nodes[*last].newer = cache->nodes[*last].older = *last;
        } else {
            *last = cache->nodes->newer;
        }
        cache->nodes[*last].line = way->line;
    }
    /* It must not be the next victim too. */
    if (kind != CONFLICT && cache->is_first_level)
        make_newest(cache->nodes, *last);
    note_use(cache, way->node = *last);
    return kind;
}

/* Null for a miss, which changes nothing. */
static inline struct way *look_up(struct cache *cache, word address)
{
    word line = address >> cache->shift;
    struct way *way = find_in(set_of(cache, line), cache->ways, line);
    if (!way)
        return 0;
    if (cache->policy == LRU)
        way->time = ++cache->time;
    if (__builtin_expect(cache->nodes[way->node].line != line, 0))
        consult_twin(cache, way);
    else
        note_use(cache, way->node);
    return way;
}

/* In a full set. The draw is of an age and not of a place, which the order of filling decides. */
__attribute__((noinline)) static struct way *random_victim(struct cache *cache, struct way *set)
{
    struct way *way, *other;
    cache->random = cache->random * 6364136223846793005u + 1442695040888963407u;
    for (way = set;; way++) {
        word newer = 0;
        for (other = set; other < set + cache->ways; other++)
            newer += other->time > way->time;
        if (newer == (cache->random >> 33) % cache->ways)
            return way;
    }
}

static inline struct way *fill(struct cache *cache, word address, struct way *evicted)
{
    struct way fresh = {address >> cache->shift, ++cache->time, 0, 0, 0};
    struct way *set = set_of(cache, fresh.line), *victim = set, *way;
    word oldest = set->time;
    for (way = set + 1; way < set + cache->ways; way++) {
        victim = way->time < oldest ? way : victim;
        oldest = way->time < oldest ? way->time : oldest;
    }
    if (oldest && cache->policy == RANDOM)
        victim = random_victim(cache, set);
    *evicted = *victim;
    *victim = fresh;
    return victim;
}
