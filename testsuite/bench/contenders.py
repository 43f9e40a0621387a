"""The compilers that are compared."""

import hashlib
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .cases import BenchError

BASE, PLUGIN = "gcc", "loopopt"
PEERS = ("clang", "polly", "graphite")


@dataclass(frozen=True)
class Contender:
    name: str
    command: tuple[str, ...]
    version: str
    target: str
    identity: str = ""  # changes when the same command and version would give other code
    json_option: str = ""  # followed by a path, has the plugin write its report there

    @property
    def remarks(self) -> str:
        """The option that reports vectorized loops."""
        return "-Rpass=loop-vectorize" if "clang" in self.version else "-fopt-info-vec-optimized"


def run(command: list[str], source: str = "") -> str:
    """Returns what the command printed."""
    try:
        done = subprocess.run(command, input=source, text=True, errors="replace",
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    except OSError as error:
        raise BenchError(f"{command[0]}: {error.strerror}") from error
    if done.returncode:
        raise BenchError(f"{shlex.join(command)} failed:\n{done.stdout.rstrip()}")
    return done.stdout


def _probe(name: str, command: list[str], identity: str = "", json_option: str = "") -> Contender:
    run([*command, "-O2", "-S", "-xc", "-o", "-", "-"],
        "void f(int *a, int n) { while (n--) a[n] = n; }")
    version = run([command[0], "--version"]).splitlines()[0]
    target = run([*command, "-dumpmachine"]).strip()
    return Contender(name, tuple(command), version, target, identity, json_option)


def _beside(gcc: Contender, other: Contender) -> Contender:
    """Returns the other, if its objects can be linked with GCC's."""
    if other.target.partition("-")[0] != gcc.target.partition("-")[0]:
        raise BenchError(f"{other.command[0]} compiles for {other.target}, not {gcc.target}")
    return other


def _extra(text: str) -> Contender:
    """NAME=COMMAND, or a command, which is then named after its family and major version."""
    named = re.fullmatch(r"([\w.+-]+)=(.+)", text)
    command = shlex.split(named[2] if named else text)
    if named:
        return _probe(named[1], command)
    family = "clang" if "clang" in run([command[0], "--version"]) else "gcc"
    return _probe(family + run([command[0], "-dumpversion"]).strip().split(".")[0], command)


def find(cc: str, plugin: Path, plugin_arguments: list[str], clang: str, peers: list[str],
         extras: list[str]) -> list[Contender]:
    """GCC first, then GCC with the plugin, then those of the peers that are installed."""
    if not plugin.is_file():
        raise BenchError(f"{plugin} is missing: 'make' builds it")
    gcc = shlex.split(cc)
    loading = [f"-fplugin={plugin.resolve()}",
               *(f"-fplugin-arg-{plugin.stem}-{argument}" for argument in plugin_arguments)]
    found = [_probe(BASE, gcc),
             _probe(PLUGIN, gcc + loading, hashlib.sha256(plugin.read_bytes()).hexdigest(),
                    f"-fplugin-arg-{plugin.stem}-json=")]
    commands = {"clang": [clang], "polly": [clang, "-mllvm", "-polly"],
                "graphite": [*gcc, "-floop-nest-optimize"]}
    for peer in dict.fromkeys(peers):
        try:
            found.append(_beside(found[0], _probe(peer, commands[peer])))
        except BenchError as error:
            print(f"Leaving out {peer}: {error}", file=sys.stderr)
    for extra in map(_extra, extras):
        if any(extra.name == other.name for other in found):
            raise BenchError(f"two contenders are called {extra.name}: name one with NAME=COMMAND")
        found.append(_beside(found[0], extra))
    return found
