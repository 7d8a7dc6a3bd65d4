import os
import shutil
import ssl
import subprocess

import pytest

from beanchain.errors import Problem
from beanchain.models import client
from beanchain.models.endpoint import Endpoint

GOOD = {"choices": [{"message": {"content": "{}"}}]}


@pytest.fixture(autouse=True)
def no_proxies_or_certificates(monkeypatch):
    for name in list(os.environ):
        if name.upper().endswith("_PROXY") or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)


@pytest.fixture
def certificate(server, tmp_path):
    """Puts the server behind TLS, with a certificate that nobody knows."""
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    public, key = tmp_path / "company.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=company".split()
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", public]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(public, key)
    plain = server.listening.finish_request

    def finish_request(connection, address):
        with context.wrap_socket(connection, server_side=True) as secured:
            plain(secured, address)

    server.listening.finish_request = finish_request
    server.url = server.url.replace("http:", "https:")
    return public


def test_an_unknown_certificate_is_refused_with_the_way_out(server, certificate):
    with pytest.raises(Problem, match="SSL_CERT_FILE"):
        server.will(GOOD).ask()
    assert server.requests == []


def test_a_certificate_can_be_named(server, certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert server.will(GOOD).ask().text == "{}"


def test_the_system_s_certificates_count(server, certificate, monkeypatch):
    system = ssl.create_default_context(cafile=certificate)  # stands in for the system's store
    monkeypatch.setattr(client.truststore, "SSLContext", lambda protocol: system)
    assert server.will(GOOD).ask().text == "{}"


def test_a_socks_proxy_is_used(server, monkeypatch):
    plain, greetings = server.listening.finish_request, []

    def finish_request(connection, address):
        """The server is its own proxy: it grants the tunnel, and answers what comes through."""
        greetings.append(connection.recv(3))
        connection.sendall(b"\x05\x00")
        connection.recv(10)
        connection.sendall(b"\x05\x00\x00\x01\x7f\x00\x00\x01\x00\x00")
        plain(connection, address)

    server.listening.finish_request = finish_request
    monkeypatch.setattr(Endpoint, "is_local", False)
    monkeypatch.setenv("ALL_PROXY", server.url.replace("http:", "socks5:"))
    assert server.will(GOOD).ask(model_seconds=10).text == "{}"
    assert greetings == [b"\x05\x01\x00"]
