"""What can be checked of docker/ without a Docker engine."""

import json
import os
import subprocess
from functools import partial
from pathlib import Path

from citance.resources import conda
from citance.resources.downloads import Download

DOCKER = Path(__file__).parents[2] / "docker"
COMPOSE = Download("docker-compose", "Docker Compose", (partial(conda.install, "docker-compose"),))
SECRETS = dict.fromkeys(
    ("ELASTIC_PASSWORD", "KIBANA_PASSWORD", "CITANCE_PASSWORD", "CITANCE_TOKEN"), "a" * 24
)


def config(variables):
    program = next(
        path for path in COMPOSE.folder().rglob("docker-compose") if path.is_file() and not path.is_symlink()
    )
    command = [
        program,
        "--file",
        DOCKER / "compose.yaml",
        "--env-file",
        DOCKER / "env.example",
        "config",
        "--format",
        "json",
    ]
    return subprocess.run(command, env={"PATH": os.defpath} | variables, capture_output=True, text=True)


def test_the_compose_file_is_valid_and_stays_on_loopback():
    services = json.loads(config(SECRETS).stdout)["services"]
    for name in ("elasticsearch", "kibana", "citance"):
        assert [port["host_ip"] for port in services[name]["ports"]] == ["127.0.0.1"]
        assert services[name]["healthcheck"]["test"]
        assert "volume" in {volume["type"] for volume in services[name]["volumes"]}
    assert services["elasticsearch"]["environment"]["xpack.security.enabled"] == "true"


def test_it_has_no_default_password():
    for name in SECRETS:
        assert name in config(SECRETS | {name: ""}).stderr
