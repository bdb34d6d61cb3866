"""A user without a browser: speaks Streamlit's websocket protocol to a server on loopback."""

import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin, Subprotocol

from .harness import Server


class Client:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.player = self.fragment = self.page_hash = ""
        self.envelope: dict[str, Any] = {}
        self.payload = 0
        self.errors = 0

    async def open(self, page: str, query: str) -> None:
        message = BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = page, query
        await self._rerun(message)

    async def ask(self, **request: Any) -> None:
        """Sends one of the player's requests, and waits for its answer."""
        request = {"id": time.time_ns() // 1000, "step": "end", "modes": [], "patch": {}} | request
        message = BackMsg()
        message.rerun_script.page_script_hash = self.page_hash
        message.rerun_script.fragment_id = self.fragment
        message.rerun_script.widget_states.widgets.add(
            id=self.player, json_value=json.dumps({"request": request})
        )
        await self._rerun(message)
        self.errors += self.envelope.get("ack") != request["id"]

    async def _rerun(self, message: BackMsg) -> None:
        await self.socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv(decode=False))
            element = reply.delta.new_element
            self.errors += element.HasField("exception")
            if reply.HasField("navigation"):
                self.page_hash = reply.navigation.page_script_hash
            if element.bidi_component.component_name == "chalkstep":
                data = element.bidi_component.bytes
                self.player, self.fragment = element.bidi_component.id, reply.delta.fragment_id
                self.envelope, self.payload = json.loads(data.partition(b"\n")[0]), len(data)
            if (
                reply.HasField("script_finished")
                and reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return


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
        yield Client(socket)
