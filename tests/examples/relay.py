"""A network between a client and the server that can be made to fail."""

import asyncio
from contextlib import asynccontextmanager, suppress


class Relay:
    def __init__(self, server_port):
        self.server_port, self.url = server_port, None
        self.is_up, self.turned_away = True, asyncio.Event()
        self._marker, self._withheld, self._writers = None, None, set()

    def cut(self):
        """Drops every connection, and new ones until `mend`."""
        self.is_up = False
        self.turned_away.clear()
        for writer in self._writers:
            writer.transport.abort()

    def mend(self):
        self.is_up = True

    def withhold_answer_to(self, marker):
        """The server gets the next request that has these bytes. The event is set as it answers."""
        self._marker, self._withheld = marker, asyncio.Event()
        return self._withheld

    async def serve(self, from_client, to_client):
        if not self.is_up:
            to_client.transport.abort()
            self.turned_away.set()
            return
        self._writers.add(to_client)
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.server_port)
        withheld = None

        def pass_request(chunk):
            nonlocal withheld
            if self._marker and self._marker in chunk:
                self._marker, withheld = None, self._withheld
            to_server.write(chunk)

        def pass_answer(chunk):
            if withheld:
                withheld.set()
            else:
                to_client.write(chunk)

        async def pump(reader, pass_on, writer):
            with suppress(ConnectionError):
                while chunk := await reader.read(65536):
                    pass_on(chunk)
            writer.close()

        await asyncio.gather(
            pump(from_client, pass_request, to_server), pump(from_server, pass_answer, to_client)
        )


@asynccontextmanager
async def relay_to(server_port):
    relay = Relay(server_port)
    async with await asyncio.start_server(relay.serve, "127.0.0.1", 0) as listener:
        relay.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        yield relay
        relay.cut()
