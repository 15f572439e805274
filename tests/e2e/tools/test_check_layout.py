"""The layout checker must pass a clean tree, and report each kind of fault that is put into it."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from scripts.simtools.common import ROOT

ROWS = ("support/base/", "cpu/ir/", "cpu/arm/", "cpu/ppc/", "cpu/jit/x86/", "cpu/engine/", "sim/linux/", "sim/board/")


def includes(*headers):
    return "".join(f'#include "{header}"\n' for header in headers)


def layout(*rows):
    return {"docs/layout.md": "".join(f"| `{row}` | A job |\n" for row in rows)}


def module(path, *headers):
    """A header that declares one function, and the file that defines it and includes the other headers."""
    function = f"void {Path(path).name}(void)"
    return {f"{path}.h": f"{function};\n", f"{path}.c": includes(f"{path}.h", *headers) + f"{function}\n{{\n}}\n"}


def empty_files(folder, count, suffix):
    return {f"{folder}/file{number}{suffix}": "" for number in range(count)}


CLEAN = {
    **layout(*ROWS),
    **module("support/base/alloc"),
    **module("cpu/ir/build", "support/base/alloc.h"),
    **module("cpu/arm/arm", "cpu/ir/build.h"),
    **module("cpu/ppc/ppc", "cpu/ir/build.h"),
    **module("cpu/jit/x86/emit"),
    **module("cpu/engine/engine", "cpu/ir/build.h"),
    **module("sim/linux/kernel", "cpu/arm/arm.h", "cpu/ppc/ppc.h"),
    **module("sim/board/board", "cpu/arm/arm.h"),
}


class LayoutTest(unittest.TestCase):
    def faults(self, changes, *folders):
        """The checker reads the tree that holds it, so a copy of it goes into the clean tree with the changes."""
        with tempfile.TemporaryDirectory() as root:
            shutil.copytree(ROOT / "scripts", Path(root, "scripts"))
            for name, text in (CLEAN | changes).items():
                Path(root, name).parent.mkdir(parents=True, exist_ok=True)
                Path(root, name).write_text(text)
            result = subprocess.run([sys.executable, "-m", "scripts.check_layout", *folders], cwd=root,
                                    capture_output=True, text=True)
        self.assertEqual(result.returncode, 1 if result.stderr else 0, result.stderr)
        return result.stderr.splitlines()

    def assert_fault(self, changes, *phrases):
        faults = self.faults(changes)
        self.assertEqual(len(faults), 1, faults)
        for phrase in phrases:
            self.assertIn(phrase, faults[0])

    def test_a_clean_tree_passes(self):
        self.assertEqual(self.faults({}), [])

    def test_a_row_without_a_folder(self):
        self.assert_fault(layout(*ROWS, "sim/gone/"), "sim/gone/", "no such source")

    def test_a_folder_without_a_row(self):
        self.assert_fault({"sim/new/new.c": ""}, "sim/new/new.c", "give its folder a row")

    def test_an_include_that_is_not_from_the_root(self):
        self.assert_fault(module("cpu/ir/fold", "build.h"), "cpu/ir/fold.c: build.h", "from the repository root")

    def test_an_include_of_a_later_folder(self):
        self.assert_fault(module("cpu/ir/fold", "cpu/engine/engine.h"), "cpu/engine/ comes after cpu/ir/")
        self.assert_fault(module("support/base/bits", "cpu/ir/build.h"), "cpu/ir/ comes after support/base/")

    def test_folders_that_must_not_know_each_other(self):
        self.assert_fault(module("cpu/ppc/ppc", "cpu/arm/arm.h"), "cpu/ppc/ and cpu/arm/ do not know each other")
        self.assert_fault(module("sim/board/board", "sim/linux/kernel.h"), "sim/board/ and sim/linux/ do not know")

    def test_an_include_of_a_private_header(self):
        for header in ("cpu/jit/x86/emit.h", "cpu/arm/arm.h", "cpu/ppc/ppc.h"):
            with self.subTest(header):
                self.assert_fault(module("cpu/engine/engine", header), header, "are private")

    def test_too_many_files_in_a_folder_of_source(self):
        self.assertEqual(self.faults(empty_files("cpu/ir", 23, ".c")), [])  # The module `build` is two more.
        self.assert_fault(empty_files("cpu/ir", 24, ".c"), "cpu/ir/: has 26 files")

    def test_too_many_files_in_another_folder(self):
        for folder, suffix in (("tests", ".py"), ("tests/unit/arm", ".c"), ("benches/programs", ".lua"),
                               ("scripts/more", ".sh"), ("docs/guides", ".md"), ("examples", ".c")):
            with self.subTest(folder):
                self.assertEqual(self.faults(empty_files(folder, 25, suffix)), [])
                self.assert_fault(empty_files(folder, 26, suffix), f"{folder}/: has 26 files")

    def test_compiled_python_is_not_counted(self):
        self.assertEqual(self.faults(empty_files("tests/__pycache__", 26, ".pyc")), [])

    def test_files_beside_folders(self):
        door = layout(*ROWS, "cpu/jit/") | empty_files("cpu/jit", 2, ".h")
        self.assertEqual(self.faults(door), [])
        self.assert_fault(door | {"cpu/jit/third.h": ""}, "cpu/jit/: has folders")
        self.assert_fault(layout(*ROWS, "cpu/jit/") | {"cpu/jit/code.c": ""}, "cpu/jit/: has folders")

    def test_modules_that_use_each_other(self):
        cycle = module("cpu/ir/build", "cpu/ir/fold.h") | module("cpu/ir/fold", "cpu/ir/build.h")
        self.assert_fault(cycle, "modules use each other", "cpu/ir/build.h", "cpu/ir/fold.h")

    def test_a_cycle_through_a_header_of_types(self):
        cycle = module("cpu/ir/build", "cpu/ir/types.h") | module("cpu/ir/fold", "cpu/ir/build.h")
        self.assertEqual(self.faults(cycle | {"cpu/ir/types.h": ""}), [])
        self.assert_fault(cycle | {"cpu/ir/types.h": includes("cpu/ir/fold.h")}, "modules use each other")

    def test_a_cycle_through_the_second_file_of_a_module(self):
        self.assert_fault(module("cpu/ir/fold", "cpu/ir/build.h") | {
            "cpu/ir/build.h": "void build(void);\nvoid finish(void);\n",
            "cpu/ir/finish.c": includes("cpu/ir/build.h", "cpu/ir/fold.h") + "void finish(void)\n{\n}\n",
        }, "modules use each other")

    def test_only_the_folders_asked_for_are_reported(self):
        self.assertEqual(self.faults({"sim/new/new.c": ""}, "cpu"), [])
        self.assertEqual(len(self.faults({"sim/new/new.c": ""}, "cpu", "sim")), 1)
