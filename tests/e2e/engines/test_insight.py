"""What the simulator says of itself: --stats, --perf-map and --dump-code."""

import re
import subprocess
from pathlib import Path

from scripts.simtools.common import ROOT, run_tool, simulator
from scripts.simtools.targets import TARGETS
from tests.e2e.common.sim_case import PATIENCE, SimCase, guest

WORK = ROOT / "tests/e2e/profiles/gate/work.c"
VIDEO = ROOT / "benches/programs/video.c"


class InsightTest(SimCase):
    def test_none_changes_the_profile(self):
        self.sim("run", guest("armhf", WORK), "-o", "plain")
        said = self.sim("run", guest("armhf", WORK), "-o", "watched", "--stats", "--dump-code", "bulk").stderr
        self.assertEqual(*((self.directory / name / "sim.profile").read_bytes() for name in ("plain", "watched")))
        for phase in ("lifting", "compiling", "generated code", "helpers", "writing the profile"):
            self.assertIn(phase, said)

    def test_a_dump_has_the_function_s_instructions_as_objdump_has_them(self):
        for name in ("powerpc", "arm64"):
            binary = guest(name, WORK, "-Os")
            listing = run_tool([TARGETS[name].tool("objdump"), "--disassemble=bulk", binary])
            dump = self.sim("run", binary, "--engine", "jit", "--dump-code", "bulk").stderr
            self.assertEqual(set(re.findall(r"(?m)^  guest (\w+)", dump)), set(re.findall(r"(?m)^ *(\w+):\t", listing)))
            self.assertRegex(dump, r"\n    ir +v\d+:bool = COMPARE")
            self.assertRegex(dump, r"\n  host +\w+ +ret")

    def test_every_operation_in_a_dump_has_a_name(self):
        dump = self.sim("run", guest("arm64", VIDEO, "-O3"), "--dump-code", "*", "--", "1").stderr
        self.assertRegex(dump, r"VECTOR ADD [su]16")
        self.assertNotIn("(null)", dump)

    def test_a_dump_of_no_function_is_an_error(self):
        self.assert_refused(["run", guest("armhf", WORK), "--dump-code", "blk"], 125, "--dump-code", "mean bulk?")

    def test_the_perf_map_names_generated_code(self):
        with subprocess.Popen([simulator(), "run", guest("armhf", WORK), "--perf-map"]) as process:
            self.assertEqual(process.wait(PATIENCE), 0)
        path = Path(f"/tmp/perf-{process.pid}.map")
        self.addCleanup(path.unlink)
        rows = sorted((int(start, 16), int(size, 16), name)
                      for start, size, name in map(str.split, path.read_text().splitlines()))
        self.assertLessEqual({"guest:bulk", "guest:parse"}, {name for _, _, name in rows})
        for (start, size, _), (following, _, _) in zip(rows, rows[1:]):
            self.assertLessEqual(start + size, following)
