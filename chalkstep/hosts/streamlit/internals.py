"""All that Chalkstep's Python relies on in Streamlit beyond its public API.

internals.js and internals.css do the same job in the browser. Each entry says why no supported
route will do, and names the test that fails if Streamlit changes. Tests that are named without a
file are in tests/browser/test_streamlit_internals.py.
"""

import gc
import socket
from contextlib import suppress
from importlib import metadata

# Streamlit's dialog about a lost connection would cover the stage and take the keys, although the
# player goes on working. This script turns it off, if it runs before Streamlit's own. The switch is
# meant for hosting platforms: it has no option in config.toml, and it is not documented.
# Test: test_a_lost_connection_opens_no_dialog_and_the_page_catches_up
BLOCK_ERROR_DIALOGS = """
window.__streamlit = Object.assign({}, window.__streamlit);
__streamlit.HOST_CONFIG = Object.assign({ blockErrorDialogs: true }, __streamlit.HOST_CONFIG);
"""


def send_without_delay() -> None:
    """Sets TCP_NODELAY on the server's socket, from which each connection inherits it.

    Without it, a reply's body waits 40 ms for its headers to be acknowledged. asyncio would set
    the option itself, but Streamlit creates the socket without naming TCP as its protocol. Neither
    Streamlit nor ASGI gives an app the socket, so it is found among Python's objects.

    Test: test_a_reply_is_not_held_back, in tests/browser/test_hosting.py
    """
    for one in gc.get_objects():
        if type(one) is socket.socket:
            with suppress(OSError):
                one.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def text_font() -> bytes:
    """Returns the font of Streamlit's text, from among the files of its package.

    The static site uses it so that text fits exactly as it does in the app. Streamlit has no API
    for its fonts, and a copy of our own could come to differ from the app's.

    Test: test_the_site_is_given_the_font_that_the_app_uses
    """
    files = metadata.files("streamlit") or ()
    return next(one for one in files if one.name.startswith("SourceSansVF-Upright")).read_binary()
