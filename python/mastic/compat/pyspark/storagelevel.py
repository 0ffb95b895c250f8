"""Storage levels. Whichever is asked for, a cache is in memory up to its budget, then on disk."""

from __future__ import annotations


class StorageLevel:
    NONE: StorageLevel
    MEMORY_AND_DISK_DESER: StorageLevel

    def __init__(
        self,
        useDisk: bool,
        useMemory: bool,
        useOffHeap: bool,
        deserialized: bool,
        replication: int = 1,
    ) -> None:
        self.useDisk = useDisk
        self.useMemory = useMemory
        self.useOffHeap = useOffHeap
        self.deserialized = deserialized
        self.replication = replication

    def __repr__(self) -> str:
        return f"StorageLevel{tuple(vars(self).values())}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StorageLevel) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(repr(self))


for _name in (
    "NONE DISK_ONLY DISK_ONLY_2 DISK_ONLY_3 MEMORY_ONLY MEMORY_ONLY_2 MEMORY_AND_DISK "
    "MEMORY_AND_DISK_2 MEMORY_AND_DISK_DESER"
).split():
    _copies = int(_name[-1]) if _name[-1].isdigit() else 1
    _level = StorageLevel("DISK" in _name, "MEMORY" in _name, False, "DESER" in _name, _copies)
    setattr(StorageLevel, _name, _level)
