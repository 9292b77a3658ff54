"""One chat completion, whose reply must fit a Struct, within one deadline."""

import re
import threading
from concurrent.futures import Future
from typing import Any

import httpx2
import msgspec

from rollfor.referee.llm import ModelFailed
from rollfor.referee.llm.prompts import one_line
from rollfor.referee.llm.settings import Settings

LARGEST_REPLY = 1_000_000
_ROUTE = "/chat/completions"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# Local servers take any key, and people give them a word such as "none", which a reply may well contain.
_SHORTEST_SECRET = 8
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


class _Message(msgspec.Struct):
    content: str


class _Choice(msgspec.Struct):
    message: _Message


class _Completion(msgspec.Struct):
    choices: list[_Choice]


def ask[Reply: msgspec.Struct](
    settings: Settings, instructions: str, facts: dict[str, Any], shape: type[Reply]
) -> Reply:
    """Users' text travels only in `facts`, as JSON, and never in the instructions."""
    schema = msgspec.json.schema(shape)["$defs"][shape.__name__]
    request = {
        **({"model": settings.model} if settings.model else {}),
        "messages": [
            {"role": "system", "content": instructions},
            {"role": "user", "content": msgspec.json.encode(facts).decode()},
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": shape.__name__, "strict": True, "schema": schema},
        },
    }
    status, body = _post_in_time(settings, request)
    if len(settings.key) >= _SHORTEST_SECRET and settings.key.encode() in body:
        body = body.replace(settings.key.encode(), b"[key]")
    if status != 200:
        raise failure(settings, _refusal(status, body))
    try:
        content = msgspec.json.decode(body, type=_Completion).choices[0].message.content.strip()
    except ValueError, IndexError, RecursionError:
        raise failure(settings, "sent no chat completion") from None
    fenced = _FENCED.fullmatch(content)
    try:
        return msgspec.json.decode(fenced[1] if fenced else content, type=shape)
    except ValueError as error:
        raise failure(settings, f"gave an unusable reply ({one_line(str(error))[:120]})") from None


def failure(settings: Settings, what: str) -> ModelFailed:
    return ModelFailed(f"The language model at {settings.host} {what}.")


def _post_in_time(settings: Settings, request: dict[str, Any]) -> tuple[int, bytes]:
    """An HTTP time-out counts each wait apart, so a server that trickles could outlast it. A thread can't."""
    answer: Future[tuple[int, bytes]] = Future()

    def work(client: httpx2.Client) -> None:
        try:
            answer.set_result(_post(client, settings, request))
        except Exception as error:
            answer.set_exception(error)

    try:
        # A redirect could take the key elsewhere, and so could a proxy when the model is on this machine.
        proxied = httpx2.URL(settings.url).host not in _LOOPBACK
        with httpx2.Client(timeout=settings.timeout, follow_redirects=False, trust_env=proxied) as client:
            threading.Thread(target=work, args=[client], daemon=True).start()
            return answer.result(settings.timeout)
    except TimeoutError, httpx2.TimeoutException:
        raise failure(settings, f"gave no answer in {settings.timeout:g} s") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError, ImportError) as error:
        raise failure(settings, f"could not be reached ({type(error).__name__})") from None


def _post(client: httpx2.Client, settings: Settings, request: dict[str, Any]) -> tuple[int, bytes]:
    url = httpx2.URL(settings.url)
    url = url.copy_with(path=(url.path.rstrip("/").removesuffix(_ROUTE) or "/v1") + _ROUTE)
    headers = {"Authorization": f"Bearer {settings.key}"} if settings.key else {}
    body = bytearray()
    with client.stream("POST", url, json=request, headers=headers) as response:
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > LARGEST_REPLY:
                raise failure(settings, "sent a reply of over 1 MB")
        return response.status_code, bytes(body)


def _refusal(status: int, body: bytes) -> str:
    if 300 <= status < 400:
        return f"redirected the request (HTTP {status}), which rollfor doesn't follow: set the final address"
    if status in (401, 403):  # The body is left out: services quote part of the key in it.
        return f"refused the key (HTTP {status}): check ROLLFOR_LLM_KEY, or key in the config file"
    detail = one_line(body[:200].decode(errors="replace"))
    return f"answered HTTP {status}" + (f" ({detail})" if detail else "")
