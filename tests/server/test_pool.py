import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

# Sixteen million searches, each through a thousand characters.
EXPENSIVE = "count(having(buoy(all), contains(log_1(buoy(all)), label(it))))"
CHEAP = "count(buoy(all))"


@pytest.fixture(scope="module")
def buoys(tmp_path_factory):
    path = tmp_path_factory.mktemp("buoys") / "buoys.csv"
    path.write_text("name,log\n" + "".join(f"b{n}x,{'bx' * 600}{n}\n" for n in range(4000)))
    return path


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def start_expensive(threads, client, worker):
    before = worker.cpu_times().user
    reply = threads.submit(client.post, "/query", json={"funql": EXPENSIVE})
    wait_until(lambda: worker.cpu_times().user > before + 0.1)
    return reply


def test_an_expensive_query_is_stopped_and_its_worker_replaced(serve, connect, buoys):
    with serve("--kb", buoys, "--workers", 1, "--time-limit", 1) as server, connect(server) as client:
        (worker,) = server.process.children()
        reply = client.post("/query", json={"funql": EXPENSIVE})
        assert (reply.status_code, reply.json()["message"]) == (422, "stopped at the time limit of 1 s")
        assert has_ended(worker)
        assert client.post("/query", json={"funql": CHEAP}).json()["answer"] == [4000]
        workers = server.process.children()
    assert all(map(has_ended, workers))


def test_others_go_on_while_every_worker_is_held_and_no_work_outlives_the_server(serve, connect, buoys):
    with (
        serve("--kb", buoys, "--workers", 1, "--time-limit", 100, TMPDIR=str(buoys.parent)) as server,
        connect(server) as client,
        ThreadPoolExecutor() as threads,
    ):
        expensive = start_expensive(threads, client, *server.process.children())
        assert client.post("/query", json={"funql": CHEAP}).json()["answer"] == [4000]
        assert not expensive.done()
        workers = server.process.children()
        server.process.kill()
        wait_until(lambda: all(map(has_ended, workers)))
