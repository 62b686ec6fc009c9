"""What only a process of its own can show: imports, the terminal, signals and pipes."""

import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.processes import linux_only

TCGUI = (sys.executable, "-m", "tcgui")


def imported_by(line):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    words = [sys.executable, "-X", "importtime", "-m", "tcgui", *line.split()]
    ended = subprocess.run(words, env=environment, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr[-2000:]
    return {row.rpartition("|")[2].strip().partition(".")[0] for row in ended.stderr.splitlines()}


@pytest.mark.parametrize(
    ("line", "needed", "unneeded"),
    [
        ("--version", set(), {"numba", "pandas", "scipy", "h5py"}),
        ("inspect in.npy", {"numpy"}, {"numba", "pandas", "matplotlib", "h5py"}),
        ("complete in.npy --rank 1 -o out.npy", {"numba"}, {"pandas", "matplotlib", "distributed"}),
        ("complete in.npy --rank 1 --report r.html", {"matplotlib"}, {"distributed"}),
    ],
)
def test_commands_need_no_display_and_load_only_what_they_use(array, line, needed, unneeded):
    modules = imported_by(line)
    assert needed <= modules
    assert not modules & {"PySide6", "pyqtgraph", "xarray", *unneeded}


@linux_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_terminal_shows_a_bar_and_an_interrupt_leaves_no_file(array, number):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    endless = "complete in.npy -o out.h5 --rank 6 --ridge 0 --tolerance 0 --starts 1000 --max-sweeps 1000000"
    with subprocess.Popen([*TCGUI, *endless.split()], stdout=subprocess.DEVNULL, stderr=theirs) as child:
        try:
            shown = b""
            while b"Fitting" not in shown and child.poll() is None:
                shown += os.read(ours, 4096) if select.select([ours], [], [], 0.1)[0] else b""
            child.send_signal(number)
            assert child.wait(60) == 130
        finally:
            child.kill()
    assert b"% |" in shown
    assert b"tcgui: Interrupted." in os.read(ours, 1 << 16)
    assert [path.name for path in Path().iterdir()] == ["in.npy"]
    os.close(ours), os.close(theirs)


@linux_only
def test_a_closed_pipe_does_not_stop_a_completion(array):
    line = "complete in.npy --rank 1 -o out.npy"
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([*TCGUI, *line.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (0, b"")
    assert Path("out.npy").exists()


@linux_only
def test_a_full_standard_output_gets_one_line(array):
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run([*TCGUI, "inspect", "in.npy"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 2
    assert ended.stderr == "tcgui: Cannot write to standard output: No space left on device.\n"
