"""Files as users have stored them, which every later release must open whole. Never rewrite one: add a directory."""

import configparser
import json
import re
from pathlib import Path

from tests.e2e.common.firmware_case import bare_image
from tests.e2e.common.sim_case import SimCase

FIRST = Path(__file__).parents[2] / "fixtures/1"
SECOND = Path(__file__).parents[2] / "fixtures/2"


class FirstFormatTest(SimCase):
    def test_a_profile_of_threads_and_processes(self):
        """family.c, beside it, is its program."""
        path = FIRST / "family.profile"
        report = self.report(path)
        self.assertEqual((report["core"], report["timing"]), ("cortex-a7", "detailed"))
        self.assertEqual(report["ending"], {"reason": "exit", "status": 3})
        self.assertEqual((len(report["processes"]), len(report["threads"])), (2, 3))
        self.assertEqual({arc["caller"]: arc["count"] for arc in report["arcs"] if arc["callee"] == "work"},
                         {"main": 5, "in_thread": 7, "in_child": 11})

        lines = json.loads(self.sim("report", path, "--by", "line", "--top", "0", "--format", "json").stdout)["rows"]
        self.assertIn(("family.c", 10), {(row.get("file"), row.get("line")) for row in lines})
        self.assertIn("in_thread", self.sim("report", path, "--format", "trace").stdout)

    def test_a_profile_of_firmware(self):
        """Of examples/firmware/tasks.c."""
        report = self.report(FIRST / "tasks.profile")
        self.assertLessEqual({"SysTick", "PendSV"}, {interrupt["name"] for interrupt in report["interrupts"]})
        self.assertTrue(report["stacks"])

    def test_a_core_file_keeps_every_key(self):
        def keys(text):
            parser = configparser.ConfigParser(inline_comment_prefixes=";", interpolation=None)
            parser.read_string(re.sub(r"(\d+)K\b", lambda size: str(int(size[1]) * 1024), text))
            return {(name, key, word) for name in parser for key in parser[name] for word in parser[name][key].split()}

        stored = keys((FIRST / "core.ini").read_text())
        self.assertGreater(len(stored), 50)
        self.assertEqual(stored - keys(self.sim("cores", FIRST / "core.ini").stdout), set())

    def test_a_board_file(self):
        image = bare_image("""
            .syntax unified
            .thumb
            .word 0x20001000, _start
            .globl _start
            .thumb_func
            _start: ldr r0, =0x40001000
                    ldr r1, [r0]
                    str r1, [r0, #0x100]
                    b .""", "-mcpu=cortex-m3")
        result = self.sim("run", image, "--board", FIRST / "board.ini", "--profile", "-q")
        self.assertEqual(result.stdout, "A")
        self.assertEqual(self.report()["core"], "cortex-m4")


class FoldedFormatTest(SimCase):
    def test_a_profile_with_folded_stacks(self):
        """Of fixtures/1/family.c, built with -O0 and run with --max-stacks 8."""
        report = json.loads(self.sim("report", SECOND / "folded.profile", "--by", "thread", "--format", "json").stdout)
        self.assertGreater(report["folded"]["cycles"], 0)
        self.assertEqual({arc["caller"]: arc["count"] for arc in report["arcs"] if arc["callee"] == "work"},
                         {"main": 5, "in_thread": 7, "in_child": 11})
        self.assertEqual([f["calls"] for thread in report["threads"] for f in thread["functions"]
                          if f["name"] == "work"], [5, 7, 11])
        for thread in report["threads"]:
            self.assertEqual(sum(f["self"]["cycles"] for f in thread["functions"]), thread["totals"]["cycles"])
