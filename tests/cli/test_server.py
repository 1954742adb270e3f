import os
import signal
import socket

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from app.cli.listener import listen
from app.cli.server import MAX_MESSAGE_BYTES
from app.errors import OperatorError
from tests.cli.commands import eventually, python, running

PROBE = ("-m", "tests.cli.probe")


def open_socket(url):
    return connect(url.replace("http", "ws"), proxy=None, open_timeout=60)


def press_ctrl_c(process):
    os.killpg(process.pid, signal.SIGINT)


def terminate(process):
    process.terminate()


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("stop", [press_ctrl_c, terminate])
def test_a_tuned_server_stops_cleanly_with_a_socket_open(workers, stop):
    with running(*PROBE, workers) as server:
        url = server.stdout.readline().strip()
        reports = {}

        def every_worker_answered():
            report = httpx.get(url, trust_env=False, timeout=60).json()
            reports[report["pid"]] = report
            return len(reports) == workers

        assert eventually(every_worker_answered)
        assert all(report["no_delay"] and report["frozen"] for report in reports.values())

        with open_socket(url) as websocket:
            stop(server)
            with pytest.raises(ConnectionClosed) as closed:
                websocket.recv(timeout=60)

        assert closed.value.rcvd.code == 1012
        assert server.communicate(timeout=60) == ("", "")
        assert server.returncode == 0


def test_socket_messages_are_limited_and_not_compressed():
    with running(*PROBE, 1) as server, open_socket(server.stdout.readline().strip()) as websocket:
        assert websocket.protocol.extensions == []
        websocket.send("x" * MAX_MESSAGE_BYTES)
        assert websocket.recv(timeout=60) == str(MAX_MESSAGE_BYTES)
        with pytest.raises(ConnectionClosed):
            websocket.send("x" * (MAX_MESSAGE_BYTES + 1))
            websocket.recv(timeout=60)


def test_workers_free_the_port_when_their_supervisor_is_killed():
    with running(*PROBE, 2) as server:
        url = httpx.URL(server.stdout.readline().strip())
        httpx.get(url, trust_env=False, timeout=60).raise_for_status()
        server.kill()
        server.communicate(timeout=60)  # ends when every worker has closed its output
    with listen(url.host, url.port) as listener:
        assert listener.getsockname() == (url.host, url.port)


def test_work_alongside_can_call_the_server_and_its_failure_stops_it():
    result = python(*PROBE, 1, "alongside")
    assert result.returncode == 1
    assert result.stderr.endswith("RuntimeError: the server answered 200\n")


def test_a_port_is_held_from_the_moment_it_is_taken():
    with listen("127.0.0.1", 0) as first, pytest.raises(OperatorError, match="already in use"):
        listen(*first.getsockname())


def test_an_unknown_host_is_named(monkeypatch):
    def resolve_nothing(*arguments):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", resolve_nothing)
    with pytest.raises(OperatorError, match="on nowhere: there is no such host"):
        listen("nowhere", 0)
