"""A cluster library's URL, and the credentials that go with it."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from citance.core.errors import FileError, UsageError

_HOST = r"(?:[\w.-]+|\[[0-9a-fA-F:]+\])(?::\d{1,5})?"
_URL = re.compile(rf"(?i:(https?))://(?:(.*)@)?({_HOST}(?:,{_HOST})*)((?:/[\w.~%+-]+)*)/?", re.ASCII)
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,99}")


@dataclass(frozen=True, slots=True)
class Server:
    """One or more nodes, perhaps behind a proxy's path. What is printed of it has no secret."""

    scheme: str
    hosts: tuple[str, ...]
    path: str
    authorization: str = field(default="", repr=False)
    ca_file: str | None = None

    def __str__(self) -> str:
        return f"{self.scheme}://{','.join(self.hosts)}{self.path}"

    @property
    def urls(self) -> list[str]:
        """With ports, since the clients' defaults differ from each other and from a browser's."""
        port = 443 if self.scheme == "https" else 80
        hosts = (host if re.search(r":\d+$", host) else f"{host}:{port}" for host in self.hosts)
        return [f"{self.scheme}://{host}{self.path}" for host in hosts]

    @property
    def headers(self) -> dict[str, str]:
        return {"authorization": self.authorization} if self.authorization else {}

    def scrubbed(self, text: str) -> str:
        """What a server or a client said, on one line, and without the credentials if it repeats them."""
        for secret in filter(
            None, (self.authorization.partition(" ")[2], os.environ.get("CITANCE_PASSWORD"))
        ):
            text = text.replace(secret, "***")
        return " ".join(text.split())[:300].rstrip(".")


def parse_server(url: str, example: str) -> Server:
    found = _URL.fullmatch(url.strip())
    if not found or any(int(port) > 65535 for port in re.findall(r":(\d+)(?:,|$)", found[3])):
        # The URL is not repeated, as it may hold a password.
        raise UsageError(f"That is not a URL that Citance can use. Write it like {example}.")
    scheme, login, hosts, path = found.groups()
    ca_file = os.environ.get("CITANCE_CA_FILE") or None
    if ca_file and not Path(ca_file).is_file():
        raise FileError(
            ca_file, "CITANCE_CA_FILE names no file", "Name the cluster's CA certificate, in PEM form"
        )
    return Server(scheme.lower(), tuple(hosts.lower().split(",")), path, _authorization(login), ca_file)


def parse_library(url: str) -> tuple[Server, str]:
    """The path's last part is the library's name."""
    server = parse_server(url, "https://host:9200/NAME, as a string")
    prefix, _, name = server.path.rpartition("/")
    if not _NAME.fullmatch(name):
        raise UsageError(
            f"{server} does not end in a library's name. Use lower-case letters, digits, - and _, "
            f"as in {server.scheme}://{server.hosts[0]}/review."
        )
    return Server(server.scheme, server.hosts, prefix, server.authorization, server.ca_file), name


def _authorization(login: str | None) -> str:
    key, user = (os.environ.get(name, "").strip() for name in ("CITANCE_API_KEY", "CITANCE_USERNAME"))
    password = os.environ.get("CITANCE_PASSWORD", "")
    if login:
        user, _, given = map(unquote, login.partition(":"))
        password = given or password
    elif key:
        if not re.fullmatch(r"[!-~]+", key):
            raise UsageError(
                "CITANCE_API_KEY has a character that no key has. Set it to the encoded key alone."
            )
        return f"ApiKey {_encoded(key) if ':' in key else key}"
    if password and not user:
        raise UsageError("CITANCE_PASSWORD is set without CITANCE_USERNAME. Set both.")
    return f"Basic {_encoded(f'{user}:{password}')}" if user else ""


def _encoded(text: str) -> str:
    return b64encode(os.fsencode(text)).decode()
