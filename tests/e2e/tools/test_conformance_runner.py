"""The conformance runner must notice each way in which a simulator can be wrong. Shell scripts stand in for sim."""

import tempfile
import unittest
from pathlib import Path

from scripts.simtools.targets import TARGETS
from tests.conformance.check import Checker, Verdict
from tests.conformance.dejagnu import read_directives
from tests.conformance.suites import SUITES


class CheckerTest(unittest.TestCase):
    def test_verdicts(self):
        program = next(SUITES["torture"].programs(TARGETS["armhf"], "O2"))
        listed = {f"torture/*/{program.name}": "a reason"}
        cases = [  # The script is called as: run PROGRAM --engine ENGINE --profile -q
            ("correct", 'qemu-arm "$2" && echo same >sim.profile', {}, Verdict.PASSED),
            ("one engine fails", 'echo same >sim.profile; test "$4" = interp', {}, Verdict.FAILED),
            ("crashes", "echo same >sim.profile; kill -SEGV $$", {}, Verdict.FAILED),
            ("never ends", "echo same >sim.profile; while :; do :; done", {}, Verdict.FAILED),
            ("writes no profile", "true", {}, Verdict.FAILED),
            ("profiles differ", 'echo "$4" >sim.profile', {}, Verdict.FAILED),
            ("fails as listed", "false", listed, Verdict.EXCEPTED),
            ("passes though listed", "echo same >sim.profile", listed, Verdict.FAILED),
        ]
        for name, script, exceptions, verdict in cases:
            with self.subTest(name), tempfile.TemporaryDirectory() as scratch:
                sim = Path(scratch) / "sim"
                sim.write_text(f"#!/bin/sh\n{script}\n")
                sim.chmod(0o755)
                checker = Checker(sim, ["interp", "jit"], profile=True, cpu_seconds=1, exceptions=exceptions)
                self.assertEqual(checker.check(program).verdict, verdict)


class DirectivesTest(unittest.TestCase):
    def test_selects_targets(self):
        cases = [
            ("/* { dg-do run } */", {"armhf", "powerpc", "ppc64el"}),
            ("/* { dg-do compile } */", set()),
            ("/* { dg-do run { target { powerpc*-*-linux* && lp64 } } } */", {"ppc64el"}),
            ("/* { dg-do run { target { arm*-*-* || { be && ilp32 } } } } */", {"armhf", "powerpc"}),
            ('/* { dg-skip-if "" { ! { arm*-*-* aarch64*-*-* } } } */', {"armhf"}),
            ("/* { dg-require-effective-target power10_hw } */", set()),
        ]
        for source, expected in cases:
            with self.subTest(source):
                names = {name for name in ("armhf", "powerpc", "ppc64el")
                         if read_directives(source, TARGETS[name], runs_by_default=True).runs}
                self.assertEqual(names, expected)

    def test_collects_the_options_that_apply(self):
        source = """/* { dg-options "-fwrapv -mdejagnu-cpu=power8" } */
                    /* { dg-options "-mno-mmx" { target x86_64-*-* } } */
                    /* { dg-additional-options { "-fpic" } { target fpic } } */"""
        directives = read_directives(source, TARGETS["ppc64"], runs_by_default=True)
        self.assertEqual(directives.options, ["-fwrapv", "-mcpu=power8"])
        self.assertEqual(directives.additional_options, ["-fpic"])
