/* The live variables and heap blocks, by address: a treap of ranges that never overlap. */

struct block {
    word start, end, array;
    struct block *lower, *higher;
};

static struct block *blocks, *spare_blocks;

static word rank_of(const struct block *block)
{
    word mixed = block->start * 0x9e3779b97f4a7c15u;
    return (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9u;
}

static struct block *joined(struct block *lower, struct block *higher)
{
    if (!lower || !higher)
        return lower ? lower : higher;
    if (rank_of(lower) > rank_of(higher)) {
        lower->higher = joined(lower->higher, higher);
        return lower;
    }
    higher->lower = joined(lower, higher->lower);
    return higher;
}

static struct block *inserted(struct block *tree, struct block *block)
{
    struct block *child;
    if (!tree)
        return block;
    if (block->start < tree->start) {
        child = tree->lower = inserted(tree->lower, block);
        if (rank_of(child) <= rank_of(tree))
            return tree;
        tree->lower = child->higher;
        child->higher = tree;
    } else {
        child = tree->higher = inserted(tree->higher, block);
        if (rank_of(child) <= rank_of(tree))
            return tree;
        tree->higher = child->lower;
        child->lower = tree;
    }
    return child;
}

/* Every block that has one of these bytes. */
static void remove_blocks(word start, word end)
{
    struct block **link = &blocks, *block;
    while ((block = *link)) {
        if (end <= block->start || block->end <= start) {
            link = end <= block->start ? &block->lower : &block->higher;
            continue;
        }
        *link = joined(block->lower, block->higher);
        block->lower = spare_blocks;
        spare_blocks = block;
    }
}

/* It replaces those whose end went unseen, as after a longjmp. */
static void add_block(word start, word bytes, word array)
{
    struct block *block;
    if (!start || !bytes)
        return;
    remove_blocks(start, start + bytes);
    block = spare_blocks ? spare_blocks : reserve(sizeof *block);
    spare_blocks = block->lower;
    block->start = start;
    block->end = start + bytes;
    block->array = array;
    block->lower = block->higher = 0;
    blocks = inserted(blocks, block);
}

/* Narrows the range to the block that has the address, or to the gap that it lies in. */
static struct block *block_at(word address, word *low, word *high)
{
    struct block *block = blocks;
    while (block && (address < block->start || block->end <= address)) {
        if (address < block->start) {
            *high = block->start;
            block = block->lower;
        } else {
            *low = block->end;
            block = block->higher;
        }
    }
    if (block) {
        *low = block->start;
        *high = block->end;
    }
    return block;
}
