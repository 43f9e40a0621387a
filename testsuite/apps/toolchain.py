"""The compilers, the plugin, and what the manual promises under a set of flags."""

import hashlib
import os
import shlex
from pathlib import Path

from .commands import AppsError, run


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


class Toolchain:
    def __init__(self, cc: str, cxx: str, fc: str) -> None:
        self.cc, self.cxx, self.fc = shlex.split(cc), shlex.split(cxx), shlex.split(fc)
        self.version = run([*self.cc, "--version"]).splitlines()[0]
        # The macros tell one machine's -march=native from another's.
        self.identity = digest(cc, cxx, fc, self.version, sorted(self._macros(["-march=native"])))

    def _macros(self, flags: list[str]) -> set[str]:
        printed = run([*self.cc, *flags, "-dM", "-E", "-xc", os.devnull])
        return {line.split()[1] for line in printed.splitlines() if line.startswith("#define")}

    def compiler(self, source: Path) -> list[str]:
        if source.suffix == ".c":
            return self.cc
        return self.cxx if source.suffix in (".cc", ".cpp") else self.fc

    def promises_same_bits(self, flags: list[str]) -> bool:
        """Not where GCC may reassociate, or has fused multiply-adds and may contract."""
        macros = self._macros(flags)
        contraction = [flag for flag in flags if flag.startswith("-ffp-contract=")]
        fuses = "__FP_FAST_FMA" in macros and contraction[-1:] != ["-ffp-contract=off"]
        return not fuses and not macros & {"__FAST_MATH__", "__ASSOCIATIVE_MATH__"}

    def loading(self, plugin: Path, arguments: list[str], build: Path) -> list[str]:
        """The flags that load a copy of the plugin. The copy is named after its contents, so the
        flags identify it, and the original may be rebuilt during a run."""
        if not plugin.is_file():
            raise AppsError(f"{plugin} is missing: 'make' builds it")
        contents = plugin.read_bytes()
        copy = build / "plugins" / hashlib.sha256(contents).hexdigest()[:12] / "loopopt.so"
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.with_suffix(".new").write_bytes(contents)
            copy.with_suffix(".new").rename(copy)
        flags = [f"-fplugin={copy}", *(f"-fplugin-arg-loopopt-{word}" for word in arguments)]
        run([*self.cc, *flags, "-O2", "-S", "-xc", "-o", "-", os.devnull])
        return flags
