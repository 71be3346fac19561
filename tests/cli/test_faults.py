"""Whole processes that are interrupted, starved or run side by side leave no traceback and no half-written file."""

import gc
import io
import json
import os
import resource
import runpy
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

import jazzhmm
from jazzhmm.jit import FEW_CHORDS, announcing, compiled

COMMAND = [sys.executable, "-m", "jazzhmm"]
TUNE = json.dumps({"chords": [{"symbol": symbol} for symbol in ["Cmaj7", "A7", "Dm7", "G7"] * 8]}) + "\n"
LONG = "Cmaj7 A7 Dm7 G7 " * (FEW_CHORDS // 4 + 1)  # long enough to be compiled


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    jazzhmm.analyse("C")  # fills numba's cache
    Path("out.jsonl").write_text("old")
    Path("many.jsonl").write_text(TUNE * 100)


def start(*arguments, limits=(), closed=(), hang_up=signal.SIG_DFL, stdout=subprocess.PIPE, **environment):
    def restrict():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a test run in the background ignores it
        signal.signal(signal.SIGHUP, hang_up)
        for stream in closed:
            os.close(stream)
        for name, most in limits:
            resource.setrlimit(name, (most, most))

    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"} | environment
    return subprocess.Popen(
        [*COMMAND, *arguments], stdout=stdout, stderr=subprocess.PIPE, env=environment, preexec_fn=restrict,
        start_new_session=True, text=True,
    )  # fmt: skip


def finish(process):
    output, errors = process.communicate(timeout=120)
    assert "Traceback" not in errors
    assert not list(Path().glob(".jazzhmm-*"))
    return process.returncode, output, errors


def wait_for_writing(process):
    while process.poll() is None and not any(path.stat().st_size for path in Path().glob(".jazzhmm-*")):
        time.sleep(0.01)


@pytest.mark.sample
@pytest.mark.parametrize(
    ("sent", "jobs"),
    [("INT", "1"), ("INT", "2"), ("TERM", "2"), ("HUP", "2"), ("TERM HUP", "1")],
)
def test_an_interrupt_keeps_the_old_file_and_leaves_no_worker(sent, jobs):
    process = start("analyse", *["many.jsonl"] * 500, "--output", "out.jsonl", "--jobs", jobs)
    wait_for_writing(process)
    for name in sent.split():
        (os.kill if name == "TERM" else os.killpg)(process.pid, signal.Signals[f"SIG{name}"])
    status, _, errors = finish(process)
    assert (status, errors.split()[-1], Path("out.jsonl").read_text()) == (1, "Aborted!", "old")
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


@pytest.mark.slow
def test_a_job_under_nohup_outlives_a_hang_up():
    process = start("analyse", *["many.jsonl"] * 5, "-o", "out.jsonl", "--jobs", "2", hang_up=signal.SIG_IGN)
    wait_for_writing(process)
    os.killpg(process.pid, signal.SIGHUP)
    assert (finish(process)[0], Path("out.jsonl").read_text().count("\n")) == (0, 500)


@pytest.mark.slow
def test_workers_end_when_their_parent_is_killed():
    process = start("analyse", *["many.jsonl"] * 500, "--output", "out.jsonl", "--jobs", "3")
    wait_for_writing(process)
    process.kill()
    try:
        process.communicate(timeout=20)  # its pipes stay open while any worker lives
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        raise
    assert (process.returncode, Path("out.jsonl").read_text()) == (-signal.SIGKILL, "old")


@pytest.mark.sample
@pytest.mark.parametrize(
    ("closed", "command", "status", "message"),
    [
        ([0], "analyse", 2, "standard input: cannot read it"),
        ([1], "analyse --chords C", 2, "standard output: cannot write it"),
        ([1], "grammar show", 2, "standard output: cannot write it"),
        ([1], "--help", 2, "Bad file descriptor"),
        ([2], "analyse --chords C --chords Xq", 1, ""),
        ([0, 1, 2], "analyse many.jsonl --jobs 2 -o out.jsonl", 0, ""),
    ],
)
def test_a_closed_stream_is_an_error_only_if_it_is_needed(closed, command, status, message):
    found, _, errors = finish(start(*command.split(), closed=closed))
    assert (found, message in errors) == (status, True)


def test_work_goes_on_when_no_one_reads_the_messages():
    process = start("analyse", "--chords", "Xq", "--chords", "C", "-o", "out.jsonl")
    process.stderr.close()
    assert (process.wait(60), json.loads(Path("out.jsonl").read_text())["key_name"]) == (1, "C major")
    process.stdout.close()


@pytest.mark.sample
@pytest.mark.parametrize("jobs", "12")
def test_a_closed_pipe_is_silent(jobs):
    process = start("analyse", *["many.jsonl"] * 50, "--format", "jsonl", "--jobs", jobs)
    assert json.loads(process.stdout.readline())["source"] == "parser"
    process.stdout.close()
    assert (process.wait(60), process.stderr.read()) == (1, "")
    process.stderr.close()


def test_a_full_disk_keeps_the_old_file():
    status, _, errors = finish(
        start("analyse", "many.jsonl", "-o", "out.jsonl", limits=[(resource.RLIMIT_FSIZE, 50_000)])
    )
    assert (status, Path("out.jsonl").read_text()) == (2, "old")
    assert "out.jsonl: cannot write it" in errors


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_standard_output():
    with open("/dev/full", "w") as full:
        status, _, errors = finish(start("analyse", "--chords", "C", stdout=full))
    assert (status, errors) == (2, "jazzhmm: standard output: cannot write it: No space left on device\n")


@pytest.mark.slow
def test_compiling_is_announced_and_survives_a_cache_that_takes_nothing(tmp_path):
    process = start("analyse", "--chords", LONG, limits=[(resource.RLIMIT_FSIZE, 100)], NUMBA_CACHE_DIR=str(tmp_path))
    status, output, errors = finish(process)
    assert (status, errors.count("compiling the parser")) == (0, 1)
    assert "V7/II" in output


DAMAGE = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: data[:200] + bytes(500) + data[700:],
}


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_rebuilt_once(ending, damage, tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    Path("loops.py").write_text("def double(x): return 2 * x")

    def compilations():
        found = []
        with announcing(lambda: found.append(1)):
            assert compiled(runpy.run_path(str(tmp_path / "loops.py"), run_name="__main__")["double"])(2) == 4
        return len(found)

    assert [compilations(), compilations()] == [1, 0]
    (file,) = tmp_path.rglob(f"*.{ending}")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [compilations(), compilations()] == [1, 0]


def test_a_loop_runs_with_nowhere_to_cache_it():
    namespace = {}
    exec("def double(x): return 2 * x", namespace)  # with no source file, numba finds no place for a cache
    assert compiled(namespace["double"])(2) == 4


def test_an_interrupt_in_a_compiled_loop_stays_an_interrupt():
    chart, old = jazzhmm.analyse(LONG).chart, signal.signal(signal.SIGALRM, signal.default_int_handler)

    def interrupted_after(seconds):
        signal.setitimer(signal.ITIMER_REAL, seconds)
        for _ in range(1000):
            jazzhmm.analyse(chart)

    gc.disable()  # a collector's callback would swallow the interrupt
    try:
        for step in range(1, 200):
            with pytest.raises(KeyboardInterrupt):
                interrupted_after(step * 1e-5)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, old)
        gc.enable()


@pytest.mark.slow
def test_two_runs_at_once_leave_one_whole_file():
    processes = [start("analyse", *["many.jsonl"] * copies, "-o", "out.jsonl") for copies in (2, 3)]
    assert [process.wait(60) for process in processes] == [0, 0] == [finish(process)[0] for process in processes]
    assert len([json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]) in (200, 300)


def zipped(size):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("score.xml", b" " * size)
    return data.getvalue()


ENTITIES = '<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><score-partwise>&b;</score-partwise>'
TOO_MUCH = {
    "size.txt": (lambda: b"C " * 25_000_001, "limit of 50 MB"),
    "unzipped.mxl": (lambda: zipped(50_000_001), "50 MB"),
    "chords.txt": (lambda: b"C7 " * 20_001, "limit of 20,000 chords"),
    "repeats.txt": (lambda: b"|: C |: F |: D7 | G7 :| x99\n| F :| x99\n| C :| x99", "limit of 20,000 chords"),
    "nested.json": (lambda: b'{"chords": ' + b"[" * 1_000_000, "nested too deeply"),
    "objects.json": (lambda: b"[" + b"{}," * 16_000_000 + b"{}]", "limit of 2,000,000 objects and lists"),
    "lists.json": (lambda: b'{"chords": [' + b"[]," * 16_000_000 + b"[]]}", "limit of 2,000,000 objects and lists"),
    "values.json": (lambda: b'{"chords": [' + b"0.5," * 12_000_000 + b"0]}", "limit of 5,000,000 values"),
    "nested.xml": (lambda: b"<score-partwise>" + b"<a>" * 1_000_000, "nested 100 deep"),
    "entities.xml": (ENTITIES.encode, "entities"),
    "nested.ccg": (
        lambda: b'class a = maj entry A on a "" I:T / I:T : \\x. ' + b"now(" * 9000 + b"x" + b")" * 9000,
        "limit of 40",
    ),
}


@pytest.mark.sample
@pytest.mark.parametrize("name", TOO_MUCH)
def test_each_limit_refuses_in_little_memory(name):
    content, message = TOO_MUCH[name]
    Path(name).write_bytes(content())
    arguments = ["--chords", "C", "--grammar", name] if name.endswith(".ccg") else [name]
    status, output, errors = finish(start("analyse", *arguments, limits=[(resource.RLIMIT_AS, 600_000_000)]))
    assert (status, output) == (2, "")
    assert message in errors


@pytest.mark.slow
def test_many_readings_of_a_long_tune_are_refused_in_little_memory():
    Path("long.txt").write_text("Cmaj7 | A7 | Dm7 | G7 |\n" * 5000)
    status, output, errors = finish(
        start("analyse", "long.txt", "--top", "100", limits=[(resource.RLIMIT_AS, 600_000_000)])
    )
    assert (status, output, "ask for the top 5 at most" in errors) == (2, "", True)


def test_a_few_chords_load_no_compiler_and_no_torch():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "analyse", "--chords", "Dm7 G7 | C"],
        capture_output=True,
        text=True,
    )
    assert "IIm7" in done.stdout
    assert not {line.split("|")[-1].strip() for line in done.stderr.splitlines()} & {"numba", "torch", "scipy"}
