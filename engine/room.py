"""Whether long work will fit in memory and on the disk, found out before it starts."""

from contextlib import suppress
from pathlib import Path

from firth.engine.errors import InputError

_SURELY_FITS = 200_000_000  # bytes; less is not worth asking about
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def gigabytes(size: float) -> str:
    return f"{size / 1e9:,.1f} GB"


def free_memory() -> int:
    """What this process holds already counts, since the work's estimate includes it."""
    import psutil

    held = psutil.Process().memory_info()
    free = (
        psutil.virtual_memory().available + psutil.swap_memory().free + held.rss - getattr(held, "shared", 0)
    )
    with suppress(OSError, ValueError):
        free = min(free, int(_CONTAINER_LIMIT.read_text()))
    return int(free)


def free_disk(folder: Path) -> int:
    from shutil import disk_usage

    return disk_usage(next(filter(Path.exists, [folder, *folder.parents]))).free


def require_memory(size: float, purpose: str) -> None:
    """`purpose` reads: index these texts."""
    if size > _SURELY_FITS and size > (free := free_memory()):
        raise InputError(
            f"it takes about {gigabytes(size)} of memory to {purpose}, and {gigabytes(free)} is free;"
            " use fewer texts, or a larger machine"
        )


def require_disk(size: float, purpose: str, folder: Path) -> None:
    if size > _SURELY_FITS and size > (free := free_disk(folder)):
        raise InputError(
            f"it takes about {gigabytes(size)} of disk to {purpose}, and {gigabytes(free)} is free there;"
            " make room (`firth cache --clear` may), or set FIRTH_HOME to a folder on another disk"
        )
