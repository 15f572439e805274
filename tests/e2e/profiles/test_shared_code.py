"""Identical functions that were given one copy of their code keep all their names."""

import signal

from scripts.simtools.common import run_tool
from tests.e2e.common.sim_case import SimCase

SOURCE = """
volatile int total, never;
#define ADDER(name) __attribute__((noinline)) void name(int n) { while (n--) total += n; }
ADDER(add_ants) ADDER(add_beetles) ADDER(add_crickets) ADDER(add_dragonflies) ADDER(add_grasshoppers)
#ifndef __cplusplus
void __add_inside(int n) __attribute__((alias("add_ants")));
void weakly_added(int n) __attribute__((weak, alias("add_ants")));
#else
struct Hive { Hive(); };
__attribute__((noinline)) Hive::Hive() { total = 5; }
#endif
int main(void)
{
    if (never)
        add_ants(1), add_beetles(1), add_crickets(1), add_dragonflies(1);
#ifdef __cplusplus
    Hive hive;
#endif
    add_grasshoppers(ROUNDS);
}
"""
TITLE = "add_ants (also add_beetles, add_crickets, add_dragonflies and 1 more)"
LAST = "add_grasshoppers"


class SharedCode(SimCase):
    def link(self, text=SOURCE, rounds=1000, icf="all", language="c"):
        (self.directory / "insects.c").write_text(text)
        run_tool(["clang", "--target=aarch64-linux-gnu", "-O1", "-g", "-ffunction-sections", "-fuse-ld=lld", "-static",
                  f"-Wl,--icf={icf}", f"-DROUNDS={rounds}", "-x", language, "insects.c", "-o", "insects"],
                 self.directory)

    def profile(self, output, **choices):
        self.link(**choices)
        self.sim("run", "insects", "-q", "-o", output)

    def test_reports_show_the_names_but_no_second_spelling(self):
        self.profile("a")
        self.sim("merge", "a", "-o", "sum")
        for words in (["a"], ["sum"], ["a", "--format", "folded"], ["a", "--format", "callgrind"]):
            with self.subTest(words):
                text = self.sim("report", *words).stdout
                self.assertIn("add_ants (also add_beetles", text)
                self.assertNotRegex(text, "__add_inside|weakly_added")
        shared = {row["name"]: row["also"] for row in self.report("a")["functions"] if "also" in row}
        self.assertEqual(shared, {"add_ants": ["add_beetles", "add_crickets", "add_dragonflies", LAST]})

    def test_the_variants_of_a_constructor_are_one_function(self):
        self.profile("a", language="c++")
        rows = {row["name"]: row.get("also") for row in self.report("a")["functions"]}
        self.assertIsNone(rows["Hive::Hive()"])
        self.assertIn(f"{LAST}(int)", rows["add_ants(int)"])

    def test_any_name_finds_the_function(self):
        self.profile("a")
        for name in (LAST, "*hoppers", "__add_inside"):
            with self.subTest(name):
                self.assertIn(TITLE, self.sim("annotate", name, "a").stdout)
                self.assertIn("add_ants", self.sim("report", "a", "--focus", name).stdout)
                self.sim("run", "insects", "-q", "-o", "only", "--only", name)
                self.assertEqual([row["name"] for row in self.report("only")["functions"]
                                  if row["self"]["instructions"]], ["add_ants"])
        self.assert_refused(["annotate", "weakly*", "a"], 2, "no function")

    def test_a_backtrace_has_the_names(self):
        self.link(SOURCE.replace("total += n", "*(volatile int *)8 = n"))
        self.assertIn(f"in {TITLE}+0x", self.sim("run", "insects", status=128 + signal.SIGSEGV).stderr)

    def test_a_trace_has_the_names(self):
        self.link(rounds=1)
        self.assertIn(f" {TITLE}+0x0\n", self.sim("run", "insects", "--trace").stderr)

    def test_a_limit_follows_a_function_into_shared_code_and_out(self):
        for old, new in (("none", "all"), ("all", "none"), ("all", "all")):
            with self.subTest(old=old, new=new):
                self.profile("old", icf=old)
                self.profile("same", icf=new)
                self.profile("slow", icf=new, rounds=2000)
                self.sim("diff", "old", "same", "--limit", f"{LAST}:instructions=1%")
                self.sim("diff", "old", "slow", "--limit", f"{LAST}:instructions=1%", status=1)
