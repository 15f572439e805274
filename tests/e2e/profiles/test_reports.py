"""Source lines, the tables, `sim annotate`, and the files that other tools read."""

import json
import os
import pty
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from scripts.simtools.common import run_tool, simulator
from scripts.simtools.targets import TARGETS
from tests.e2e.common.sim_case import SimCase

GUESTS = Path(__file__).parent / "profile"
HOSTILE = "a;b<c>&'\\x1bd"


class ReportCase(SimCase):
    @classmethod
    def setUpClass(cls):
        cls.built = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        run_tool([TARGETS["armhf"].tool("gcc"), "-O1", "-g", GUESTS / "lines.c", "-o", cls.built / "lines"])
        run_tool([simulator(), "run", "lines", "--profile"], cls.built)

    def setUp(self):
        super().setUp()
        shutil.copy(self.built / "sim.profile", self.directory)
        self.whole = self.report()
        self.functions = {function["name"]: function for function in self.whole["functions"]}

    def text(self, *words):
        return self.sim(*words).stdout

    def json(self, *options):
        return json.loads(self.text("report", "--format=json", *options))

    def export(self, name, *options):
        self.sim("report", "--format", name, "-o", name, *options)
        return self.directory / name

    def cycles(self, name, kind="self"):
        return self.functions[name][kind]["cycles"]


class Lines(ReportCase):
    def test_every_unit_adds_up(self):
        for unit in ("inline", "line", "pc", "file", "object"):
            with self.subTest(unit):
                rows = self.json("--by", unit)["rows"]
                self.assertEqual(sum(row["self"]["cycles"] for row in rows), self.whole["totals"]["cycles"])
                self.assertIn(f"{rows[0]['self']['cycles']:,}", self.text("report", "--by", unit, "--top", "1"))

    def test_lines_and_inlining_are_those_of_addr2line(self):
        for target in TARGETS.values():
            for compiler in ([target.tool("gcc")], ["clang", f"--target={target.prefix}", "-gdwarf-4"]):
                with self.subTest(target.name, compiler=compiler):
                    run_tool([*compiler, *target.flags, "-O2", "-g", "-w", "-static", GUESTS / "calls.c", "-o",
                              self.directory / "app"])
                    self.sim("run", "app", "--profile", "-q")
                    rows = self.json("--by", "pc", "--file", "calls.c")["rows"]
                    theirs = run_tool([target.tool("addr2line"), "-e", self.directory / "app",
                                       *(row["address"] for row in rows)])
                    self.assertGreater(len(rows), 40)
                    self.assertEqual([f"{row['file']}:{row['line']}" for row in rows],
                                     re.findall(r"^\S+", theirs, re.M))

    def test_counts_by_construction(self):
        stores = {row["line"]: row for row in reversed(self.json("--by", "pc", "--function", "often")["rows"])}
        self.assertEqual((stores[6]["function"], stores[6]["inlined"], stores[6]["self"]["instructions"]),
                         ("inlined", True, 4000))
        listing = self.text("annotate", "often")
        self.assertIn("sink = -1; /* Line 12. */", listing)
        self.assertRegex(listing, r" 4,000 .* b\w+ .*taken (1,000 \(25%\)|3,000 \(75%\))")
        self.assertRegex(self.text("annotate", "inlined"), r"(?s)Inlined in often.*sink = i;.* str ")
        self.assertIn("calls often (", self.text("annotate", "main"))

    def test_sources_that_moved_or_have_crlf(self):
        source = self.directory / "old/lines.c"
        source.parent.mkdir()
        source.write_bytes((GUESTS / "lines.c").read_bytes().replace(b"\n", b"\r\n").replace(b"    ", b"\t"))
        TARGETS["arm64"].compile([source], self.directory / "app", ["-O1", "-g"])
        self.sim("run", "app", "--profile", "-q")
        listing = self.text("annotate", "often")
        self.assertIn("sink = -1; /* Line 12. */\n", listing)
        source.parent.rename(self.directory / "new")
        self.assertIn("--source-dir", self.text("annotate", "often"))
        self.assertEqual(self.text("annotate", "often", "--source-dir", "new"), listing)

    def test_damaged_debug_information_costs_only_the_lines(self):
        (self.directory / "junk").write_bytes(b"\xf0" * 300)
        run_tool([TARGETS["armhf"].tool("objcopy"), "--update-section", ".debug_line=junk", self.built / "lines",
                  "lines"],
                 self.directory)
        said = self.sim("run", "lines", "--profile", "-q").stderr
        self.assertRegex(said, r"\Asim: lines gets no source lines[^\n]*\n\Z")
        self.assertEqual(self.report()["totals"], self.whole["totals"])


class Tables(ReportCase):
    def test_callers_callees_and_the_tree(self):
        self.assertRegex(self.text("report", "--callers", "often"),
                         rf"4,000  often\n.* 3,000 +called by main\n.* 1,000 +called by {re.escape(HOSTILE)}\n\Z")
        self.assertNotIn("called by", self.text("report", "--callees", "main"))
        self.assertRegex(self.text("report", "--tree", "--min-percent", "1"),
                         r" 1 +[\d,]+( +)main\n.* 3,000 +[\d,]+\1 often\n")
        ranked = re.findall(r" (main|often)$", self.text("report", "--inclusive"), re.M)
        self.assertEqual(ranked, ["main", "often"])

    def test_filters(self):
        self.assertEqual({row["object"] for row in self.json("--object", "libc.so*")["functions"]}, {"libc.so.6"})
        self.assertEqual({row["name"] for row in self.json("--file", "lines.c")["functions"]},
                         {"main", "often", HOSTILE})
        self.assertEqual(self.json("--top", "3")["functions"], self.whole["functions"][:3])
        focused = self.json("--focus", "a;b*")
        self.assertEqual(focused["totals"], self.functions[HOSTILE]["inclusive"])
        self.assertEqual([row["calls"] for row in focused["functions"] if row["name"] == "often"], [1000])

    def test_mistakes(self):
        self.assert_refused(["annotate", "oftn"], 2, "did you mean often")
        self.assert_refused(["report", "--callers", "inlined"], 2, "only inlined")
        self.assert_refused(["report", "--object", "libc.so.7"], 2, "libc.so.6")
        self.assert_refused(["report", "--thread", "5"], 2, "--by thread")
        self.assert_refused(["report", "--sort", "bananas"], 2, "instructions, cycles")
        self.assert_refused(["report", "--format", "svg", "--top", "5"], 2, "--focus")

    def on_terminal(self, words, **variables):
        ours, theirs = pty.openpty()
        with open(ours, "rb", buffering=0) as terminal:
            with subprocess.Popen([simulator(), *words], cwd=self.directory, stdout=theirs, env=variables):
                os.close(theirs)
                text = b""
                try:
                    while part := terminal.read(4096):
                        text += part
                except OSError:  # That is how a terminal says that the other side has gone.
                    pass
        return text.decode()

    def test_a_terminal_gets_colour_and_lines_that_fit(self):
        for words in (["report"], ["report", "--by", "line"], ["report", "--tree"], ["annotate", "often"]):
            with self.subTest(words):
                self.assertNotIn("\033", self.text(*words))
                self.assertIn("\033[1m", self.on_terminal(words))
                plain = self.on_terminal(words, NO_COLOR="1", COLUMNS="72")
                self.assertNotIn("\033", plain)
                self.assertLessEqual(max(map(len, plain.splitlines())), 72)


class Exports(ReportCase):
    def test_callgrind_annotate_shows_our_totals(self):
        def figures(*options):
            text = run_tool(["callgrind_annotate", "--auto=no", "--threshold=100", "--show=Cycles,Ir", *options,
                             self.export("callgrind")])
            rows = re.findall(r"^ *([\d,]+) \(.*?\) +[\d,]+ \(.*?\) +(?:\S*?:)?(.*?)(?: \[\S+\])?$", text, re.M)
            return {name: int(cycles.replace(",", "")) for cycles, name in rows}

        own, inclusive = figures(), figures("--inclusive=yes")
        self.assertEqual(own["PROGRAM TOTALS"], self.whole["totals"]["cycles"])
        for name in ("main", "often", HOSTILE, "exit"):
            self.assertEqual((own[name], inclusive[name]), (self.cycles(name), self.cycles(name, "inclusive")))

    def test_pprof_shows_our_totals(self):
        text = run_tool(["go", "tool", "pprof", "-top", "-nodefraction=0", self.export("pprof")])
        self.assertIn(f"100% of {self.whole['totals']['cycles']} total", text)
        for name in ("main", "often", HOSTILE, "exit"):
            self.assertRegex(text,
                             rf" {self.cycles(name)} .* {self.cycles(name, 'inclusive')} +\S+%  {re.escape(name)}\n")
        (line,) = (row for row in self.json("--by", "line")["rows"] if row["line"] == 12)
        text = run_tool(["go", "tool", "pprof", "-top", "-lines", "-nodefraction=0", self.export("pprof")])
        self.assertRegex(text, rf" {line['self']['cycles']} .* often \S+lines.c:12\n")

    def test_folded_stacks_add_up(self):
        stacks = dict(line.rsplit(" ", 1) for line in self.export("folded").read_text().splitlines())
        self.assertEqual(sum(map(int, stacks.values())), self.whole["totals"]["cycles"])
        self.assertEqual({stack.split(";main;")[1] for stack in stacks if stack.endswith("often")},
                         {"often", HOSTILE.replace(";", "\\x3b") + ";often"})

    def test_the_flame_graph_is_xml_with_boxes_in_proportion(self):
        boxes = {box[0].text.split("\n")[0]: float(box[1].get("width"))
                 for box in ElementTree.parse(self.export("svg")).iter("{http://www.w3.org/2000/svg}g")}
        for name in ("main", HOSTILE):
            self.assertAlmostEqual(boxes[name] / boxes["all"],
                                   self.cycles(name, "inclusive") / self.whole["totals"]["cycles"], 4)

    def test_gprof_reads_one_library(self):
        gmon, symbols = (self.export(name, "--object", "libc.so.6") for name in ("gmon", "gmon-syms"))
        text = run_tool([TARGETS["armhf"].tool("gprof"), "-b", "-p", "-S", symbols,
                         "/usr/arm-linux-gnueabihf/lib/libc.so.6", gmon])
        (library,) = (row for row in self.json("--by", "object")["rows"] if row["object"] == "libc.so.6")
        self.assertEqual(sum(map(int, re.findall(r"^ *[\d.]+ +[\d.]+ +(\d+)\.00 ", text, re.M))),
                         library["self"]["cycles"])


class Scale(SimCase):
    def test_a_million_levels_and_a_million_arcs(self):
        binary = TARGETS["arm64"].compile([GUESTS / "vast.c"], self.directory / "vast", ["-O0"])
        self.sim("run", binary, "--profile", "-q")
        self.assertRegex(self.sim("report", "--callers", "recurse").stdout, r" 999,999 +called by recurse")
        report = json.loads(self.sim("report", "--format=json", "--function", "callee_777", "--function",
                                     "main").stdout)
        self.assertEqual([arc["count"] for arc in report["arcs"] if arc["callee"] == "callee_777"], [1] * 1000)
        self.assertEqual([arc["count"] for arc in report["arcs"] if arc["callee"].startswith("caller_")], [1000] * 1000)
        self.assertEqual((report["guesses"], report["truncated"]["cycles"]), (0, 0))
