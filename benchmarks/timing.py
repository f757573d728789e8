"""Wall and processor time, for benchmarks that start other processes."""

import subprocess
import sys
import time
from contextlib import suppress
from functools import partial

import psutil


def cpu_s():
    """With the server's, where there is one."""
    total_s = time.process_time() + sum(psutil.Process().cpu_times()[2:4])
    for each in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total_s += sum(each.cpu_times()[:4])
    return total_s


def timed(title, work):
    began, began_cpu_s = time.perf_counter(), cpu_s()
    work()
    wall_s, used_s = time.perf_counter() - began, cpu_s() - began_cpu_s
    print(f"{title}: {wall_s:.2f} s ({used_s:.2f} s of CPU)", flush=True)


def command(*arguments):
    program = [sys.executable, "-m", "roadsight", *arguments]
    return partial(
        subprocess.run,
        program,
        check=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
