"""`make check-install`: the tarball, the Debian package and a clone, each built afresh."""
import unittest
from pathlib import Path

from installed import ROOT, InstallCase, files_under


class Distribution(InstallCase):
    def install_from(self, source: Path) -> None:
        stage = self.top / "stage"
        self.call("make", "install", f"DESTDIR={stage}", cwd=source)
        self.check_staged(stage, "/usr/local")
        self.call("make", "uninstall", f"DESTDIR={stage}", cwd=source)
        self.assertEqual(files_under(stage), [])

    def test_tarball(self) -> None:
        self.make("dist", f"DIST_DIR={self.top}")
        tarball, = self.top.glob("loopopt-*.tar.gz")
        self.call("tar", "-xf", tarball, cwd=self.top)
        self.install_from(self.top / tarball.name.removesuffix(".tar.gz"))

    def test_clone(self) -> None:
        self.call("git", "clone", ROOT.as_uri(), self.top / "clone")
        self.install_from(self.top / "clone")

    def test_package(self) -> None:
        self.make("deb", f"DIST_DIR={self.top}")
        package, = self.top.glob("loopopt_*.deb")
        self.assertRegex(self.call("dpkg-deb", "-f", package, "Depends"), r"^gcc-\S+ \(= \S+\)")
        self.call("apt-get", "--simulate", "install", package)
        stage = self.top / "stage"
        (stage / "var/lib/dpkg").mkdir(parents=True)
        # The empty root has none of the dependencies; apt has just found them on the machine.
        dpkg = ("dpkg", f"--root={stage}", "--log=/dev/null", "--force-not-root,depends,bad-path")
        self.call(*dpkg, "--install", package)
        self.check_staged(stage, "/usr")
        self.call(*dpkg, "--purge", "loopopt")
        self.assertFalse((stage / "usr").exists())


if __name__ == "__main__":
    unittest.main(verbosity=2)
