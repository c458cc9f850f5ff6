"""Running the app."""

import logging
import socket
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import uvicorn

from citance.core.errors import UsageError
from citance.web.app import create_app
from citance.web.guard import is_loopback

logger = logging.getLogger(__name__)

_SHORTEST_TOKEN = 12


def serve(
    location: str, host: str, port: int, token: str, hosts: Sequence[str], uploads: Path | None
) -> None:
    if (token or hosts or not is_loopback(host)) and not (len(token) >= _SHORTEST_TOKEN and token.isascii()):
        raise UsageError(
            f"Serving beyond this machine needs a token. Set CITANCE_TOKEN to at least {_SHORTEST_TOKEN} letters "
            "and digits, as from `openssl rand -hex 24`."
        )
    app = create_app(location, token, [host, *hosts, *([socket.gethostname()] if token else [])], uploads)
    if app.state.shelf.library_if_any() is None:
        logger.info("There is no library there yet. The first paper that you add creates it.")
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise UsageError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Give another --port or --host."
        ) from None
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        shown = f"[{host}]" if ":" in host else host
        logger.info("Citance is at http://%s:%d/ until you press Ctrl-C.", shown, listener.getsockname()[1])
        config = uvicorn.Config(
            app, log_level="error", access_log=False, server_header=False, timeout_graceful_shutdown=2
        )
        with suppress(KeyboardInterrupt):  # which is how it is meant to end
            uvicorn.Server(config).run([listener])
