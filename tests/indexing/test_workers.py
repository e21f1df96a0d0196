import signal
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from hereabouts.core.errors import HereaboutsError
from hereabouts.indexing.workers import Failure, Workers
from tests.indexing.faults import Job, act, count
from tests.indexing.scenes import start_script

ROOT = str(Path(__file__).parents[2])


def test_every_job_gets_its_answer_whatever_the_others_do(tmp_path):
    plain = [f"job {number}" for number in range(40)]
    jobs = [Job(name) for name in (*plain[:20], "crash", "hang", "raise", "drive", *plain[20:])]
    with closing(Workers(patience_s=3)) as workers:
        answered = list(workers.run(act, [Job("crash once", tmp_path / "crashed"), *jobs], ahead=4))
    results = {job.name: result for job, result in answered}
    assert len(answered) == len(results) == 45
    assert all(results[name] == name.upper() for name in (*plain, "crash once"))
    assert "crashed" in results["crash"].reason
    assert "within 3 seconds" in results["hang"].reason
    assert results["raise"] == Failure("it cannot be read (ZeroDivisionError: odd)", lasting=True)
    assert results["drive"] == Failure("it cannot be read (Input/output error)", lasting=False)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_time_spent_suspended_is_not_held_against_a_file(tmp_path):
    body = """
        from pathlib import Path
        from hereabouts.indexing.workers import Workers
        from tests.indexing.faults import Job, act
        print(*(result for _, result in Workers(4).run(act, [Job("wait", Path(sys.argv[2]))], ahead=1)))
    """
    marker = tmp_path / "waiting"
    with start_script(tmp_path, body, tmp_path / "library", marker, PYTHONPATH=ROOT) as parent:
        assert comes_true(marker.exists)
        parent.send_signal(signal.SIGSTOP)
        time.sleep(4.5)
        parent.send_signal(signal.SIGCONT)
        time.sleep(0.3)
        marker.unlink()
        assert parent.communicate(timeout=60)[0] == "WAIT\n"


def test_files_are_not_blamed_when_workers_cannot_start(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import os; os._exit(3)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with closing(Workers()) as workers, pytest.raises(HereaboutsError, match="could not be started"):
        list(workers.run(act, [Job("a")], ahead=1))


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(("how", "patience_s"), [("hang", 300), ("hang in C", 2)])
def test_a_busy_worker_ends_when_its_parent_is_killed(tmp_path, how, patience_s):
    body = f"""
        from pathlib import Path
        from hereabouts.indexing.workers import Workers
        from tests.indexing.faults import Job, act
        list(Workers({patience_s}).run(act, [Job({how!r}, Path(sys.argv[2]))], ahead=1))
    """
    marker = tmp_path / "pid"
    with start_script(tmp_path, body, tmp_path / "library", marker, PYTHONPATH=ROOT) as parent:
        assert comes_true(lambda: marker.exists() and marker.read_text())
        assert is_running(marker.read_text())
        parent.kill()
    assert comes_true(lambda: not is_running(marker.read_text()))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def comes_true(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def test_a_job_that_keeps_yielding_has_not_hung(tmp_path):
    jobs = [Job(name, tmp_path / name) for name in ("slow", "hang")]
    with closing(Workers(patience_s=1.5)) as workers:
        results = list(workers.stream(count, jobs))
    slow, hung = ([result for each, result in results if each == job] for job in jobs)
    assert (slow, hung[0], "did not finish" in hung[1].reason) == (list(range(20)), 0, True)


def test_a_streaming_job_waits_for_its_reader(tmp_path):
    with closing(Workers()) as workers:
        results = workers.stream(count, [Job("large", tmp_path / "reached")])
        next(results)
        time.sleep(0.5)
        assert int((tmp_path / "reached").read_text()) < 10
        assert len(list(results)) == 19
