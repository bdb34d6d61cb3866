"""Which address the Streamlit host gives out."""

import socket
import sys

import pytest

from chalkstep.hosts.streamlit import network

LOCAL = {"Origin": "http://localhost:8501"}


@pytest.fixture
def options(monkeypatch):
    options = {
        "server.address": "0.0.0.0",
        "server.port": 8501,
        "server.baseUrlPath": "",
        "server.sslCertFile": None,
        "browser.serverAddress": "localhost",
    }
    monkeypatch.setattr(network.st, "get_option", options.__getitem__)
    monkeypatch.setattr(network, "_is_in_container", lambda: False)
    monkeypatch.setattr(network, "own_addresses", lambda: ["127.0.1.1", "169.254.0.9", "192.0.2.7"])
    return options


@pytest.mark.parametrize(
    ("headers", "peer", "hostname"),
    [
        (LOCAL, None, "192.0.2.7"),
        (LOCAL, "::ffff:127.0.0.1", "192.0.2.7"),
        (LOCAL, "172.17.0.1", ""),
        (LOCAL | {"X-Forwarded-For": "127.0.0.1"}, None, ""),
        ({"Origin": "http://localhost"}, None, ""),
        ({"Origin": "https://ml.example:8501", "Host": "127.0.0.1:8501"}, None, ""),
        ({}, None, ""),
    ],
)
def test_only_the_servers_own_browser_is_given_another_name(options, headers, peer, hostname):
    assert network.hostname_to_share(headers, peer) == hostname


def test_no_address_is_given_that_the_room_could_not_open(options, monkeypatch):
    monkeypatch.setattr(network, "_is_in_container", lambda: True)
    assert network.room_hostname() == ""
    options["browser.serverAddress"] = "lectern.example"
    assert network.room_hostname() == "lectern.example"
    options["server.address"] = "localhost"
    assert network.room_hostname() == ""


@pytest.mark.parametrize(
    ("given", "url"),
    [
        ({}, "http://localhost:8501/"),
        ({"server.address": "192.0.2.7", "server.port": 8502}, "http://192.0.2.7:8502/"),
        ({"server.address": "::1", "server.baseUrlPath": "/a/b/"}, "http://[::1]:8501/a/b"),
        ({"server.sslCertFile": "site.pem"}, "https://localhost:8501/"),
    ],
)
def test_the_address_that_is_opened(options, given, url):
    options.update(given)
    assert network.url_of(network.own_hostname()) == url


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_an_interface_gives_its_address_without_a_connection(monkeypatch):
    monkeypatch.setattr(network, "REAL_INTERFACES", ("lo",))
    monkeypatch.setattr(socket.socket, "connect", None)
    assert list(network.own_addresses()) == ["127.0.0.1"]
