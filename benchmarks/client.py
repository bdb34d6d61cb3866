"""A user without a browser: speaks to a server on loopback as the page and the player do."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin, Subprotocol

from .harness import Server


class Client:
    def __init__(self, socket: ClientConnection, port: int) -> None:
        self.socket, self.port = socket, port
        self.folder = ""
        self.shown: dict[str, Any] = {}
        self.table: dict[str, Any] = {}
        self.payload = 0
        self.errors = 0

    async def open(self, page: str, query: str) -> None:
        """Waits for Streamlit's page and then, if that has a player, for its whole film."""
        message = BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = page, query
        await self.socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv(decode=False))
            element = reply.delta.new_element
            self.errors += element.HasField("exception")
            if element.bidi_component.component_name == "chalkstep":
                self.folder = json.loads(element.bidi_component.json)["folder"]
            if reply.HasField("script_finished"):
                break
        if self.folder:
            await self._show(scene=None, commands=[{"kind": "Open", "link": f"{page}?{query}"}])
            if facts := self.shown["table"]:
                self.table = {
                    "kind": "Table",
                    "source": facts["source"],
                    "choices": facts["choices"],
                }

    async def refit(self, stroke: dict[str, Any], detail: str) -> None:
        table = self.table | {"changes": [stroke]}
        await self._show(scene={"setup": self.shown["setup"], "table": table}, detail=detail)

    async def _show(self, **request: Any) -> None:
        body = json.dumps({"kind": "Show", **request}).encode()
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        head = f"POST /{self.folder}engine HTTP/1.0\r\nContent-Type: application/json\r\n"
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        with closing(writer):
            line = (await reader.read()).splitlines()[-1]
        self.shown, self.payload = json.loads(line), len(line)
        self.errors += self.shown["kind"] != "Shown"


@asynccontextmanager
async def client_of(server: Server) -> AsyncIterator[Client]:
    async with connect(
        f"ws://127.0.0.1:{server.port}/_stcore/stream",
        origin=Origin(server.url),
        subprotocols=[Subprotocol("streamlit")],
        max_size=None,
        open_timeout=120,
        ping_interval=None,
        proxy=None,
    ) as socket:
        yield Client(socket, server.port)
