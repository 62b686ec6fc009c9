"""On real worker processes. Jobs are local functions, since the workers cannot import this file."""

import os
import socket
import sys
import threading
import time
from functools import partial

import distributed
import numpy as np
import psutil
import pytest

import tcgui
from tcgui import InputError, Settings
from tcgui.cli import main
from tcgui.completion.fitting.jobs import running_all
from tcgui.data.planted import PlantedSpec, plant
from tcgui.engine.problem import Problem
from tcgui.progress import CancelledError, Progress, cancellable, finish
from tcgui.workflow.cluster import Cluster
from tcgui.workflow.pipeline import completing_on


def loopback_cluster(workers):
    return distributed.LocalCluster(
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address=None,
        # Even with no dashboard there is a health page, on a fixed port unless told otherwise.
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        processes=True,
        n_workers=workers,
        threads_per_worker=1,
        silence_logs="CRITICAL",
    )


@pytest.fixture(scope="module")
def local():
    with loopback_cluster(2) as started:
        yield started


@pytest.fixture
def cluster(local):
    with Cluster(local.scheduler_address, timeout=60) as connected:
        yield connected


@pytest.fixture
def silent_address():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        yield f"tcp://127.0.0.1:{silent.getsockname()[1]}"


def eventually(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("It never happened.")


def data_tasks(local):
    return {key for key in list(local.scheduler.tasks) if key.startswith("data-")}


def waiting_job(folder, name, data=None):
    """It notes its process in a file, waits for the file `go`, and notes its end."""

    def job(data):
        (folder / f"{name}.{os.getpid()}.started").touch()
        try:
            while not (folder / "go").exists():
                time.sleep(0.01)
                yield Progress("Waiting")
        finally:
            (folder / f"{name}.ended").touch()
        return name, None if data is None else float(data.sum())

    return partial(job, data)


def test_the_cluster_listens_on_loopback_alone(local):
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [each for process in processes for each in process.net_connections() if each.status == "LISTEN"]
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


@pytest.mark.parametrize("settings", [Settings(), Settings(rank=2, starts=4, nonnegative=True)])
def test_the_result_is_that_of_a_local_run(local, sales, settings):
    seen = []
    remote = finish(completing_on(local.scheduler_address, sales, settings), seen.append)
    here = tcgui.complete(sales, settings=settings)
    for name in ("values", "lower", "upper", "status"):
        np.testing.assert_array_equal(getattr(remote, name), getattr(here, name))
    assert any(progress.message.endswith(" done") for progress in seen)


def test_the_command_line_takes_a_scheduler(local, sales, tmp_path):
    np.save(tmp_path / "in.npy", sales.to_array())
    before = local.scheduler.n_tasks
    words = ["complete", tmp_path / "in.npy", "-o", tmp_path / "out.npy", "--rank", 2, "-q"]
    assert main([*map(str, words), "--scheduler", local.scheduler_address]) == 0
    assert local.scheduler.n_tasks > before
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), tcgui.complete(sales.to_array(), 2).values)


def test_data_are_sent_once_and_forgotten_with_their_owner(local, cluster, monkeypatch):
    observations = plant(PlantedSpec(shape=(40, 40, 40))).observations
    problem = Problem(observations.indices, observations.values, observations.shape)
    sent, send = [], cluster._client._send_to_scheduler

    def counting(message):
        if message["op"] == "update-graph":
            sent.append(sum(memoryview(frame).nbytes for frame in message["expr_ser"].frames))
        send(message)

    def job(nested, number):
        yield Progress("Adding")
        return nested["problem"].values.sum() + len(nested["observations"]) + number

    monkeypatch.setattr(cluster._client, "_send_to_scheduler", counting)
    for _ in range(2):
        jobs = [partial(job, {"problem": problem, "observations": observations}, n) for n in range(4)]
        assert finish(running_all(jobs, cluster)) == finish(running_all(jobs, None))
    size = observations.indices.nbytes + observations.values.nbytes
    assert size < sum(sent) < 1.2 * size
    assert data_tasks(local)
    del jobs, problem, observations
    eventually(lambda: not data_tasks(local))


def test_an_array_that_has_changed_is_sent_again(cluster):
    array = np.zeros(100_000)
    assert cluster.submit(np.sum, array).result() == 0
    array += 1
    assert cluster.submit(np.sum, array).result() == 100_000


def test_jobs_run_side_by_side_and_cancel_stops_them(cluster, tmp_path):
    token, data = threading.Event(), np.ones(100_000)

    def cancel_once_both_work(_):
        if len(list(tmp_path.glob("*.started"))) == 2:
            token.set()

    with cancellable(token), pytest.raises(CancelledError):
        finish(running_all([waiting_job(tmp_path, n, data) for n in "ab"], cluster), cancel_once_both_work)
    eventually(lambda: len(list(tmp_path.glob("*.ended"))) == 2)
    assert cluster.submit(abs, -1).result() == 1


def test_a_jobs_own_error_comes_back_as_it_is(cluster):
    with pytest.raises(InputError, match="rank must be"):
        cluster.submit(Settings, rank=0).result()


def test_a_killed_worker_is_survived_though_it_held_the_data(cluster, tmp_path):
    def kill_the_worker(_):
        for started in [] if (tmp_path / "go").exists() else list(tmp_path.glob("*.started")):
            worker = psutil.Process(int(started.suffixes[0][1:]))
            assert worker in psutil.Process().children(recursive=True)
            worker.kill()
            (tmp_path / "go").touch()

    jobs = [waiting_job(tmp_path, "a", np.ones(100_000))]
    assert finish(running_all(jobs, cluster), kill_the_worker) == [("a", 100_000)]
    assert len(list(tmp_path.glob("*.started"))) == 2


def test_workers_with_another_version_are_refused(local, monkeypatch):
    here = os.getpid()
    monkeypatch.setattr(
        "tcgui.workflow.cluster.connecting.version", lambda _: "1" if os.getpid() == here else "2"
    )
    with pytest.raises(InputError, match="workers need tcgui 1 installed"):
        Cluster(local.scheduler_address)


def test_a_scheduler_that_goes_away_is_named_and_nothing_else_is_logged(tmp_path, caplog):
    with loopback_cluster(1) as doomed, Cluster(doomed.scheduler_address, timeout=60) as cluster:
        # With no worker left, the job is still waiting when the scheduler goes.
        doomed.scale(0)
        eventually(lambda: not doomed.scheduler.workers)
        task = running_all([waiting_job(tmp_path, "a")], cluster)
        next(task), next(task)
        doomed.close()
        with pytest.raises(InputError, match=r"scheduler at tcp://127\.0\.0\.1:\d+ was lost"):
            finish(task)
        with pytest.raises(InputError, match="was lost"):
            cluster.submit(abs, -1)
    assert not [record for record in caplog.records if record.exc_info]


def test_a_scheduler_without_workers_is_named():
    with loopback_cluster(0) as empty, pytest.raises(InputError, match="has no workers"):
        Cluster(empty.scheduler_address, timeout=2)


def test_a_scheduler_that_does_not_answer_is_named(silent_address):
    with pytest.raises(InputError, match=f"No Dask scheduler answered at {silent_address} within 0.3 s"):
        Cluster(silent_address, timeout=0.3)


def test_connecting_can_be_cancelled(silent_address):
    token = threading.Event()
    token.set()
    with cancellable(token), pytest.raises(CancelledError):
        Cluster(silent_address, timeout=3600)


@pytest.mark.parametrize("address", ["", "no port", "tcp://", "8786"])
def test_a_malformed_address_is_refused_before_any_connection(address, monkeypatch):
    monkeypatch.setattr(
        "tcgui.workflow.cluster.connecting._answers", lambda *_: pytest.fail("It tried to connect.")
    )
    with pytest.raises(InputError, match="address is like"):
        Cluster(address)


def test_without_dask_the_extra_is_named(sales, silent_address, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "tcgui.workflow.cluster")
    monkeypatch.delitem(sys.modules, "tcgui.workflow.cluster.connecting")
    with pytest.raises(InputError, match=r"tcgui\[cluster\]"):
        finish(completing_on(silent_address, sales, Settings()))
