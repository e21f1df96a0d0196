"""Numbers, sizes and times as a person would say them."""

from datetime import datetime, timedelta


def pictures(count: int) -> str:
    """As in "1,200 photos and video shots"."""
    return "1 photo or video shot" if count == 1 else f"{count:,} photos and video shots"


def number(value: float) -> str:
    """As in "1,200" and "0.4"."""
    return f"{value:,.0f}" if value >= 10 else f"{round(value, 1):g}"


def size(size_bytes: float) -> str:
    """As in "820 kB" and "1.5 GB"."""
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size_bytes >= scale:
            return f"{size_bytes / scale:,.{1 if size_bytes < 10 * scale else 0}f} {unit}"
    return f"{size_bytes:.0f} B"


def duration(seconds: float) -> str:
    """As in "4.2 s", "3:05" and "1:20:00"."""
    if seconds < 60:
        return f"{seconds:.{1 if seconds < 10 else 0}f} s"
    return str(timedelta(seconds=round(seconds))).removeprefix("0:").removeprefix("0")


def day(time: datetime) -> str:
    """As in "3 Mar 2026"."""
    return f"{time.day} {time:%b %Y}"


def moment(time: datetime) -> str:
    """As in "Tue 3 Mar 2026, 09:14". Midnight to the second stands for a date without a time."""
    return f"{time:%a} {day(time)}" + (f", {time:%H:%M}" if time.hour or time.minute or time.second else "")


def position(lat: float, lon: float) -> str:
    """To about a metre, and as `--at` takes it."""
    return f"{lat:.5f},{lon:.5f}"
