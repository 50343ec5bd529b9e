/* The simulator's own memory. It lies far from the program's, whose addresses it must not move. */

#define CHUNK_BYTES ((word)1 << 26)
#define LEAF_BITS 12
#define BRANCH_BITS 17
#define BRANCHES ((word)1 << BRANCH_BITS)

enum { NO_MEMORY = 1, TOO_MANY_RECORDS, TOO_MANY_CONTEXTS, NO_ROOM_FOR_THREAD, NO_THREAD_STATES };

static void give_up(int why) __attribute__((noreturn));

/* Zeroed, and never given back. A page costs nothing until it is touched. */
__attribute__((noinline)) static void *reserve(word bytes)
{
    static char *next, *end = (char *)((word)1 << 45);
    static word left;
    bytes = (bytes + 63) & -(word)64;
    if (bytes > left) {
        left = (bytes + CHUNK_BYTES - 1) & -CHUNK_BYTES;
        next = mmap(end, left, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (next == MAP_FAILED)
            give_up(NO_MEMORY);
        end = next + left;
    }
    left -= bytes;
    return (next += bytes) - bytes;
}

/* A cell for every line of the address space, of which only the used pages exist. */
struct sparse {
    char ***branches;
    word cell_bytes;
};

static void open_sparse(struct sparse *table, word cell_bytes)
{
    table->branches = reserve(BRANCHES * sizeof(char **));
    table->cell_bytes = cell_bytes;
}

static void *cell_of(struct sparse *table, word line)
{
    char ***branch = &table->branches[(line >> (LEAF_BITS + BRANCH_BITS)) % BRANCHES], **leaf;
    if (!*branch)
        *branch = reserve(BRANCHES * sizeof(char *));
    leaf = &(*branch)[(line >> LEAF_BITS) % BRANCHES];
    if (!*leaf)
        *leaf = reserve(table->cell_bytes << LEAF_BITS);
    return *leaf + line % (1 << LEAF_BITS) * table->cell_bytes;
}
