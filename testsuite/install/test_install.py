"""make install and make uninstall."""
import re

from installed import InstallCase, files_under, needs


class Install(InstallCase):
    def test_staged_install_works_and_uninstall_leaves_nothing(self):
        stage = self.top / "a stage é"
        self.make("install", f"DESTDIR={stage}", "PREFIX=/opt/x")
        self.check_staged(stage, "/opt/x")
        self.make("uninstall", f"DESTDIR={stage}", "PREFIX=/opt/x")
        self.assertEqual(files_under(stage), [])

    def test_without_a_link_the_printed_flag_works(self):
        said = self.make("install", f"PREFIX={self.top}/prefix", "GCC_PLUGIN_DIR=")
        self.assertIn("no link", said)
        self.call(*said.splitlines()[-1].split(), "-c", "kernel.c")

    def test_uninstall_keeps_what_is_not_its_own(self):
        stage = self.top / "stage"
        self.make("install", f"DESTDIR={stage}")
        other = stage / "usr/local/lib/loopopt/another-gcc/loopopt.so"
        other.parent.mkdir()
        other.touch()
        link = stage / self.plugin_dir.lstrip("/") / "loopopt.so"
        link.unlink()
        link.symlink_to(other)
        self.make("uninstall", f"DESTDIR={stage}")
        self.assertEqual(list(stage.glob("usr/local/lib/loopopt/*/*")), [other])
        self.assertTrue(link.exists() and (stage / "usr/local/bin/loopopt-report").exists())

    @needs("groff")
    def test_manual_pages_are_clean_and_name_every_option_of_the_viewer(self):
        self.make("install", f"PREFIX={self.top}", "GCC_PLUGIN_DIR=")
        pages = [self.top / "share/man" / name
                 for name in ("man1/loopopt-report.1", "man7/loopopt.7")]
        self.assertEqual(self.call("groff", "-man", "-ww", "-z", *pages), "")
        usage = self.call(self.top / "bin/loopopt-report", "--help")
        documented = re.findall(r"--[a-z-]+", pages[0].read_text().replace("\\-", "-"))
        self.assertEqual(set(re.findall(r"--[a-z-]+", usage)), {"--help", *documented})
