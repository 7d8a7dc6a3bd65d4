import json
import os
import sys
from contextlib import contextmanager
from functools import partial

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters


class Assistant:
    """The official client, talking to a real `beanchain mcp` over pipes."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def start(self, tool, **arguments):
        return self.portal.start_task_soon(partial(self.client.call_tool, tool, arguments))

    def call(self, tool, **arguments):
        result = self.start(tool, **arguments).result(timeout=60)
        document = result.structured_content
        assert json.loads(result.content[0].text) == document
        assert result.is_error == (document.get("status") == "failed")
        return document

    def rows(self, tool, **arguments):
        document = self.call(tool, **arguments)
        assert document["status"] == "answered", document["reason"]
        return document["answer"]["rows"]


@pytest.fixture(scope="session")
def connect():
    @contextmanager
    def connected(*arguments, mode="auto", **variables):
        command = ["-m", "beanchain", "mcp", *map(str, arguments), "--today", "2025-11-14"]
        environment = {**os.environ, **variables}
        server = StdioServerParameters(command=sys.executable, args=command, env=environment)
        with (
            start_blocking_portal() as portal,
            portal.wrap_async_context_manager(Client(server, mode=mode)) as client,
        ):
            yield Assistant(portal, client)

    return connected


@pytest.fixture(scope="module")
def assistant(connect, fixtures):
    with connect(fixtures / "household/main.beancount") as connected:
        yield connected
