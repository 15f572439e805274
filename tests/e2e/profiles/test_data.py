"""`sim report --by data` and page faults, on programs whose misses are known by construction."""

import itertools
import json
import re
import shutil
from pathlib import Path

from scripts.simtools.common import run_tool
from scripts.simtools.targets import TARGETS
from tests.e2e.common.firmware_case import newlib_image
from tests.e2e.common.profile_file import read_sections, write_sections
from tests.e2e.common.sim_case import SimCase, guest

SOURCES = Path(__file__).parent / "data"
FIXTURES = Path(__file__).parents[2] / "fixtures"
FOUR_TARGETS = ("armhf", "arm64", "powerpc", "ppc64el")
PAGE = 4096
LINES_IN_PAGE = PAGE // 64
EVENTS = ("data_miss_cycles", "l1d_misses", "l2_misses", "page_faults")
SLOW_BOARD = """
[memory flash]
start = 0
size = 4M
wait_states = 5
aliases = 0x08000000

[memory ram]
start = 0x20000000
size = 4M
wait_states = 2
"""


def settings(*assignments):
    return [word for assignment in assignments for word in ("--set", assignment)]


FIRST_CACHE = settings("l1d.size=16K", "l1d.ways=4", "l1d.line=64", "l1d.prefetch=0")
CACHES = [*FIRST_CACHE, *settings("l2.size=1M", "l2.ways=16", "l2.line=64")]
STANDARD = ["--timing", "standard", *CACHES]
ONLY_WALK = [*STANDARD, "--only", "walk"]
LEVELS = ("standard", "detailed")


def program(target="arm64", *flags):
    return guest(target, SOURCES / "scenes.c", SOURCES / "walk.c", "-pthread", "-fno-stack-clash-protection", *flags)


def fresh(pages):
    """The misses in the first cache and the page faults of a walk over pages that nothing has touched."""
    return pages * LINES_IN_PAGE, pages


class DataCase(SimCase):
    def setUp(self):
        super().setUp()
        for name in ("first.bin", "second.bin"):
            (self.directory / name).write_bytes(bytes(16 * PAGE))

    def rows(self, *words):
        report = json.loads(self.sim("report", "--by", "data", "--format", "json", *words).stdout)
        self.assertEqual(report["by"], "data")
        return report["rows"]

    def walked(self, *words):
        """The misses and page faults of each datum that missed. Those of one name are added up."""
        found = {}
        for row in self.rows(*words):
            misses, faults = found.get(row["name"], (0, 0))
            if row["self"]["l1d_misses"] > 0:
                found[row["name"]] = (misses + row["self"]["l1d_misses"], faults + row["self"].get("page_faults", 0))
        return found

    def labels(self, *words):
        table = self.sim("report", "--by", "data", *words).stdout.split("  data\n")[1]
        return [re.sub(r"^[\s\d,.%]+", "", line) for line in table.splitlines()]


class Names(DataCase):
    def test_every_kind_of_data_has_its_own_misses(self):
        for target, level in itertools.product(FOUR_TARGETS, LEVELS):
            with self.subTest(target=target, level=level):
                self.profile_in_each_engine(program(target), "--timing", level, *CACHES, "--only", "walk", "--",
                                            "every_kind")
                self.assertEqual(self.walked(), {
                    "by_rows": fresh(64),
                    "by_columns": (256 * 256, 64),  # A column's 256 lines fall in 4 sets, which hold 16.
                    "space::table": fresh(5),
                    "twin": fresh(2 + 3),
                    "[stack]": fresh(20),
                    "[heap]": fresh(10 + 30),
                    "/.start/_/_/work/first.bin": fresh(7),
                    "/.start/_/_/work/second.bin": fresh(9),
                })
                rows = {row["name"]: row for row in self.rows()}
                for name in ("by_rows", "by_columns"):
                    self.assertEqual(rows[name]["self"]["l2_misses"], 64 * LINES_IN_PAGE)

    def test_a_row_says_what_and_where_its_datum_is(self):
        self.sim("run", program(), *ONLY_WALK, "--", "every_kind")
        symbols = [line.split() for line in run_tool([TARGETS["arm64"].tool("nm"), program()]).splitlines()]
        addresses = [(words[-1], hex(int(words[0], 16))) for words in symbols if len(words) == 3]
        rows = {row["name"]: tuple(row[key] for key in ("kind", "symbol", "object", "address", "size"))
                for row in self.rows()}
        symbol = "_ZN5space5tableE"
        self.assertEqual(rows["space::table"], ("variable", symbol, "scenes", dict(addresses)[symbol], 5 * PAGE))
        for name, kind in (("[heap]", "heap"), ("[stack]", "stack"), ("/.start/_/_/work/first.bin", "file")):
            self.assertEqual(rows[name], (kind, None, None, None, None))
        twins = {f"twin at {address}" for name, address in addresses if name == "twin"}
        self.assertEqual(len(twins), 2)
        self.assertLessEqual(twins | {"by_rows", "space::table"}, set(self.labels()))

    def test_threads_share_a_row_for_their_stacks_and_one_for_each_thread_local_variable(self):
        for target in FOUR_TARGETS:
            with self.subTest(target):
                self.profile_in_each_engine(program(target), *ONLY_WALK, "--", "threads")
                self.assertEqual({name: misses for name, (misses, _) in self.walked().items()}, {
                    "[stack]": 20 * LINES_IN_PAGE,
                    "[thread stacks]": 3 * 20 * LINES_IN_PAGE,
                    "per_thread": 4 * 16 * LINES_IN_PAGE,
                })
                self.assertIn("per_thread (thread-local)", self.labels())

    def test_a_stack_is_also_known_by_its_guard_page(self):
        self.sim("run", program(), *ONLY_WALK, "--", "guarded_stack")
        self.assertEqual(self.walked(), {"[thread stacks]": fresh(20)})

    def test_all_processes_count_in_the_same_rows(self):
        for target in ("armhf", "arm64"):
            with self.subTest(target):
                self.profile_in_each_engine(program(target), *ONLY_WALK, "--", "processes")
                self.assertEqual(self.walked(), {"space::table": fresh(5 + 3), "twin": fresh(2)})

    def test_each_library_has_its_own_variables_even_at_a_reused_address(self):
        for target in FOUR_TARGETS:
            with self.subTest(target):
                gcc = [TARGETS[target].tool("gcc"), "-O2"]
                run_tool([*gcc, "-DDYNAMIC", SOURCES / "scenes.c", SOURCES / "walk.c", "-o", self.directory / "host"])
                for name in ("one", "two"):
                    run_tool([*gcc, "-shared", "-fPIC", f"-DTABLE={name}", SOURCES / "library.c",
                              f"-Wl,--build-id=0x{name.encode().hex()}", "-o", self.directory / f"lib{name}.so"])
                result = self.sim("run", "./host", *ONLY_WALK, "--", "libraries", "./libone.so", "./libtwo.so",
                                  "./libone.so")
                self.assertRegex(result.stdout, r"\A(0x\w+\n)\1\1\Z")
                self.assertEqual(self.walked(), {"one": fresh(4 + 6), "two": fresh(5)})
                self.assertEqual(self.labels("--object", "libtwo.so"), ["two in libtwo.so"])

    def test_a_stripped_program_has_sections_until_its_debug_file_is_found(self):
        stripped, debug = self.directory / "scenes", self.directory / "scenes.debug"
        objcopy = TARGETS["arm64"].tool("objcopy")
        run_tool([objcopy, "--only-keep-debug", program(), debug])
        run_tool([objcopy, "--strip-all", f"--add-gnu-debuglink={debug}", program(), stripped])
        self.sim("run", stripped, *STANDARD, "--profile", "--", "every_kind")
        self.assertEqual(self.walked()["by_columns"], (256 * 256, 64))

        debug.unlink()
        self.sim("run", stripped, *STANDARD, "--profile", "--", "every_kind")
        costliest = self.rows("--sort", "l1d_misses")[0]
        self.assertEqual((costliest["name"], costliest["kind"], costliest["object"]), ("[.bss]", "section", "scenes"))
        self.assertGreater(costliest["self"]["l1d_misses"], 256 * 256 + 64 * LINES_IN_PAGE)

    def test_the_program_may_be_overwritten_while_it_runs(self):
        shutil.copy(program(), self.directory / "scenes")
        self.sim("run", "./scenes", *ONLY_WALK, "--", "overwritten", "scenes")
        self.assertEqual(self.walked(), {"space::table": fresh(5)})

    def test_firmware_has_variables_a_stack_and_a_heap(self):
        image = newlib_image("cortex-m7", SOURCES / "firmware.c", SOURCES / "walk.c")
        (self.directory / "slow.ini").write_text(SLOW_BOARD)
        for level in LEVELS:
            self.profile_in_each_engine(image, "--board", "slow.ini", "--timing", level, *FIRST_CACHE,
                                        *settings("l1d.size=1K"), "--only", "walk")
            self.assertEqual({name: misses / LINES_IN_PAGE for name, (misses, _) in self.walked().items()},
                             {"constants": 2 + 1, "samples": 3, "[stack]": 4, "[heap]": 5})
        self.assertNotIn("page faults", self.sim("report", "--by", "data").stdout)

        (self.directory / "ideal.ini").write_text(re.sub(r"wait_states.*", "", SLOW_BOARD))
        self.sim("run", image, "--board", "ideal.ini", "--profile")
        self.assertEqual(self.rows(), [])
        self.assertIn("No load or store missed", self.sim("report", "--by", "data").stdout)


class Reports(DataCase):
    def profile(self, *words):
        self.sim("run", program(), *words, "--profile", "--", "every_kind")

    def test_the_rows_add_up_to_the_totals(self):
        for level in LEVELS:
            with self.subTest(level):
                self.profile_in_each_engine(program(), "--timing", level, "--", "every_kind")
                totals = self.report()["totals"]
                sums = {event: sum(row["self"][event] for row in self.rows()) for event in EVENTS}
                for event in ("data_miss_cycles", "l1d_misses", "page_faults"):
                    self.assertEqual(sums[event], totals[event], event)
                self.assertLessEqual(totals["l2_misses"] - sums["l2_misses"], totals["l1i_misses"])
                self.assertNotIn("[other memory]", self.labels())

    def test_rows_are_sorted_and_limited(self):
        self.profile(*ONLY_WALK)
        self.assertEqual(self.labels("--sort", "l1d_misses", "--top", "2")[:2], ["by_columns", "by_rows"])
        self.assertEqual(self.rows(), self.rows("--sort", "data_miss_cycles"))
        self.assertRegex(self.labels("--top", "2")[2], r"and \d+ more")
        self.assertEqual([row["name"] for row in self.rows("--sort", "l1d_misses", "--min-percent", "50")],
                         ["by_columns"])
        for event in EVENTS:
            counts = [row["self"][event] for row in self.rows("--sort", event)]
            self.assertEqual(counts, sorted(counts, reverse=True))
        self.assert_refused(["report", "--by", "data", "--sort", "mispredicts"], 2, "mispredicts", *EVENTS)

    def test_a_sum_adds_the_rows(self):
        self.profile(*ONLY_WALK, "-o", "runs/first")
        self.sim("run", program(), *ONLY_WALK, "-o", "runs/second", "--", "processes")
        self.sim("merge", "runs", "-o", "sum.profile")
        for path in ("runs", "sum.profile"):
            found = self.walked(path)
            self.assertEqual((found["space::table"], found["by_rows"]), (fresh(5 + 5 + 3), fresh(64)))
            self.assertEqual(self.labels(path).count("space::table"), 1)

    def test_a_sum_has_none_if_one_of_its_parts_has_none(self):
        self.profile(*STANDARD, "-o", "runs/first")
        shutil.copytree(self.directory / "runs/first", self.directory / "runs/second")
        sections = read_sections(self.directory / "runs/first/sim.profile")
        del sections[b"data"]
        write_sections(self.directory / "runs/second/sim.profile", sections)
        self.sim("merge", "runs", "-o", "sum.profile")
        self.assert_refused(["report", "sum.profile", "--by", "data"], 2, "a part of it", "run the program again")

    def test_what_cannot_be_answered_is_refused(self):
        self.profile(*STANDARD)
        for option, value in (("--focus", "walk"), ("--function", "walk"), ("--callers", "walk"), ("--file", "*.c"),
                              ("--thread", "1000"), ("--process", "1000")):
            self.assert_refused(["report", "--by", "data", option, value], 2, option, "--only")
        self.assert_refused(["report", FIXTURES / "1/family.profile", "--by", "data"], 2, "earlier release")
        self.profile("--timing", "fast")
        self.assert_refused(["report", "--by", "data"], 2, "fast timing", "--timing")
        self.sim("run", program("arm64", "-g"), *STANDARD, "--only", "walk_pages", "--", "every_kind")
        self.assert_refused(["report", "--by", "data"], 2, "inlined")


class PageFaults(DataCase):
    def test_a_page_faults_again_once_it_has_been_dropped(self):
        dropped = {"nothing": 0, "mprotect": 0, "munmap": 10, "mmap": 6, "madvise": 4, "mremap": 3, "brk": 2,
                   "move": 2}  # Eight pages move with their contents, and two beyond them are new.
        for target in ("armhf", "arm64"):
            for call, pages in dropped.items():
                with self.subTest(target=target, call=call):
                    self.sim("run", program(target), *ONLY_WALK, "--", "again", call)
                    self.assertEqual(self.walked()["[heap]"][1], 10 + pages)

    def test_the_program_sees_them_and_their_system_time(self):
        millisecond_each = settings("core.mhz=1000", "kernel.page_fault=1000000", "kernel.entry=0")
        for target, level in (("armhf", "standard"), ("arm64", "detailed")):
            with self.subTest(target=target, level=level):
                result = self.sim("run", program(target), "--timing", level, *millisecond_each, "--", "usage")
                _, own, children = result.stdout.splitlines()
                self.assertEqual(own, "100 100 100")
                self.assertIn(int(children), range(1000, 1050))

    def test_a_limit_bounds_them(self):
        self.sim("run", program(), *STANDARD, "-o", "old", "--", "again", "mprotect")
        self.sim("run", program(), *STANDARD, "-o", "new", "--", "again", "munmap")
        self.sim("diff", "old", "new", "--limit", "walk:page_faults=10")
        self.sim("diff", "old", "new", "--limit", "walk:page_faults=9", status=1)
        self.sim("diff", "old", "new", "--limit", "page_faults=1", status=1)

    def test_fast_timing_has_none_to_pass_a_limit_with(self):
        for name in ("old", "new"):
            self.sim("run", program(), "--timing", "fast", "-o", name, "--", "again", "nothing")
        self.assertNotIn("page_faults", self.report("old")["totals"])
        self.assert_refused(["diff", "old", "new", "--limit", "page_faults=0"], 2, "page_faults")

    def test_the_exports_hold_them(self):
        self.sim("run", program(), *STANDARD, "--profile", "--", "every_kind")
        total = self.report()["totals"]["page_faults"]
        header = dict(line.split(": ", 1) for line in self.sim("report", "--format", "callgrind").stdout.splitlines()
                      if line.startswith(("events:", "summary:")))
        self.assertEqual(int(header["summary"].split()[header["events"].split().index("page_faults")]), total)
        stacks = self.sim("report", "--format", "folded", "--sort", "page_faults").stdout.splitlines()
        self.assertEqual(sum(int(line.split()[-1]) for line in stacks), total)
        self.assertEqual(json.loads(self.sim("report", "--format", "bencher").stdout)["scenes"]["page_faults"],
                         {"value": total})
