"""The addresses by which people reach this server. Nothing is contacted to find them."""

import os
import socket
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st

EVERY_ADDRESS = (None, "", "0.0.0.0", "::")
THIS_COMPUTER = ("localhost", "127.0.0.1", "::1", "0.0.0.0")
PROXY_HEADERS = {"forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip"}
# The names of Ethernet and Wi-Fi adapters start so. Those of tunnels and virtual bridges do not.
REAL_INTERFACES = ("en", "eth", "wl")


def url_of(hostname: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    port, base = st.get_option("server.port"), st.get_option("server.baseUrlPath").strip("/")
    return f"{scheme}://{f'[{hostname}]' if ':' in hostname else hostname}:{port}/{base}"


def own_hostname() -> str:
    """Returns the name by which a browser on this computer reaches the server."""
    address = st.get_option("server.address")
    return "localhost" if address in EVERY_ADDRESS else str(address)


def room_hostname() -> str:
    """Returns the name by which other computers reach the server, or "" if none is known."""
    if st.get_option("server.address") not in EVERY_ADDRESS:
        return ""
    if (given := st.get_option("browser.serverAddress")) not in THIS_COMPUTER:
        return str(given)
    if _is_in_container():
        return ""
    return next((one for one in own_addresses() if not one.startswith(("127.", "169.254."))), "")


def hostname_to_share(headers: Mapping[str, str], peer: str | None) -> str:
    """Returns the hostname for Share's links, or "" to keep the one in the visitor's address bar.

    Only a visitor on the server's own computer needs another name. Anyone else already has an
    address that works, and must not be given a private one from behind a proxy.
    """
    named = {name.lower(): value for name, value in headers.items()}
    origin = urlsplit(named.get("origin", ""))
    is_direct = (
        origin.hostname in THIS_COMPUTER
        and (origin.port or (443 if origin.scheme == "https" else 80))
        == st.get_option("server.port")
        and (peer is None or peer.removeprefix("::ffff:") in THIS_COMPUTER)
        and PROXY_HEADERS.isdisjoint(named)
    )
    return room_hostname() if is_direct else ""


def _is_in_container() -> bool:
    marks = (Path("/.dockerenv"), Path("/run/.containerenv"))
    return any(mark.exists() for mark in marks) or "KUBERNETES_SERVICE_HOST" in os.environ


def own_addresses() -> Iterator[str]:
    if sys.platform == "win32":
        # Windows answers for its own name from its list of adapters.
        with suppress(OSError):
            yield from socket.gethostbyname_ex(socket.gethostname())[2]
        return
    from fcntl import ioctl

    get_address = 0x8915 if sys.platform == "linux" else 0xC0206921  # SIOCGIFADDR
    with socket.socket(type=socket.SOCK_DGRAM) as handle:
        for name in sorted(name for _, name in socket.if_nameindex()):
            if name.startswith(REAL_INTERFACES):
                with suppress(OSError):
                    answer = ioctl(handle, get_address, name.encode().ljust(40, b"\0"))
                    yield socket.inet_ntoa(answer[20:24])
