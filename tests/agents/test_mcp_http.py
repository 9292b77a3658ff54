"""Streamable HTTP, on a server that each test starts on a free loopback port."""

import json
import os
import socket
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager

import httpx2
from mcp.client.streamable_http import streamable_http_client
from mcp_client import VERSIONS, connected

ROLL = {"name": "roll", "arguments": {"expression": "1d6"}}


@contextmanager
def listening(campaign, **env):
    command = [sys.executable, "-m", "rollfor", "mcp", "--http", "--port", "0", "--json"]
    with subprocess.Popen(command, cwd=campaign.root, stdout=subprocess.PIPE, env=os.environ | env) as server:
        try:
            announced = json.loads(server.stdout.readline())
            yield announced["url"], announced["token"]
        finally:
            server.terminate()


@asynccontextmanager
async def transport(url, token):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False) as http,
        streamable_http_client(url, http_client=http) as streams,
    ):
        yield streams


def test_both_protocol_versions_with_a_chosen_token(keep):
    with listening(keep, ROLLFOR_MCP_TOKEN="sixteen-or-more-letters") as (url, _):
        for number, version in enumerate(VERSIONS, 1):
            with connected(transport(url, "sixteen-or-more-letters"), version) as gm:
                assert gm.call("check", who="Kael", what="stealth")["id"] == number
                assert "Kael" in gm.read("rollfor://party")


def test_a_request_needs_the_token_and_a_loopback_host_and_origin(keep):
    with listening(keep) as (url, token), httpx2.Client(trust_env=False, timeout=30) as http:
        assert url.startswith("http://127.0.0.1:") and len(token) >= 32

        def status(**headers):
            request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": ROLL}
            headers["Accept"] = "application/json, text/event-stream"
            return http.post(url, json=request, headers=headers).status_code

        right = f"Bearer {token}"
        assert status() == http.get(url).status_code == 401
        for wrong in ("Bearer", right[:-1], right + "x", token, "Bearer é".encode()):
            assert status(Authorization=wrong) == 401
        assert status(Authorization=right, Host="other.example") == 421
        for origin in ("http://other.example", "http://localhost.example:80", "null"):
            assert status(Authorization=right, Origin=origin) == 403
        assert keep.table.log().entries == []
        assert status(Authorization=right) == 200 and len(keep.table.log().entries) == 1


def test_a_server_that_cannot_start_says_why(keep, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = keep.run("mcp", "--http", "--port", str(taken.getsockname()[1]))
    failures = {
        "Pick one with --port": busy,
        "at least 16": keep.run("mcp", "--http", "--port", "0", env={"ROLLFOR_MCP_TOKEN": "short"}),
        "goes with --http": keep.run("mcp", "--port", "0"),
        "not a campaign folder": keep.run("mcp", cwd=tmp_path),
    }
    for mend, done in failures.items():
        assert (done.returncode, done.stdout) == (2, "") and mend in done.stderr
