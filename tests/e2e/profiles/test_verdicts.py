"""The ways in which a regression could pass a gate: in a folder, behind a crash, or under another name."""

import json
import shutil
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from scripts.simtools.common import simulator
from tests.e2e.common.profile_file import read_sections, write_sections
from tests.e2e.common.sim_case import SimCase, guest

SOURCES = Path(__file__).parent / "gate"
FIRST_RELEASE = Path(__file__).parents[2] / "fixtures" / "1" / "family.profile"
SLOWER = "-DTRIPS=200000"


class VerdictCase(SimCase):
    def profile(self, name, source, *flags, options=(), status=0):
        return self.sim("run", guest("arm64", SOURCES / source, *flags), "-q", "-o", name, *options, status=status)

    def gate(self, limit, *words, status=0):
        return json.loads(self.sim("diff", "old", "new", "--format=json", "--limit", limit, *words,
                                   status=status).stdout)

    def refused(self, limit, *phrases):
        self.assert_refused(["diff", "old", "new", "--limit", limit], 2, *phrases)


class FolderTest(VerdictCase):
    def setUp(self):
        super().setUp()
        self.profile("suite/1", "work.c")
        self.profile("suite/2", "work.c", SLOWER)

    def test_the_first_test_of_a_suite_counts(self):
        for side, flags in (("old", []), ("new", [SLOWER])):
            for program in (guest("arm64", SOURCES / "work.c", *flags), guest("arm64", SOURCES / "ending.c")):
                self.sim("exec", "-q", "-o", side, program)
        self.assertFalse(self.gate("cycles=1%", status=1)["passed"])

    def test_each_command_says_how_many_it_added(self):
        for words in (["report", "suite"], ["annotate", "parse", "suite"], ["diff", "suite/1", "suite"],
                      ["view", "suite", "--screenshot", "picture.bmp"]):
            self.assertIn("added 2 profiles in suite", self.sim(*words).stderr)
        self.assertEqual(self.calls("parse", "suite"), 2)

    def test_with_no_argument_it_is_one_file(self):
        self.profile(".", "work.c")
        report = json.loads(self.sim("report", "--format=json").stdout)
        self.assertEqual(report["ending"], {"reason": "exit", "status": 0})

    def test_a_sum_is_never_added_to_its_parts(self):
        for output in ("suite", "suite", "suite/below/sum", "all.profile"):
            self.sim("merge", "suite", "-o", output)
            self.assertEqual((self.calls("parse", output), self.calls("parse", "suite")), (2, 2))
        self.sim("merge", "suite/1", "-o", "one.profile")
        shutil.copy(self.directory / "all.profile", self.directory / "copy.profile")
        for inputs in (["suite", "suite/1/sim.profile", "./suite"], ["suite/2", "all.profile"],
                       ["one.profile", "all.profile", "copy.profile"], ["one.profile", "suite/1", "suite/2"]):
            self.sim("merge", *inputs, "-o", "sum")
            self.assertEqual(self.calls("parse", "sum"), 2, inputs)

    def test_sums_of_different_runs_are_added(self):
        for shard in "12":
            self.sim("merge", f"suite/{shard}", "-o", f"shards/{shard}")
        for _ in range(2):
            self.assertEqual(self.calls("parse", "shards"), 2)
            self.sim("merge", "shards", "-o", "shards/all")
        self.profile("suite/2", "work.c", "-DTRIPS=5")
        self.sim("merge", "suite/2", "-o", "shards/2")
        self.assert_refused(["report", "shards"], 2, "shards/all/sim.profile", "out of date")

    def test_sums_that_may_overlap_say_so(self):
        self.profile("third", "ending.c")
        self.sim("merge", "suite", "-o", "a.profile")
        self.sim("merge", "suite/2", "third", "-o", "b.profile")
        self.assertIn("counting again 1 run ", self.sim("merge", "a.profile", "b.profile", "-o", "sum").stderr)

    def test_a_sum_that_is_out_of_date_is_refused_or_replaced(self):
        self.sim("merge", "suite", "-o", "suite")
        self.profile("suite/2", "work.c", "-DTRIPS=5")
        self.assert_refused(["report", "suite"], 2, "suite/sim.profile", "out of date")
        self.sim("merge", "suite", "-o", "suite")
        self.assertEqual(self.calls("parse", "suite"), 2)

    def test_a_sum_that_lists_no_runs(self):
        self.sim("merge", "suite", "-o", "suite")
        sections = read_sections(self.directory / "suite" / "sim.profile")
        del sections[b"runs"]
        write_sections(self.directory / "suite" / "sim.profile", sections)
        self.assertEqual(self.calls("parse", "suite"), 2)
        self.sim("diff", "suite/sim.profile", "suite", "--limit=cycles=0")
        self.assert_refused(["diff", "suite/1", "suite/sim.profile", "--limit=cycles=0"], 2, "merge its parts again")

    def test_a_run_takes_the_dumps_of_the_one_before_with_it(self):
        program = guest("arm64", SOURCES.parent / "counting" / "parts.c", "-I/usr/include/valgrind")
        for steps, calls in (("1d2d4", 7000), ("1d4", 5000), ("2", 2000)):
            self.sim("run", program, "-q", "-o", "out", "--", steps)
            self.assertEqual(self.calls("leaf", "out"), calls)


class EndingTest(VerdictCase):
    def test_a_crash_fails_in_every_format(self):
        self.profile("old", "ending.c")
        self.profile("new", "ending.c", options=["crash"], status=134)
        for format in ("text", "markdown", "svg"):
            self.assertIn("FAILED", self.sim("diff", "old", "new", "--limit=cycles=1%", "--format", format,
                                             status=1).stdout)
        junit = self.sim("diff", "old", "new", "--limit=cycles=1%", "--format=junit", status=1).stdout
        self.assertIn("signal 6", ElementTree.fromstring(junit).find("testsuite/testcase/failure").get("message"))
        self.assertFalse(self.gate("work:cycles=1%", "--force", status=1)["passed"])
        self.sim("diff", "old", "new")

    def test_other_endings(self):
        cut = (["--max-instructions=9000"], 124)
        cases = [(([], 0), (["3"], 3), 1), ((["3"], 3), (["0"], 0), 1), ((["3"], 3), (["3"], 3), 0),
                 (([], 0), cut, 1), (cut, cut, 1)]
        for old, new, status in cases:
            for name, (options, code) in (("old", old), ("new", new)):
                self.profile(name, "ending.c", options=options, status=code)
            self.assertEqual(len(self.gate("cycles=1%", status=status)["bad_endings"]), status)
        self.gate("cycles=1%", "--force")

    def test_a_child_that_begins_to_fail(self):
        child = guest("arm64", SOURCES / "ending.c")
        self.profile("old", "script.c", options=[child])
        for word, phrase in (("crash", "ending, was killed by signal 6"), ("3", "ending, exited with status 3")):
            self.profile("new", "script.c", options=[child, word])
            self.assertIn(phrase, self.gate("cycles=1%", status=1)["bad_endings"][0])
            self.gate("cycles=1%", "--force")
            self.sim("merge", "new", "-o", "sum.profile")
            self.sim("diff", "old", "sum.profile", "--limit=cycles=1%", status=1)
            self.sim("diff", "new", "sum.profile", "--limit=cycles=0")

    def test_one_test_of_a_suite_crashes_or_is_missing(self):
        for side in ("old", "new"):
            self.profile(f"{side}/1", "ending.c")
            self.profile(f"{side}/2", "work.c")
        self.gate("cycles=0")
        self.profile("new/1", "ending.c", options=["crash"], status=134)
        for phrase in ("ending was killed by signal 6", "ending is missing"):
            self.assertIn(phrase, self.gate("cycles=1%", status=1)["bad_endings"][0])
            self.sim("merge", "new", "-o", "once.profile")
            self.sim("merge", "once.profile", "-o", "twice.profile")
            self.assertIn(phrase, self.sim("diff", "old", "twice.profile", "--limit=cycles=1%", status=1).stdout)
            shutil.rmtree(self.directory / "new" / "1", ignore_errors=True)


class ModelTest(VerdictCase):
    def test_modelled_events_need_one_model(self):
        self.profile("old", "work.c")
        for options in (["--core=cortex-a72"], ["--timing=detailed"], ["--set=latency.mul=9"]):
            self.profile("new", "work.c", options=options)
            self.refused("parse:cycles=900%", "--force")
            self.gate("parse:cycles=900%", "--force")
            self.gate("parse:instructions=0")

    def test_model_versions(self):
        self.profile("new", "work.c")
        sections = read_sections(self.directory / "new" / "sim.profile")
        core, rest = sections[b"RUN "].split(b"\0", 1)
        write_sections(self.directory / "old", sections | {b"RUN ": core + b"\0\x7f" + rest[1:]})
        self.refused("cycles=1%", "model versions 127 and")

    def test_an_event_that_one_side_lacks(self):
        self.profile("old", "work.c", options=["--timing=fast"])
        self.profile("new", "work.c")
        self.assert_refused(["diff", "old", "new", "--force", "--limit=l1d_misses=1%"], 2, "old profile does not count")

    def test_counting_less_is_no_gain(self):
        self.profile("old", "work.c")
        self.profile("new", "work.c", options=["--only=parse"])
        self.refused("instructions=0", "only the new run had `--only parse`")

    def test_work_that_moves_to_a_host_program_is_no_gain(self):
        self.profile("old", "script.c", options=[guest("arm64", SOURCES / "work.c")])
        self.profile("new", "script.c", options=[shutil.which("true")])
        self.refused("cycles=1%", "a host program", "/true")
        self.gate("cycles=1%", "--force")
        self.sim("diff", "new", "new", "--limit=cycles=0")

    def test_profiles_of_the_first_release(self):
        for name in ("old/1", "old/2", "new/1", "new/2"):
            (self.directory / name).mkdir(parents=True)
            shutil.copy(FIRST_RELEASE, self.directory / name / "sim.profile")
        once = self.report(FIRST_RELEASE)["totals"]["cycles"]
        self.assertEqual(self.gate("cycles=0")["limits"][0]["new"], 2 * once)


WHOLLY = ("-g", "-DEARLY=parse", "-DLATE=parse")
FOLDING = ("-g", "-ffunction-sections", "-fuse-ld=gold", "-Wl,--icf=all")
PARTLY = ("-g", "-DLATE=parse")
LEAF = 1 + 2 * 500 + 1  # Instructions, with the return.
INLINED = 1 + 2 * 1000 + 1 + LEAF + 1  # The loop, the call, `leaf` and the nop.
CALLED = INLINED + 4  # It also saves two registers, sets the frame pointer, restores them, and returns.


class InliningTest(VerdictCase):
    def test_a_limit_follows_inlined_code_and_what_it_calls(self):
        self.profile("old", "inlining.c", "-g")
        for flags, expected in ((WHOLLY, 3 * INLINED), (PARTLY, 2 * INLINED + CALLED)):
            self.profile("new", "inlining.c", *flags)
            limit = self.gate("parse:instructions=0")["limits"][0]
            self.assertEqual((limit["old"], limit["new"]), (3 * CALLED, expected))
            self.profile("new", "inlining.c", *flags, "-DTRIPS=1100")
            self.gate("pars*:cycles=1%", status=1)
            self.refused("parse:calls=0", "inlined")

    def test_folded_stacks_change_nothing(self):
        for name, options in (("old", []), ("new", ["--max-stacks=1"])):
            self.profile(name, "inlining.c", *PARTLY, options=options)
        self.assertGreater(self.report("new")["folded"]["cycles"], 0)
        self.assertEqual(self.gate("parse:instructions=0")["limits"][0]["new"], 2 * INLINED + CALLED)

    def test_without_debug_information_it_is_an_error(self):
        self.profile("old", "inlining.c")
        for flags in (WHOLLY, PARTLY):
            self.profile("new", "inlining.c", *flags[1:], "-DTRIPS=1100")
            self.refused("parse:cycles=1%", "-g")

    def test_a_new_inlined_call_never_passes(self):
        self.profile("old", "hidden.c")
        self.profile("new", "hidden.c", "-DOTHER_TRIPS=50000")
        self.gate("parse:cycles=0")
        self.profile("new", "hidden.c", "-DNEW_SITE")
        for limit in ("parse:cycles=1%", "parse:calls=0"):
            self.refused(limit, "inlined in main", "-g")
        self.gate("parse:cycles=150%")
        self.gate("parse:cycles=1%", "--force")
        self.profile("new", "hidden.c", "-DNEW_SITE", "-g")
        self.gate("parse:cycles=1%", status=1)

    def test_a_missing_split_debug_file_hides_no_inlined_call(self):
        self.profile("old", "hidden.c", "-g")
        flags = ("-DNEW_SITE", "-g", "-gsplit-dwarf")
        next(Path(guest("arm64", SOURCES / "hidden.c", *flags)).parent.glob("*.dwo")).unlink()
        self.profile("new", "hidden.c", *flags)
        self.refused("parse:cycles=1%", "inlined in main")

    def test_what_only_loses_sight_of_is_no_gain(self):
        self.profile("old", "inlining.c", options=["--only=parse"])
        self.profile("new", "inlining.c", *PARTLY[1:], "-DTRIPS=1100", options=["--only=parse"])
        self.refused("cycles=1%", "--only parse", "-g")
        self.profile("old", "work.c", "-DEXTRA=parse_more", options=["--only=parse*"])
        self.profile("new", "work.c", "-DEXTRA=more", options=["--only=parse*"])
        self.refused("cycles=1%", "parse_more")
        self.gate("cycles=1%", "--force")

    def test_recursion_is_judged_only_when_its_bounds_agree(self):
        self.profile("old", "recursion.c", "-g", "-DTRIPS=1000")
        self.profile("new", "recursion.c", "-g", "-DTRIPS=1010")
        self.refused("parse:instructions=0", "inexact")
        self.gate("parse:instructions=100%")
        self.profile("new", "recursion.c", "-g", "-DTRIPS=9000")
        self.gate("parse:instructions=1%", status=1)
        self.assertIn("noinline", self.profile(".", "recursion.c", "-g", "-DTRIPS=1000", options=["--only=parse"],
                                               status=125).stderr)

    def test_a_clone_is_followed(self):
        self.profile("old", "work.c")
        for suffix in ("constprop.0", "specialized.1", "__uniq.123", "7"):
            self.profile("new", "work.c", f'-DPARSE="parse.{suffix}"')
            self.assertEqual(self.gate("parse:cycles=0")["limits"][0]["change"], 0)

    def test_a_function_that_vanishes_is_no_gain(self):
        self.profile("old", "work.c", "-DEXTRA=parse_more")
        self.profile("new", "work.c", "-DEXTRA=more")
        self.refused("parse*:cycles=1%", "parse_more")
        self.gate("parse*:cycles=1%", "--force")
        self.profile("new", "work.c", "-s")
        self.assert_refused(["diff", "old", "new", "--force", "--limit=parse:cycles=1%"], 2, "stripped")

    def test_shared_code_does_not_dilute_a_percentage(self):
        for name, calls in (("old", 1), ("new", 2)):
            self.profile(name, "twins.c", f"-DCALLS={calls}", *FOLDING)
        self.refused("parse:cycles=1%", "shares its code")
        self.gate("parse:instructions=100", status=1)

    def test_only_follows_inlined_code_and_what_it_calls(self):
        for flags, expected in ((WHOLLY, 3 * INLINED), (PARTLY, 2 * INLINED + CALLED)):
            self.profile_in_each_engine(guest("arm64", SOURCES / "inlining.c", *flags), "-q", "--only=parse")
            report = self.report()
            self.assertEqual((report["totals"]["instructions"], self.calls("leaf")), (expected, 3))
            self.assertEqual(max(f["inclusive"]["instructions"] for f in report["functions"]), expected)


class OnlyTest(VerdictCase):
    def test_it_counts_the_threads_and_programs_that_the_function_starts(self):
        self.profile_in_each_engine(guest("arm64", SOURCES / "starting.c", "-pthread"), "-q", "--only=bench")
        self.assertEqual(self.calls("leaf"), 321)

    def test_a_run_that_counts_nothing_is_an_error(self):
        for options in (["--only=work", "0"], ["--instr-atstart=no"], ["--only=work", "--stop-at=main"]):
            self.assertIn("nothing was counted", self.profile("new", "ending.c", options=options, status=125).stderr)
        self.assert_refused(["diff", "new", "new", "--limit=cycles=1%"], 2, "counted nothing")


class ThreadTest(VerdictCase):
    def profile_jobs(self, *options):
        for name, trips in (("old", "100000"), ("new", "900000")):
            self.profile(name, "pool.c", "-g", "-pthread", options=[trips, *options])

    def test_a_function_that_waits_answers_for_other_threads(self):
        self.profile_jobs()
        self.refused("bench:cycles=50%", "other threads")
        self.gate("bench:cycles=50%", "--force")
        self.gate("alone:cycles=0")
        for side in ("old", "new"):
            self.sim("merge", side, "-o", f"{side}.profile")
        self.assert_refused(["diff", "old.profile", "new.profile", "--limit=bench:cycles=50%"], 2, "other threads")

    def test_only_says_what_it_left_out_and_a_limit_minds_it(self):
        program = guest("arm64", SOURCES / "pool.c", "-g", "-pthread")
        self.assertIn("other threads ran", self.profile_in_each_engine(program, "100000", "--only=bench").stderr)
        self.assertNotIn("other threads ran", self.sim("run", program, "100000", "--only=alone").stderr)
        self.profile_jobs("--only=bench")
        for limit in ("cycles=50%", "bench:instructions=50%"):
            self.refused(limit, "other threads")
        self.sim("diff", "new", "new", "--limit=cycles=0")
        self.profile_jobs("--only=bench", "--only=job")
        self.gate("cycles=50%", status=1)


class OutputTest(VerdictCase):
    def files(self):
        return {path: path.read_bytes() for path in self.directory.rglob("*") if path.is_file()}

    def assert_of_one_run(self, folder):
        for format, name in (("gmon", "gmon.out"), ("gmon-syms", "gmon.syms")):
            self.sim("report", f"{folder}/sim.profile", "--format", format, "-o", "expected")
            self.assertEqual((self.directory / folder / name).read_bytes(), (self.directory / "expected").read_bytes())

    def test_no_command_writes_over_its_input(self):
        self.profile("old", "work.c")
        self.profile("new", "work.c", SLOWER)
        self.sim("merge", "old", "-o", "sum.profile")
        (self.directory / "link.bmp").symlink_to("old/sim.profile")
        (self.directory / "bin").mkdir()
        program = shutil.copy(guest("arm64", SOURCES / "work.c"), self.directory / "bin" / "gmon.out")
        before = self.files()
        for words in (["report", "old", "-o", "old/sim.profile"], ["diff", "old", "new", "-o", "link.bmp"],
                      ["view", "old", "--screenshot", "link.bmp"], ["merge", "old", "new", "-o", "new"],
                      ["merge", "sum.profile", "new", "-o", "sum.profile"],
                      ["report", "old", "--format=gmon", "-o", "new/gmon.out"],
                      ["report", "old", "-o", "old/gmon.syms"]):
            self.assert_refused(words, 2, "choose another")
        for words in (["bin"], ["old", "--", "old/gmon.out"], ["old", "--", "--input=link.bmp"]):
            self.assert_refused(["run", program, "-o", *words], 125, "an input of this run")
        self.assertEqual(self.files(), before)

    def test_a_merge_replaces_all_three_files(self):
        self.profile("part", "work.c")
        for output in ("out", "out/sim.profile"):
            self.profile("out", "ending.c")
            self.sim("merge", "part", "-o", output)
            self.assert_of_one_run("out")

    def test_a_failed_write_leaves_no_file_of_the_run_before(self):
        self.profile("out", "work.c")
        (self.directory / "out" / "gmon.out").unlink()
        (self.directory / "out" / "gmon.out").symlink_to("/dev/full")
        self.profile("out", "ending.c", status=125)
        self.assertEqual(self.calls("work", "out"), 1)
        self.assertFalse((self.directory / "out" / "gmon.syms").exists())

    def test_a_link_stays_one(self):
        self.profile("out", "work.c")
        link = self.directory / "out" / "gmon.out"
        link.symlink_to(link.rename(self.directory / "elsewhere"))
        self.profile("out", "ending.c")
        self.assertTrue(link.is_symlink())
        self.assert_of_one_run("out")

    def test_runs_that_share_a_folder(self):
        programs = [guest("arm64", SOURCES / source) for source in ("work.c", "ending.c", "inlining.c")]
        runs = [subprocess.Popen([simulator(), "run", program, "-q", "-o", self.directory / "out"])
                for program in programs * 3]
        self.assertEqual({run.wait() for run in runs}, {0})
        self.assert_of_one_run("out")

    def test_names_fit_bencher_and_stay_distinct(self):
        first, second = (f"{'a' * 1500}{middle}{'z' * 1500}" for middle in "12")
        self.profile(".", "work.c", f'-DPARSE="{first}"', f"-DEXTRA={second}")
        names = json.loads(self.sim("report", "--format=bencher", "--function=aaa*").stdout)
        self.assertEqual(sorted(len(name.encode()) for name in names), [len("work"), 1024, 1024])
