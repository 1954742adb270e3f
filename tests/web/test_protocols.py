"""What the server keeps for a socket's client."""

import asyncio
from unittest.mock import Mock

import uvicorn
from starlette.applications import Starlette
from uvicorn.server import ServerState
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from app.web import protocols
from app.web.protocols import BoundedWebSocket


async def test_no_pongs_pile_up_for_a_client_that_does_not_read():
    protocol = BoundedWebSocket(uvicorn.Config(Starlette(), log_config=None), ServerState(), {})
    protocol.conn = ServerProtocol(state=State.OPEN)
    protocol.transport = Mock(is_closing=lambda: False)

    protocol.pause_writing()
    protocol.data_received(Frame(Opcode.PING, b"unread").serialize(mask=True))
    protocol.resume_writing()
    protocol.data_received(Frame(Opcode.PING, b"read").serialize(mask=True))

    protocol.transport.write.assert_called_once_with(
        Frame(Opcode.PONG, b"read").serialize(mask=False)
    )


async def test_a_slow_client_is_cut_off_only_once_it_takes_nothing(monkeypatch):
    monkeypatch.setattr(protocols, "STALL_SECONDS", 0)
    protocol = BoundedWebSocket(uvicorn.Config(Starlette(), log_config=None), ServerState(), {})
    # A check that finds progress reads the size again, for the next one.
    sizes, aborted = iter([300, 200, 200, 100, 100, 100]), asyncio.Event()
    protocol.transport = Mock(get_write_buffer_size=lambda: next(sizes), abort=aborted.set)

    protocol.pause_writing()

    await asyncio.wait_for(aborted.wait(), 10)
    assert list(sizes) == []
