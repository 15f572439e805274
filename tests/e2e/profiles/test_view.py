"""The viewer: its pictures, its real window, and the timeline that it shows."""

import collections
import itertools
import json
import os
import re
import struct
import zlib
from pathlib import Path

from scripts.simtools.common import ROOT
from scripts.simtools.screen import open_window
from tests.e2e.common.firmware_case import newlib_image
from tests.e2e.common.profile_file import decode_numbers, encode_numbers, read_sections, write_sections
from tests.e2e.common.sim_case import SimCase, guest

HERE = Path(__file__).parent
SELECTED = bytes.fromhex("963a4b")  # Blue, green and red, as a BMP file has them.
LEAST_PATCH = 8  # Pixels each way. Outlines and letters are thinner.


def read_bitmap(path):
    """Its rows of pixels, from the top."""
    data = path.read_bytes()
    magic, offset, width, height, depth = struct.unpack_from("<2s8xI4xii2xH", data)
    assert (magic, depth) == (b"BM", 24)
    stride = (3 * width + 3) // 4 * 4
    return [data[offset + y * stride:][:3 * width] for y in reversed(range(height))]


def selected_patches(rows):
    """The middle of each wide patch in the colour of the selection, from the top."""
    run = re.compile(b"(?:%s){%d,}" % (re.escape(SELECTED), 4 * LEAST_PATCH))
    middles = [(y, (found := run.search(row)) and sum(found.span()) // 6) for y, row in enumerate(rows)]
    bands = [list(band) for is_patch, band in itertools.groupby(middles, lambda row: bool(row[1])) if is_patch]
    return [band[len(band) // 2][::-1] for band in bands if len(band) >= LEAST_PATCH]


class ViewCase(SimCase):
    def profile(self, *flags, output="."):
        """`bulk` loops a million times, and then `parse` a tenth as often."""
        self.sim("run", guest("armhf", HERE / "gate/work.c", "-g", *flags), "-q", "-o", output)

    def picture(self, *words):
        self.sim("view", *words, "--screenshot", "view.bmp", env={**os.environ, "DISPLAY": ""})
        return read_bitmap(self.directory / "view.bmp")


class FormatTest(ViewCase):
    def test_the_format_follows_the_name(self):
        self.profile()
        rows = self.picture()
        self.sim("view", "--screenshot", "view.PNG")
        data = (self.directory / "view.PNG").read_bytes()
        self.assertEqual(struct.unpack_from(">8s4x4sIIBB", data),
                         (b"\x89PNG\r\n\x1a\n", b"IHDR", len(rows[0]) // 3, len(rows), 8, 2))
        # Whatever a row's filter, the first pixel of all is stored as it is, after the filter's number.
        first_pixel = zlib.decompressobj().decompress(data[data.index(b"IDAT") + 4:], 4)[1:]
        self.assertEqual(first_pixel, rows[0][2::-1])
        for name in ("view.jpg", "view.svg", "view", "a.png/view"):
            self.assert_refused(["view", "--screenshot", name], 2, ".png or .bmp")
            self.assertFalse((self.directory / name).exists())


class WindowTest(ViewCase):
    def setUp(self):
        super().setUp()
        self.profile()
        self.window = self.enterContext(open_window([self.directory]))
        self.window.await_selection("bulk")

    def test_a_click_where_a_function_is_drawn_selects_it(self):
        box, span, row = selected_patches(self.picture("--select", "parse"))
        bulk_box = selected_patches(self.picture())[0]
        for place in (box, span, row):
            self.window.click(*place)
            self.window.await_selection("parse")
            self.window.click(*bulk_box)
            self.window.await_selection("bulk")

        # Once zoomed to, it lies where its neighbour did.
        self.window.click(*box, times=2)
        self.window.await_selection("parse")
        self.window.press("Up")
        self.window.await_selection("main")
        self.window.click(*bulk_box)
        self.window.await_selection("parse")
        self.assertEqual(self.window.quit(), "")

    def test_keys_move_search_and_go_back(self):
        for keys, selection in ((["Down"], "parse"), (["Tab", "Return"], "main"), (["BackSpace"], "parse"),
                                (["slash", "B", "u", "l", "Return"], "bulk"),
                                (["Escape", "question", "End", "Down"], "parse"),  # End only hides the help.
                                (["ctrl+f", *"main", "Return", "Escape", "3", "Home"], "_start")):
            self.window.press(*keys)
            self.window.await_selection(selection)
        self.assertEqual(self.window.quit(), "")

    def test_the_layout_follows_the_size_of_the_window(self):
        box = selected_patches(self.picture("--select", "parse", "--size", "800x600"))[0]
        self.window.command("windowsize", "--sync", "%1", 800, 600)
        self.window.press("Down", "Tab", "Return")
        self.window.await_selection("main")
        self.window.click(*box)
        self.window.await_selection("parse")
        self.assertEqual(self.window.quit(), "")


class PictureTest(ViewCase):
    def test_a_scale_enlarges_everything(self):
        self.profile()
        plain, dense = (self.picture("--size", "800x600", "--scale", scale) for scale in "12")
        self.assertEqual((len(dense[0]) // 3, len(dense)), (1600, 1200))
        for (_, y), (_, dense_y) in zip(selected_patches(plain), selected_patches(dense), strict=True):
            self.assertAlmostEqual(dense_y, 2 * y, delta=8)

    def test_a_comparison_is_warm_where_it_grew_and_blue_where_it_shrank(self):
        self.profile(output="short")
        self.profile("-DTRIPS=200000", output="long")
        for old, new, grew in (("short", "long", True), ("long", "short", False)):
            x, y = selected_patches(self.picture(new, "--select", "parse"))[0]
            blue, _, red = self.picture(old, new, "--select", "main")[y][3 * x:3 * x + 3]
            self.assertGreater(red - blue if grew else blue - red, 50)

    def test_a_profile_without_a_timeline_opens(self):
        self.profile()
        self.sim("merge", ".", ".", "-o", "merged")
        self.assertEqual(len(selected_patches(self.picture("merged"))), 2)
        self.assert_refused(["report", "merged", "--format", "trace"], 2, "has no timeline")

    def test_other_commands_do_not_load_sdl(self):
        loaded = self.sim("cores", env={"LD_DEBUG": "files"}).stderr
        self.assertIn("libelf", loaded)
        self.assertNotIn("SDL", loaded)


class BadInputTest(ViewCase):
    def refusal(self, *words, **variables):
        environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        message = self.sim("view", *words, status=2, env={**environment, **variables}).stderr
        self.assertRegex(message, r"\Asim: [^\n]+\n\Z")
        return message

    def test_no_display(self):
        self.profile()
        self.assertRegex(self.refusal(XDG_RUNTIME_DIR=""), "no display.*--screenshot")

    def test_no_font(self):
        self.profile()
        (self.directory / "fonts.conf").write_text(f"<fontconfig><cachedir>{self.directory}</cachedir></fontconfig>")
        self.assertRegex(self.refusal("--screenshot", "a.bmp", FONTCONFIG_FILE=self.directory / "fonts.conf"),
                         "no font; install")
        self.assertIn("cannot use gmon.out as a font", self.refusal("--screenshot", "a.bmp", "--font", "gmon.out"))

    def test_no_sdl(self):
        self.profile()
        (self.directory / "libSDL2-2.0.so.0").touch()
        self.assertIn("needs the package libsdl2-2.0-0", self.refusal(LD_LIBRARY_PATH=self.directory))

    def test_a_missing_damaged_or_empty_profile(self):
        self.assertIn("sim.profile", self.refusal())
        self.profile()
        path = self.directory / "sim.profile"
        sections = read_sections(path)
        write_sections(path, {**sections, b"time": encode_numbers([1, 0, 1, 99, 0, 256, 1])})  # No thread 99.
        self.assertRegex(self.refusal(), "damaged.*timeline")
        path.write_bytes(path.read_bytes()[:100])
        self.assertRegex(self.refusal(), "cut short|truncated")
        self.sim("run", guest("armhf", HERE / "gate/work.c", "-g"), "--instr-atstart=no", "--profile", "-q", status=125)
        self.assertIn("is empty", self.refusal())

    def test_bad_options(self):
        self.profile()
        for words, phrase in ((["--size", "10x10"], "give a size"), (["--scale", "nan"], "give a factor"),
                              (["--select", "absent"], "absent"), (["--sort", "smiles"], "smiles"),
                              (["--screenshot", "no/where.bmp"], "no/where.bmp")):
            self.assertIn(phrase, self.refusal(*words))


class TimelineTest(ViewCase):
    def slices(self):
        """From the trace: the microseconds for which each function was open, on each named thread."""
        events = json.loads(self.sim("report", "--format", "trace").stdout)["traceEvents"]
        names = {event["tid"]: event["args"]["name"] for event in events if event.get("name") == "thread_name"}
        stacks, last, totals = collections.defaultdict(list), collections.Counter(), collections.Counter()
        for event in (event for event in events if event["ph"] != "M"):
            thread, stack = names[event["tid"]], stacks[event["tid"]]
            self.assertGreaterEqual(event["ts"], last[event["tid"]])
            for name in {None, *stack} if stack else ():
                totals[thread, name] += event["ts"] - last[event["tid"]]
            last[event["tid"]] = event["ts"]
            stack.append(event["name"]) if event["ph"] == "B" else stack.pop()
        self.assertFalse(any(stacks.values()))
        return totals

    def stored(self):
        count, *numbers, _, mhz = decode_numbers(read_sections(self.directory / "sim.profile")[b"time"])
        return count, mhz

    def test_samples_agree_with_the_exact_costs(self):
        self.profile()
        slices, (_, mhz) = self.slices(), self.stored()
        for function in (row for row in self.report()["functions"] if row["name"] in ("main", "bulk", "parse")):
            self.assertAlmostEqual(slices["work", function["name"]] * mhz / function["inclusive"]["cycles"], 1,
                                   delta=0.02)

    def test_each_task_and_interrupt_has_exactly_its_cycles(self):
        image = newlib_image("cortex-m4", ROOT / "examples/firmware/tasks.c")
        for timing in ("fast", "detailed"):
            self.sim("run", image, "--profile", "--timing", timing)
            slices, (_, mhz) = self.slices(), self.stored()
            self.assertEqual({thread: round(time * mhz) for (thread, name), time in slices.items() if not name},
                             {thread["name"]: thread["totals"]["cycles"] for thread in self.report()["threads"]})

    def test_a_longer_run_has_no_more_spans(self):
        for trips in (100_000, 100_000_000):
            self.profile(f"-DTRIPS={trips}")
            self.assertIn(self.stored()[0], range(1024, 2049))
