"""What the server keeps for a socket's client."""

from unittest.mock import Mock

import uvicorn
from starlette.applications import Starlette
from uvicorn.server import ServerState
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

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
