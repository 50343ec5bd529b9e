"""A plain model of the simulated hardware, with explicit MESI states and no regard for speed."""

from collections import Counter, defaultdict


class Cache:
    def __init__(self, level):
        self.level = level
        # Each set, and the fully associative twin, has its next victim first.
        self.sets, self.twin = defaultdict(list), []
        self.seen, self.dirty = set(), set()
        self.seed = 0

    def line(self, address):
        return address // self.level.line

    def set_of(self, address):
        return self.sets[self.line(address) % self.level.sets]

    def holds(self, address):
        return self.line(address) in self.set_of(address)

    def access(self, address):
        """The kind of miss, or None, and the address of a dirty line that it evicts."""
        line, ways = self.line(address), self.set_of(address)
        kind = "cold" if line not in self.seen else "conflict" if line in self.twin else "capacity"
        self.seen.add(line)
        self.twin = [*[other for other in self.twin if other != line], line]
        self.twin = self.twin[-(self.level.size // self.level.line) :]
        if line in ways:
            if self.level.policy == "lru":
                ways.append(ways.pop(ways.index(line)))
            return None, None
        victim = None
        if len(ways) == self.level.ways and self.level.policy == "random":
            self.seed = (self.seed * 6364136223846793005 + 1442695040888963407) % 2**64
            victim = ways.pop(-1 - (self.seed >> 33) % len(ways))
        elif len(ways) == self.level.ways:
            victim = ways.pop(0)
        ways.append(line)
        was_dirty = victim in self.dirty
        self.dirty.discard(victim)
        return kind, victim * self.level.line if was_dirty else None


class Model:
    def __init__(self, machine):
        shared = [Cache(level) for level in machine.levels if level.is_shared]
        self.private = [
            [Cache(level) for level in machine.levels if not level.is_shared]
            for _ in range(machine.cores)
        ]
        self.caches = [own + shared for own in self.private]
        self.line = machine.levels[0].line
        self.states = {}
        # By core and line, the bytes that others have written since it lost the line.
        self.missed_writes = {}
        self.counts = [Counter() for _ in range(machine.cores)]

    def state(self, core, address):
        is_held = any(cache.holds(address) for cache in self.private[core])
        return self.states.get((core, address // self.line), "E") if is_held else "I"

    def refer(self, core, address, size, is_write):
        self.counts[core]["writes" if is_write else "reads"] += 1
        for line in range(address // self.line, (address + size - 1) // self.line + 1):
            touched = {byte for byte in range(address, address + size) if byte // self.line == line}
            self._refer_to_line(core, line, touched, is_write)

    def _refer_to_line(self, core, line, touched, is_write):
        counts, address = self.counts[core], line * self.line
        others = [other for other in range(len(self.caches)) if other != core]
        holders = [other for other in others if self.state(other, address) != "I"]
        state, missed = self.state(core, address), self.missed_writes.pop((core, line), None)
        if missed:
            counts["true_sharing_misses" if missed & touched else "false_sharing_misses"] += 1
        for number, cache in enumerate(self.caches[core]):
            kind, evicted = cache.access(address)
            if kind is None:
                break
            counts[f"l{number + 1}_misses"] += 1
            if cache.level.is_shared or not missed:
                counts[f"l{number + 1}_{kind}_misses"] += 1
            if evicted is not None:
                self._write_back(core, number, evicted, counts)
            if number + 1 == len(self.private[core]):
                for other in holders:
                    if self.states[other, line] == "M":
                        self._flush(other, address, counts)
                    self.states[other, line] = "S"
                state = "S" if holders else "E"
        if is_write:
            assert state == "S" or not holders, "M and E are exclusive"
            for other in holders:
                counts["invalidations"] += 1
                self.missed_writes[other, line] = set()
                for cache in self.private[other]:
                    if cache.holds(address):
                        cache.set_of(address).remove(cache.line(address))
            for other in others:
                if (other, line) in self.missed_writes:
                    self.missed_writes[other, line] |= touched
            self.caches[core][0].dirty.add(line)
        self.states[core, line] = "M" if is_write else state

    def _flush(self, core, address, counts):
        for number, cache in enumerate(self.private[core]):
            if cache.line(address) in cache.dirty:
                cache.dirty.remove(cache.line(address))
                self._write_back(core, number, address, counts)

    def _write_back(self, core, number, address, counts):
        counts[f"l{number + 1}_write_backs"] += 1
        for outer in self.caches[core][number + 1 : number + 2]:
            if outer.holds(address):
                outer.dirty.add(outer.line(address))
            else:
                self._write_back(core, number + 1, address, counts)
