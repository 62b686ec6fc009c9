"""Child processes, for faults that would harm the one that runs the tests."""

import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and resource limits")


def context():
    """Children are forked from one server that has done the imports, so each starts at once."""
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload(["pytest", "h5netcdf", "h5py", "pyarrow.csv", "scipy.io", "xarray"])
    return forks


def in_child(function, *arguments):
    with ProcessPoolExecutor(1, context()) as pool:
        return pool.submit(function, *arguments).result()


def cap(seconds, more_memory):
    """Kill this process after so much processor time, and deny it more than so many further bytes."""
    import resource

    import psutil
    import pyarrow

    # Arrow's first allocation reserves a gigabyte of addresses, which is not memory in use.
    pyarrow.allocate_buffer(1)
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + more_memory,) * 2)


def become_an_ordinary_user():
    """Permissions do not bind the administrator."""
    if os.geteuid() == 0:
        os.setuid(65534)
