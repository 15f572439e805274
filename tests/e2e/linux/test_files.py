"""What a guest sees of the user's files and of the date, what it leaves on the disk, and runs side by side."""

import calendar
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from scripts.simtools.common import simulator
from tests.e2e.common.sim_case import PATIENCE, SimCase, guest

GUESTS = Path(__file__).parent / "files"

SECOND = 10**9
MAY_2025 = 1746403200 * SECOND + 123456789


def steps(target="arm64"):
    return guest(target, GUESTS / "steps.c")


class FilesCase(SimCase):
    def run_steps(self, script, *options, target="arm64", **keywords):
        return self.sim("run", steps(target), *options, "--", *script.split(), **keywords)

    def lines(self, script, *options, **keywords):
        return self.run_steps(script, *options, **keywords).stdout.splitlines()

    def modified(self, script, **keywords):
        return [int(line.split()[0]) for line in self.lines(script, **keywords)]

    def make(self, name, nanoseconds=None):
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("data")
        if nanoseconds is not None:
            os.utime(path, ns=(nanoseconds, nanoseconds))
        return path

    def elsewhere(self):
        return Path(self.enterContext(tempfile.TemporaryDirectory()))

    def profile(self, folder):
        return (self.directory / folder / "sim.profile").read_bytes()


class Times(FilesCase):
    def test_real_times_show(self):
        status = self.make("in", MAY_2025).stat()
        for target in ("arm64", "armhf", "powerpc"):
            self.assertEqual(self.lines("times in", target=target), [f"{MAY_2025} {MAY_2025} {status.st_ctime_ns}"])

    def test_a_written_file_is_newer_than_any_seen_even_from_the_future(self):
        future = self.make(self.elsewhere() / "future", time.time_ns() + 10**6 * SECOND)
        times = self.modified(f"times {future} write a times a write b times b append a times a mkdir d times d")
        self.assertEqual(times, sorted(set(times)))
        self.assertAlmostEqual((self.directory / "a").stat().st_mtime, time.time(), delta=PATIENCE)

    def test_a_written_file_is_newer_than_those_that_are_looked_at_later(self):
        self.make("deep/down/old")
        written, old = self.modified("write new times new times deep/down/old")
        self.assertGreater(written, old)

    def test_a_build_is_newer_than_its_earlier_products_wherever_they_are(self):
        elsewhere = self.elsewhere()
        tool = shutil.copy(guest("arm64", GUESTS / "named.c", '-DNAME="0"'), elsewhere / "tool")
        for start in (f"look {elsewhere}/first", f"write {elsewhere}/first", "look .cache/first", "look header",
                      f"look source run {tool} remove header"):
            with self.subTest(start):
                for name in ("source", "header", ".cache/first", elsewhere / "first"):
                    self.make(name, MAY_2025)
                product = self.make(elsewhere / "product")
                header, stale = self.modified(f"{start} write header times header times {product}")[-2:]
                self.assertGreater(header, stale)

    def test_an_overwritten_file_is_newer_than_it_was(self):
        path = self.make(self.elsewhere() / "out", MAY_2025)
        self.assertGreater(self.modified(f"write {path} times {path}")[0], MAY_2025)

    def test_a_new_entry_moves_its_directory_on(self):
        (self.directory / "sub").mkdir()
        for folder in (".", "sub"):
            times = self.modified(f"times {folder} mkdir {folder}/a times {folder} remove {folder}/a times {folder}")
            self.assertEqual(times, sorted(set(times)))

    def test_copied_times_reach_the_disk_as_real_ones(self):
        self.make("in", MAY_2025)
        self.run_steps("write exact write rough look in copy-times exact copy-seconds rough "
                       "write own write a write b write c look own copy-times a copy-seconds b stamp c")
        on_disk = {path.name: path.stat().st_mtime_ns for path in self.directory.iterdir()}
        self.assertEqual((on_disk["exact"], on_disk["rough"]), (MAY_2025, MAY_2025 // SECOND * SECOND))
        self.assertEqual((on_disk["a"], on_disk["b"]), (on_disk["own"], on_disk["own"]))
        self.assertGreaterEqual(on_disk["c"], on_disk["own"])

    def test_what_a_host_program_writes_takes_its_turn(self):
        first, second, third = self.modified("write a run touch write b times a times touched times b")
        self.assertLessEqual(first, second)
        self.assertLessEqual(second, third)

    def test_a_second_run_sees_the_same_times(self):
        self.make("in", MAY_2025)
        script = "times in print in look . write out times out"
        first = self.lines(script, "-o", "old")
        time.sleep(1.1)
        self.assertEqual(self.lines(script, "-o", "new"), first)
        self.assertEqual(self.profile("old"), self.profile("new"))

    def test_two_checkouts_give_one_profile(self):
        profiles = set()
        for nanoseconds in (MAY_2025, None):
            self.directory = self.elsewhere()
            self.make("in", nanoseconds)
            self.run_steps("look in print in write out look out list .", "--profile")
            profiles.add(self.profile("."))
        self.assertEqual(len(profiles), 1)


class Date(FilesCase):
    def test_the_summary_names_the_date_only_if_it_was_read(self):
        self.assertIn("started at 2024-01-01T00:00:00Z; --date", self.run_steps("date -", "--profile").stderr)
        self.assertNotIn("--date", self.run_steps("write a look a", "--profile").stderr)

    def test_forms(self):
        day = calendar.timegm((2026, 5, 17, 0, 0, 0))
        for text, seconds in {"2026-05-17": day, " 2026-5-17\r": day, "2026-05-17 09:30": day + 34200,
                              "2026-05-17t09:30:05z": day + 34205, "2026-05-17 09:30:05 UTC": day + 34205,
                              "2026-05-17T09:30:00+02:00": day + 27000, "@86400": 86400, "1970-01-01": 0}.items():
            with self.subTest(text):
                self.assertEqual(self.lines("date -", "--date", text), [str(seconds)])
        self.assertAlmostEqual(int(self.lines("date -", "--date", "Now")[0]), time.time(), delta=PATIENCE)

    def test_it_is_among_the_options(self):
        self.run_steps("date -", "-o", "old")
        self.run_steps("date -", "-o", "new", "--date", "2026-05-17")
        self.assertIn("only the new run had `--date 2026-05-17T00:00:00Z`", self.sim("diff", "old", "new").stdout)

    def test_bad_dates(self):
        for text in ("", "today", "2026-02-30", "17/5/2026", "2026-05-17 25:00", "1969-12-31", "26-05-17", "@", "nowt"):
            with self.subTest(text):
                self.assert_refused(["run", steps(), f"--date={text}"], 125, "--date")
        self.assert_refused(["exec", "--date", "2026-05-17", steps()], 125, "sim run")


class Visibility(FilesCase):
    def test_the_umask_holds(self):
        for mask in (0o077, 0o002):
            self.run_steps(f"write file{mask} mkdir folder{mask}", umask=mask)
            self.assertEqual((self.directory / f"file{mask}").stat().st_mode & 0o777, 0o666 & ~mask)
            self.assertEqual((self.directory / f"folder{mask}").stat().st_mode & 0o777, 0o777 & ~mask)

    def test_the_users_files_show_whatever_their_names(self):
        names = ["gmon.out", "gmon.syms", "sim.profile", "sim.profile.1"]
        for name in [*names, "data/results.csv"]:
            self.make(name)
        (self.directory / "empty").mkdir()
        for _ in range(2):
            self.assertEqual(self.lines("list . list data", "-o", "data"), ["data", "empty", *names, "results.csv"])

    def test_only_a_run_that_profiles_hides_profiles(self):
        for folder in (".", "old", "new", "runs/a", "runs/b"):
            self.assertEqual(self.lines("list .", "-o", folder), [])
            self.assertEqual(self.profile(folder), self.profile("."))
        self.assertEqual(self.lines("list ."), ["gmon.out", "gmon.syms", "new", "old", "runs", "sim.profile"])

    def test_another_users_file_is_not_the_guests(self):
        self.make("mine")
        foreign = Path("/")
        if os.geteuid() == 0:
            foreign = self.make("theirs")
            os.chown(foreign, 1000, 1000)
        self.assertEqual(self.lines(f"owner mine owner {foreign}"), ["mine", "another's"])

    def test_a_mount_is_another_device(self):
        here, top, mounted = self.lines("device . device / device /dev/pts")
        self.assertEqual(here, top)
        self.assertNotEqual(here, mounted)


class OwnOutput(FilesCase):
    def output_of(self, script, *options, **keywords):
        self.make("in")
        with open(self.directory / "out", "w") as output:
            messages = self.run_steps(script, *options, stdout=output, **keywords).stderr
        return (self.directory / "out").read_text(), messages

    def test_a_program_can_tell_the_file_that_takes_its_output(self):
        self.assertEqual(self.output_of("cat in cat out"), ("data", ""))

    def test_a_run_that_profiles_does_not_feed_on_it(self):
        self.assertIn("its own output from out", self.output_of("cat in cat out", "--profile", status=125)[1])
        self.assertEqual(self.output_of("cat in print out", "--profile")[0], "datadata\n")


class SideBySide(FilesCase):
    def start(self, script, *options):
        process = self.enterContext(subprocess.Popen(
            [simulator(), "run", steps(), "-q", *options, "--", *script.split()], cwd=self.directory, text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        self.addCleanup(process.kill)
        return process

    def start_and_hold(self, script, *options):
        process = self.start(script, *options)
        for line in process.stdout:
            if line == "holding\n":
                return process
        self.fail(process.stderr.read())

    def finish(self, process, status=0):
        output, errors = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, status, errors)
        return output.splitlines() if status == 0 else errors

    def test_a_run_waits_for_a_name_that_another_has_made_up(self):
        shared_memory = f"/dev/shm/{self.directory.name}.%d"
        self.make("spool/other").parent.chmod(0o1777)
        for naming in ("by-id scratch.%d", "by-id t-%x", "by-chance %016llx.dat", f"by-id {shared_memory}",
                       "by-chance tmp.%hhu", "by-chance %hhu.TEMP", "by-chance spool/part%hhu"):
            with self.subTest(naming):
                first = self.start_and_hold(f"{naming} text first write @ hold - print @ remove @")
                second = self.start(f"{naming} text second write @ print @ remove @")
                time.sleep(0.3)
                self.assertEqual((self.finish(first), self.finish(second)), (["first"], ["second"]))

    def test_a_directory_named_by_the_id_is_waited_for(self):
        first = self.start_and_hold("by-id work%d mkdir @ hold - remove @")
        second = self.start("by-id work%d mkdir @ remove @")
        time.sleep(0.3)
        self.assertEqual((self.finish(first), self.finish(second)), ([], []))

    def test_waiting_for_a_temporary_file_leaves_no_trace(self):
        script = "mkstemp tmpXXXXXX hold - remove @"
        first = self.start_and_hold(script, "-o", "old")
        second = self.start(script, "-o", "new")
        time.sleep(0.3)
        self.finish(first)
        self.finish(second)
        self.assertEqual(self.profile("old"), self.profile("new"))

    def test_a_name_that_was_only_looked_for_is_free(self):
        first = self.start_and_hold("by-id scratch.%d seek @ hold -")
        self.run_steps("by-id scratch.%d write @")
        self.finish(first)

    def test_isolated_runs_need_no_wait(self):
        first = self.start_and_hold("by-id scratch.%d write @ hold -", "--isolate", "-o", "a")
        self.run_steps("by-id scratch.%d write @", "--isolate", "-o", "b")
        self.finish(first)

    def test_a_removed_name_is_free_at_once(self):
        first = self.start_and_hold("by-id scratch.%d write @ remove @ hold -")
        self.run_steps("by-id scratch.%d write @")
        self.finish(first)

    def test_runs_that_wait_for_each_other_say_so(self):
        blocked = self.start_and_hold("by-id a.%d write @ hold -")
        polling = self.start("by-id b.%d write @ write ready poll done")
        self.run_steps("poll ready")
        for process in [self.start(f"by-id {name}.%d write @ write done") for name in "ab"]:
            self.assertRegex(self.finish(process, 125), r"cannot use .*/[ab]\.1000: another run has it")
        self.make("done")
        self.finish(blocked)
        self.finish(polling)

    def test_logs_locks_inputs_and_keys_need_no_wait(self):
        self.make("data1000")
        script = ("by-id data%d print @ append shared.log append day20240101.log lock a1b2c3.lock create guard.pid "
                  "write out1000 segment 1000")
        first = self.start_and_hold(f"{script} hold -")
        self.assertEqual(self.lines(script), ["data", "busy", "exists"])
        self.finish(first)
        self.assertEqual((self.directory / "shared.log").read_text(), "texttext")

    def test_java_is_refused_its_counters(self):
        self.make("libjvm.so")
        result = self.run_steps("map libjvm.so look /tmp/hsperfdata_user", status=1)
        self.assertIn("Permission denied", result.stderr)


class Commands(FilesCase):
    def install(self, path, name):
        path = self.directory / path
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(guest("arm64", GUESTS / "named.c", f'-DNAME="{name}"'), path)
        return path

    def test_the_roots_command_wins_whatever_the_order(self):
        self.install("root/sbin/uname", "root")
        for path in ("/usr/bin:/bin:/sbin", "/sbin:/usr/bin", "/usr/bin"):
            self.assertEqual(self.lines("run uname", "-L", "root", "--env", f"PATH={path}"), ["root"])

    def test_the_roots_interpreter_wins(self):
        self.install("root/bin/env", "root")
        self.make("script").write_text("#!/usr/bin/env sh\n")
        (self.directory / "script").chmod(0o755)
        self.assertEqual(self.lines("run ./script", "-L", "root"), ["root"])

    def test_the_users_own_program_keeps_its_place(self):
        self.install("root/bin/uname", "root")
        own = self.install("build/uname", "own")
        self.assertEqual(self.lines("run uname", "-L", "root", "--env", f"PATH={own.parent}:/bin"), ["own"])

    def test_a_host_program_is_named(self):
        self.install("root/bin/uname", "root")
        self.assertRegex(self.run_steps("run touch", "-L", "root").stderr, "/bin/touch is the host's program")
        self.assertRegex(self.run_steps("run touch", "--profile").stderr, r"a host program \(.*/bin/touch\)")
