"""What can be told of a file without opening it."""

import os

_DATALESS = 0x4000_0000  # macOS: SF_DATALESS.
_RECALLED = 0x1000 | 0x4_0000 | 0x40_0000  # Windows: OFFLINE, RECALL_ON_OPEN and RECALL_ON_DATA_ACCESS.


def stamp_of(stat: os.stat_result) -> str:
    """Text that changes when the file does. The inode's time gives away an editor that restores the file's."""
    if is_placeholder(stat):
        return "cloud"
    return f"{stat.st_size:x}:{stat.st_mtime_ns:x}:{0 if os.name == 'nt' else stat.st_ctime_ns:x}"


def is_placeholder(stat: os.stat_result) -> bool:
    """Whether iCloud, OneDrive or the like would have to download the file if it were opened."""
    return bool(getattr(stat, "st_flags", 0) & _DATALESS or getattr(stat, "st_file_attributes", 0) & _RECALLED)
