"""--cpus, and what a program learns of its processors."""

import csv
from pathlib import Path

from tests.e2e.common.sim_case import SimCase, guest

SOURCE = Path(__file__).parent / "ask.c"
CPU = "/sys/devices/system/cpu"


def ask(target="arm64"):
    return guest(target, SOURCE, "-pthread")


class CpusTest(SimCase):
    def test_every_way_of_asking_agrees(self):
        for target in ("armhf", "powerpc", "arm64", "ppc64", "ppc64el"):
            for command, count in (("run", "70"), ("exec", "1"), ("exec", "33")):
                with self.subTest(target=target, command=command, count=count):
                    self.sim(command, "--cpus", count, ask(target), count)

    def test_the_default_is_four(self):
        self.sim("run", ask(), "4")
        self.sim("exec", ask(), "4")

    def test_masks_have_the_format_of_cpuset_7(self):
        files = (f"{CPU}/cpu32/topology/thread_siblings", f"{CPU}/cpu0/topology/core_siblings", "/proc/self/status")
        lines = self.sim("run", "--cpus", "38", ask(), "38", *files).stdout.splitlines()
        self.assertEqual(lines[:2], ["01,00000000", "3f,ffffffff"])
        self.assertIn("Cpus_allowed:\t20,00000000", lines)

    def test_caches_and_the_clock_are_the_cores(self):
        figures = ("l1d.size=16K", "l1d.ways=2", "l2.size=512K", "core.mhz=1234")
        expected = {
            "cache/index0/type": "Data", "cache/index0/size": "16K", "cache/index0/number_of_sets": "128",
            "cache/index0/shared_cpu_list": "2", "cache/index1/type": "Instruction", "cache/index1/level": "1",
            "cache/index2/level": "2", "cache/index2/type": "Unified", "cache/index2/size": "512K",
            "cache/index2/shared_cpu_list": "0-3", "cpufreq/cpuinfo_max_freq": "1234000",
        }
        output = self.sim("run", "--core", "cortex-a53", *(f"--set={figure}" for figure in figures), ask(), "4",
                          *(f"{CPU}/cpu2/{name}" for name in expected), f"{CPU}/cpu2/cache/index3/size").stdout
        self.assertEqual(output.splitlines(), list(expected.values()))

    def test_the_profile_records_it(self):
        self.profile_in_each_engine(ask(), "--cpus", "2", "2", engines=("interp", "jit"))
        self.sim("run", ask(), "4", "--output", "usual")
        self.assertIn("only the new run had `--cpus 2`", self.sim("diff", "usual", "sim.profile").stdout)

    def test_a_sweep_varies_it(self):
        output = self.sim("sweep", guest("arm64"), "--cpus", "1,8", "--format", "csv").stdout
        self.assertEqual({row["cpus"] for row in csv.DictReader(output.splitlines())}, {"1", "8"})
        self.assertIn("`--cpus 8`", self.sim("diff", "sim-sweep/cpus=1", "sim-sweep/cpus=8").stdout)

    def test_a_bad_number(self):
        for value in ("0", "1025", "1.5", "many"):
            self.assert_refused(["run", ask(), "--cpus", value], 125, "--cpus", "from 1 to 1024")
        self.assert_refused(["sweep", ask(), "--cpus", "2,0"], 2, "--cpus", "from 1 to 1024")


class TurnsTest(SimCase):
    def test_turns_grow_for_threads_that_compute_but_not_beside_one_that_spins(self):
        for target in ("armhf", "arm64", "ppc64"):
            program = guest(target, SOURCE.with_name("turns.c"), "-pthread")
            computing, spinning = (int(self.sim("run", program, scene, "--timing", "fast").stdout)
                                   for scene in ("work", "spin"))
            self.assertLess(3 * computing, spinning, target)

    def test_the_engines_agree_on_their_growth(self):
        program = guest("armhf", SOURCE.with_name("turns.c"), "-pthread")
        self.profile_in_each_engine(program, "--timing", "fast", "--max-instructions", "3e7", status=124,
                                    engines=("interp", "jit"))
