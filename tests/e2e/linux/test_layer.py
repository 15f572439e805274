"""The layer that takes a run's writes to its root, and all the writes of a sweep's point."""

import functools
import os
import random
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from scripts.simtools.common import run_tool, simulator
from tests.e2e.common.sim_case import PATIENCE, SimCase, guest

SOURCES = Path(__file__).parent / "layer"
TWO_POINTS = ["--set", "latency.mul=3,4"]

_binaries = tempfile.TemporaryDirectory()

SCRIPTS = {
    "files": "write n 1; cat n; append f 2; cat f; create f 3; write g 4; cat g; truncate f 2; cat f; truncate d/x 6; "
             "cat d/x; write no/n 1; write n2/ 1; write d 1; append link 5; cat f; ls .",
    "removal": "rm f; cat f; ls .; write f 1; cat f; rm d; rmdir d; rmdir g; rm d/x; rm d/e/y; rmdir d/e; rmdir d; "
               "ls .; mkdir d; ls d; cat d/x; rm no",
    "renaming": "mv f n; cat n; cat f; mv n g; cat g; mv d d/e/in; mv g d; mv empty d; mv d empty; ls empty; "
                "cat empty/e/y; ls d; swap g empty; ls g; cat empty; mv no n; ls .",
    "links": "ln f n; stat f; append n 1; cat f; append one 2; cat d/two; stat one; rm one; stat d/two; symlink d s; "
             "cat s/x; rm link; mv s link; ls link; ln d n2",
    "attributes": "chmod f 600; stat f; cat f; date g; stat g; chmod g 640; stat g; date link; stat link; date d; "
                  "chmod d/x 600; stat d; chmod d/e 500; stat d/e; ls d/e; append d/e/y 1; cat d/e/y",
    "open files": "hold f; read; lock; append f 1; read; stat f; lock f; poke f Z; mapped; hold g; fchmod 600; stat g; "
                  "hold d/x; reopen . 2; cat d/x; hold d/e/y; rm d/e/y; fchmod 600; read",
    "permissions": "chmod d 555; rm d/x; cat d/x; write d/n 1; mv d/x n; append d/x 1; cat d/x; append d/e/y 1; ls d; "
                   "chmod f 444; write f 1; cat f; chmod g 0; cat g; rm g; chmod d 0; cat d/x; ls d",
    "current directory": "cd d; write n 1; ls .; cat ../f; mv ../d ../moved; cat x; ls ..; cd ../empty; "
                         "rmdir ../empty; write n 1",
    "other kinds": "mkfifo p; bind s; ls .; install d/tool; run d/tool; mv d/tool f; run f; chmod f 644; run f",
}


@functools.cache
def native():
    run_tool(["gcc", "-O1", SOURCES / "files.c", "-o", Path(_binaries.name) / "files"])
    return Path(_binaries.name) / "files"


def program():
    return guest("arm64", SOURCES / "files.c")


def plant(top):
    (top / "d/e").mkdir(parents=True)
    (top / "empty").mkdir()
    for name in ("f", "g", "one", "d/x", "d/e/y"):
        (top / name).write_text(f"<{name}>")
    (top / "link").symlink_to("f")
    os.link(top / "one", top / "d/two")


def snapshot(top):
    return {path: (path.lstat().st_mode, path.lstat().st_mtime_ns, path.lstat().st_nlink,
                   path.is_file() and path.read_bytes()) for path in (top, *top.rglob("*"))}


def random_script(seed):
    choose = random.Random(seed).choice
    names = ["f", "g", "one", "n", "link", "empty", "empty/n", "d", "d/x", "d/two", "d/e", "d/e/y", "n/x"]
    forms = ["write {} 1", "append {} 2", "rm {}", "rmdir {}", "mkdir {}", "mv {} {}", "mv {} {}", "swap {} {}",
             "ln {} {}", "cat {}", "ls {}", "stat {}", "ls ."]
    return "; ".join(choose(forms).format(choose(names), choose(names)) for _ in range(150))


class LayerCase(SimCase):
    def setUp(self):
        super().setUp()
        self.elsewhere = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.temporary = self.elsewhere / "tmp"
        self.temporary.mkdir()
        self.environment = os.environ | {"TMPDIR": str(self.temporary)}
        self.root = self.directory / "root"
        self.data = self.root / "usr/data"
        plant(self.data)

    def script(self, text):
        (self.directory / "script").write_text(text.replace("; ", "\n") + "\n")
        return self.directory / "script"

    def run_script(self, text, *words, **options):
        return self.sim("run", "-L", self.root, program(), self.script(text), *words, env=self.environment, **options)


class RootTest(LayerCase):
    def assert_as_on_a_real_file_system(self, text):
        real = Path(tempfile.mkdtemp(dir=self.elsewhere))
        plant(real)
        expected = subprocess.run([native(), self.script(f"cd {real}; {text}")], capture_output=True, text=True,
                                  check=True).stdout
        before = snapshot(self.root)
        for printed in (self.run_script(f"cd /usr/data; {text}").stdout,
                        self.run_script(f"cd root/usr/data; {text}", "--isolate", "--output", real / "out").stdout):
            for step, got, wanted in zip(["cd", *text.split("; ")], printed.splitlines(), expected.splitlines(),
                                         strict=True):
                self.assertEqual(got, wanted, step)
        self.assertEqual(snapshot(self.root), before)
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_a_program_sees_a_real_file_system_and_the_root_stays_as_it_was(self):
        for name, text in SCRIPTS.items():
            with self.subTest(name):
                self.assert_as_on_a_real_file_system(text)

    def test_so_it_does_after_random_operations(self):
        for seed in range(int(os.environ.get("LAYER_SEEDS", 10))):
            with self.subTest(seed):
                self.assert_as_on_a_real_file_system(random_script(seed))

    def test_it_says_what_was_dropped(self):
        for words in ([], ["--profile"], ["--quiet"]):
            self.assertRegex(self.run_script("write /usr/data/n 1; rm /usr/data/f; touch /usr/data/g", *words).stderr,
                             r"dropped 2 changes .*: /usr/data/n, /usr/data/f \(removed\); --write-root")
        caches = "mkdir /usr/__pycache__; write /usr/__pycache__/m.pyc 1"
        self.assertIn("Python's caches", self.run_script(caches).stderr)
        self.assertEqual(self.run_script(caches, "--quiet").stderr, "")
        self.assertEqual(self.run_script("create /usr/n 1; rm /usr/n").stderr, "")

    def test_a_second_run_equals_the_first(self):
        for name in ("old", "new"):
            self.run_script("cat /usr/cache; write /usr/cache 1; ls /usr", "--output", self.elsewhere / name)
        self.assertEqual(*((self.elsewhere / name / "sim.profile").read_bytes() for name in ("old", "new")))

    def test_a_file_that_is_only_opened_for_writing_keeps_its_time_of_change(self):
        self.assertEqual(self.run_script("touch /usr/data/f; ctime /usr/data/f").stdout.split(),
                         [str((self.data / "f").stat().st_ctime_ns)])

    def test_write_root_and_exec_write_for_real(self):
        self.assertEqual(self.run_script("write /usr/a 1", "--write-root").stderr, "")
        self.sim("exec", "-L", self.root, program(), self.script("write /usr/b 2"))
        self.assertEqual([(self.root / "usr" / name).read_text() for name in "ab"], ["1", "2"])

    def test_the_users_own_paths_are_written_for_real(self):
        (self.root / "srv-data").mkdir()
        (self.root / "lib").symlink_to("usr/data")
        result = self.run_script(f"write root/usr/a 1; write {self.root}/usr/b 1; write /srv-data/c 1; "
                                 "write /usr/data/d/e/n 1; mkdir /usr/p; mkdir /usr/p/q; write /usr/data/f.gz 1; "
                                 "rm /usr/data/f; write /usr/scratch 1; mv /usr/scratch /usr/data/g",
                                 "--", "/lib/d/", "--out=/usr/p/q", "/usr/data/f", "-o/usr/data/g")
        self.assertEqual(result.stderr, "")
        for name in ("usr/a", "usr/b", "srv-data/c", "usr/data/d/e/n", "usr/data/f.gz", "usr/data/g"):
            self.assertEqual((self.root / name).read_text(), "1")
        self.assertTrue((self.root / "usr/p/q").is_dir())
        self.assertFalse((self.data / "f").exists())

    def test_a_services_state_is_the_roots_though_the_host_has_the_directory_too(self):
        for directory in ("usr/lib", "run", "var/lib/dpkg"):
            (self.root / directory).mkdir(parents=True)
        name = f"run/{self.elsewhere.name}"
        result = self.run_script(f"write /{name} 1; cat /{name}; cat /var/lib/dpkg/status")
        self.assertEqual(result.stdout.split(), ["1", "ENOENT"])
        self.assertIn(f"dropped 1 change to the root's system folders: /{name}", result.stderr)
        self.run_script(f"write /{name} 2", "--write-root")
        self.assertEqual((self.root / name).read_text(), "2")
        self.assertFalse(Path("/", name).exists())

    def test_a_start_directory_in_a_system_folder_is_written_for_real(self):
        script = self.script("write a 1; write /usr/data/b 1; write /usr/c 1")
        subprocess.run([simulator(), "run", "-L", self.root, program(), script], cwd=self.data, capture_output=True)
        self.assertEqual([(self.data / name).exists() for name in ("a", "b", "../c")], [True, True, False])

    def test_files_move_in_and_out_and_none_of_the_users_is_lost(self):
        (self.directory / "mine").write_text("mine")
        with tempfile.TemporaryDirectory(dir="/dev/shm") as other_file_system:
            self.environment["TMPDIR"] = other_file_system
            result = self.run_script("mv mine /usr/a; cat /usr/a; cat mine; write made 1; mv made /usr/b; cat /usr/b; "
                                     "mv /usr/data/f out")
        self.assertEqual(result.stdout.split(), ["mine", "ENOENT", "1"])
        self.assertEqual({path.name: path.read_text() for path in self.directory.glob("[mo]*")},
                         {"mine": "mine", "out": "<f>"})

    def test_nor_is_one_that_travels_in_something_that_the_run_has_made(self):
        for script, kept in (("mkdir pack; mkdir pack/in; mv mine/f pack/in/f; mv pack /usr/pack", "pack/in/f"),
                             ("mkdir d; write d/f 1; rm d/f; rmdir d; mv mine d; mv d/f /usr/f", "d/f"),
                             ("write archive mine; rm mine/f; mv archive /usr/archive", "archive")):
            with self.subTest(script):
                (self.directory / "mine").mkdir(exist_ok=True)
                (self.directory / "mine/f").write_text("mine")
                self.assertEqual(self.run_script(script).stdout.split(), [])
                self.assertEqual((self.directory / kept).read_text(), "mine")

    def test_a_users_link_to_a_file_of_the_roots_is_written_for_real(self):
        os.link(self.data / "f", self.directory / "mine")
        self.run_script("append /usr/data/f 1; write mine 2")
        self.assertEqual((self.directory / "mine").read_text(), "2")

    def test_a_run_that_is_killed_leaves_nothing(self):
        words = [simulator(), "run", "-L", self.root, program(), self.script("mkdir /usr/n; chmod /usr 500; wait")]
        with subprocess.Popen(words, env=self.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              start_new_session=True) as process:
            deadline = time.monotonic() + PATIENCE
            while not list(self.temporary.glob("*/tree")) and time.monotonic() < deadline:
                time.sleep(0.01)
            self.assertTrue(list(self.temporary.iterdir()))
            os.killpg(process.pid, signal.SIGKILL)
        while list(self.temporary.iterdir()) and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_only_a_run_that_writes_there_needs_room(self):
        self.temporary.rmdir()
        self.assertEqual(self.run_script("cat /usr/data/f; write here 1").stderr, "")
        self.assertIn("TMPDIR", self.run_script("write /usr/n 1", status=125).stderr)

    def test_a_program_runs_from_the_layer_even_if_tmpdir_forbids_that(self):
        mounted = ["unshare", "--map-root-user", "--mount", "sh", "-c",
                   'mount -t tmpfs -o noexec none "$TMPDIR" && exec "$@"', "sh"]
        if subprocess.run([*mounted, "true"], env=self.environment, capture_output=True).returncode != 0:
            self.skipTest("this host allows no private mount")
        script = self.script("install /usr/tool; run /usr/tool; chmod /usr/tool 644; run /usr/tool")
        result = subprocess.run([*mounted, simulator(), "run", "-L", self.root, program(), script], text=True,
                                env=self.environment, cwd=self.directory, stdin=subprocess.DEVNULL, capture_output=True)
        self.assertRegex(result.stdout, r"\A\nstatus 42\n\nstatus 13\n")  # EACCES

    def test_an_isolated_run_replaces_no_directory(self):
        (self.directory / "files").mkdir()
        self.assertIn("exists already", self.run_script("write n 1", "--isolate", status=125).stderr)


class SweepTest(LayerCase):
    def sweep(self, *words, **options):
        return self.sim("sweep", "-L", self.root, program(), "script", *TWO_POINTS, *words, **options)

    def of_points(self, name):
        return [path.read_text() for path in sorted(self.directory.glob(f"sim-sweep/*/{name}"))]

    def test_points_see_only_their_own_writes_and_keep_them(self):
        (self.directory / "log").write_text("a")
        self.script(f"append log b; cat log; create /usr/n 1; create {self.elsewhere}/n 2; rm root/usr/data/f; ls .")
        for jobs in ("1", "2"):
            shutil.rmtree(self.directory / "sim-sweep", ignore_errors=True)
            self.assertIn("each point keeps what it wrote", self.sweep("--jobs", jobs).stderr)
            self.assertEqual(self.of_points("stdout"), ["\nab\n\n\n\n.:4 ..:4 log:8 root:4 script:8 \n"] * 2)
            self.assertEqual(self.of_points("files/log"), ["ab", "ab"])
            self.assertEqual(self.of_points(f"other-files{self.elsewhere}/n"), ["2", "2"])
        self.assertEqual((self.directory / "log").read_text(), "a")
        self.assertEqual([path.exists() for path in (self.data / "f", self.elsewhere / "n", self.root / "usr/n")],
                         [True, False, False])
        self.assertEqual(self.of_points(".sim-layer*"), [])

    def test_what_a_point_wrote_is_not_taken_as_the_input_of_the_sweep_that_replaces_it(self):
        self.script("write out 1")
        self.sweep()
        self.assertIn("copy it out", self.sweep("sim-sweep/latency.mul=3/files/out", status=2).stderr)
        self.assertEqual(self.of_points("files/out"), ["1", "1"])

    def test_a_sweep_among_the_users_files_hides_only_its_own(self):
        self.script("ls .")
        self.sweep("--output", ".")
        self.assertEqual([path.read_text() for path in self.directory.glob("*/stdout")],
                         [".:4 ..:4 root:4 script:8 \n"] * 2)

    def test_a_point_is_reused_only_while_all_that_it_read_is_unchanged(self):
        def edit_in_secret(path):
            status = path.stat()
            path.write_text(path.read_text().upper())
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

        def relink(path):
            path.unlink()
            path.symlink_to("one")

        self.script("cat /usr/data/link; cat /usr/missing; ls /usr/data/empty; stat /usr/data/g; "
                    "append /usr/data/d/x 1; write out 1")
        self.sweep()
        for name, change in (("f", edit_in_secret), ("../missing", Path.touch), ("empty/n", Path.touch),
                             ("g", lambda path: os.utime(path, (1, 1))), ("link", relink), ("d/x", edit_in_secret)):
            with self.subTest(name):
                (self.data / "d/e/y").write_text(name)  # It was never read.
                self.assertIn("reused 2 of 2 points", self.sweep().stderr)
                change(self.data / name)
                self.assertRegex(self.sweep().stderr, r"ran 2 of 2 points again, since \S+/root/usr/\S+ has changed")
        self.assertEqual(self.of_points("files/out"), ["1", "1"])

    def test_collecting_refuses_points_whose_files_have_changed(self):
        self.script("cat /usr/data/f; ls .")
        self.sweep()
        (self.directory / "job.log").touch()
        self.sweep("--collect")
        (self.data / "f").write_text("new")
        self.assertIn("data/f has changed", self.sweep("--collect", status=2).stderr)

    def test_it_notices_a_new_environment_and_another_sim(self):
        self.script("getenv N")
        for value in "12":
            self.sweep("--env", "N", env=os.environ | {"N": value})
            self.assertEqual(self.of_points("stdout"), [value + "\n"] * 2)

        other = shutil.copy(simulator(), self.elsewhere / "sim")
        with open(other, "ab") as file:
            file.write(b"\0")
        result = subprocess.run([other, "sweep", "-L", self.root, program(), "script", *TWO_POINTS, "--env", "N"],
                                env=os.environ | {"N": "2"}, cwd=self.directory, stdin=subprocess.DEVNULL,
                                capture_output=True, text=True)
        self.assertIn("ran 2 of 2 points again", result.stderr)

    def test_it_notices_a_new_library(self):
        shutil.copytree("/usr/aarch64-linux-gnu/lib", self.root / "lib",
                        ignore=lambda _, names: [n for n in names if not n.startswith(("ld-", "libc.so."))])
        run_tool(["aarch64-linux-gnu-gcc", SOURCES / "files.c", "-o", self.directory / "dynamic"])
        words = ["sweep", "-L", "root", "./dynamic", *TWO_POINTS]
        self.sim(*words)
        for name in ("libc.so.6", "ld-linux-aarch64.so.1"):
            self.assertIn("reused 2", self.sim(*words).stderr)
            with open(self.root / "lib" / name, "ab") as file:
                file.write(b"\0")
            self.assertIn(f"{name} has changed", self.sim(*words).stderr)

    def test_it_notices_a_debug_file_that_has_appeared(self):
        run_tool(["aarch64-linux-gnu-objcopy", "--only-keep-debug", program(), self.elsewhere / "app.debug"])
        run_tool(["aarch64-linux-gnu-objcopy", "--strip-all", f"--add-gnu-debuglink={self.elsewhere}/app.debug",
                  program(), self.directory / "app"])
        self.sim("sweep", "./app", *TWO_POINTS)
        shutil.copy(self.elsewhere / "app.debug", self.directory)
        self.assertIn("app.debug has changed", self.sim("sweep", "./app", *TWO_POINTS).stderr)

    def test_it_notices_split_dwarf_that_has_gone(self):
        run_tool(["aarch64-linux-gnu-gcc", "-static", "-g", "-gsplit-dwarf", SOURCES / "files.c", "-o", "app"],
                 cwd=self.directory)
        self.sim("sweep", "./app", *TWO_POINTS)
        (self.directory / "app-files.dwo").unlink()
        self.assertIn("app-files.dwo has changed", self.sim("sweep", "./app", *TWO_POINTS).stderr)

    def test_every_point_gets_what_is_piped_in(self):
        self.script("input")
        for text, remark in (("one", "wrote"), ("one", "reused 2"), ("two", "standard input has changed")):
            self.assertIn(remark, self.sweep(stdin=None, input=text).stderr)
            self.assertEqual(self.of_points("stdout"), [text + "\n"] * 2)

    def test_a_pipe_that_no_point_reads_need_not_end(self):
        self.script("cat /usr/data/f")
        idle, writer = os.pipe()
        self.addCleanup(os.close, idle)
        self.addCleanup(os.close, writer)
        self.sweep(stdin=idle)
        self.assertIn("reused 2", self.sweep(stdin=idle).stderr)

    def test_a_point_that_opened_a_named_pipe_is_not_reused(self):
        os.mkfifo(self.directory / "pipe")
        self.addCleanup(os.close, os.open(self.directory / "pipe", os.O_RDWR))
        self.script("hold pipe")
        self.sweep()
        self.assertIn("ran 2 of 2 points again", self.sweep().stderr)

    def test_a_point_at_the_present_date_is_collected_but_not_reused(self):
        self.script("cat /usr/data/f")
        self.sweep("--date", "now")
        self.sweep("--date", "now", "--collect")
        self.assertIn("the date has moved on", self.sweep("--date", "now").stderr)

    def test_a_host_program_needs_in_place(self):
        self.script(f"run {native()}")
        self.assertIn("--in-place", self.sweep(status=2).stderr)
        self.script(f"run {native()}; write out 1")
        self.sweep("--in-place")
        self.assertEqual(self.of_points("stdout"), ["status 42\n\n"] * 2)
        self.assertEqual((self.directory / "out").read_text(), "1")
        self.assertNotIn("reused", self.sweep("--in-place").stderr)

    def test_firmware_is_kept_apart_too(self):
        run_tool(["arm-none-eabi-gcc", "--specs=rdimon.specs", SOURCES / "semihosted.c", "-o", self.directory / "fw"])
        for name in ("old", "spare"):
            (self.directory / name).touch()
        for text in ("a\n", "b\n"):
            (self.directory / "log").write_text(text)
            self.sim("sweep", "./fw", *TWO_POINTS)
            self.assertEqual(self.of_points("stdout"), [text + "more\n0 0\n"] * 2)
        self.assertEqual([(self.directory / name).exists() for name in ("old", "spare", "new")], [True, True, False])
