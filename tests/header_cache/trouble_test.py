"""Any trouble with a precompiled header is a compile without it."""
import os
import signal
import time
import unittest
from pathlib import Path

from client import kernel
from remote import TOOLKIT, WEIGHT, Remote, RemoteCase

SOURCE = kernel("*x = weight_7(1);", '#include "top.h"\n')
SLOW = (kernel("*x = __half(1);", "#include <cuda_fp16.h>\n#include <cuda/std/tuple>\n"), *TOOLKIT)


def with_small_disk(folder, size):
    script = 'mount -t tmpfs -o "size=$1" none "$0" && shift && exec "$@"'
    os.makedirs(folder, exist_ok=True)
    return ["unshare", "-rm", "sh", "-c", script, folder, size]


class Trouble(RemoteCase):
    def setUp(self):
        super().setUp()
        self.write({"top.h": WEIGHT})
        self.usual = self.once("off", SOURCE)

    def compile(self, **how):
        answer = self.once("disk", SOURCE, how=how)
        self.assert_same(answer, self.usual)
        return answer

    def test_a_damaged_file_is_made_again(self):
        def flip(data):
            return data[:len(data) // 2] + bytes([data[len(data) // 2] ^ 1]) + data[len(data) // 2 + 1:]
        self.compile()
        for damage in (flip, lambda data: data[:len(data) // 2], lambda data: b"", lambda data: data + b"x",
                       lambda data: bytes(len(data)), None):
            [entry] = self.entries()
            entry.write_bytes(damage(entry.read_bytes())) if damage else entry.unlink()
            self.assertTrue(self.compile().was_made)
            self.assertTrue(self.compile().was_reused)

    def test_each_record_may_be_damaged(self):
        self.compile()
        for record in list(Path("cache").glob("*/llvmcache-*")):
            record.write_bytes(record.read_bytes()[:-1])
            self.compile()
        self.compile()
        self.assertTrue(self.compile().was_reused)

    def test_another_entry_s_file_is_not_taken(self):
        self.compile()
        [ours] = self.entries()
        self.once("disk", "#define OTHER\n" + SOURCE)
        [other] = set(self.entries()) - {ours}
        other.replace(ours)
        self.assertTrue(self.compile().was_made)

    def test_a_writer_is_killed(self):
        self.compile()
        usual = self.once("off", *SLOW)
        for moment in ("*/draft-*", "*/draft-*/*"):
            with Remote("disk") as writer:
                writer.send(*SLOW)
                deadline = time.monotonic() + 60
                while not list(Path("cache").glob(moment)):
                    self.assertLess(time.monotonic(), deadline, writer.new_remarks())
                writer.process.send_signal(signal.SIGKILL)
        for _ in range(3):
            answer = self.once("disk", *SLOW)
            self.assert_same(answer, usual)
        self.assertTrue(answer.was_reused, answer.note)
        self.assertEqual(list(Path("cache").glob("*/draft-*")), [])

    def test_racers_make_one_entry(self):
        usual = self.once("off", *SLOW)
        racers = [self.start("disk") for _ in range(4)]
        for racer in racers:
            racer.send(*SLOW)
        answers = [racer.receive() for racer in racers]
        for answer in answers:
            self.assert_same(answer, usual)
        self.assertEqual((sum(answer.was_made for answer in answers), len(self.entries())), (1, 1))

    def test_a_full_disk(self):
        for mode, folder in (("disk", "cache"), ("process", "tmp")):
            for size in ("4k", "64k", "1m"):
                remote = self.start(mode, launcher=with_small_disk(folder, size),
                                    TMPDIR=os.path.abspath("tmp"))
                for _ in range(3):
                    answer = remote.compile(SOURCE)
                    self.assert_same(answer, self.usual)
                    self.assertIn("not precompiled", answer.note)

    def test_a_limit_on_the_size_of_files(self):
        self.assertIn("not precompiled", self.compile(launcher=["prlimit", "--fsize=100000"]).note)

    def test_a_cache_that_others_may_write(self):
        self.compile()
        self.entries()[0].parent.chmod(0o777)
        self.assertFalse(self.compile().was_reused)

    def test_entries_count_in_the_bound(self):
        self.compile()
        limit = 3 * self.entries()[0].stat().st_size
        for number in range(5):
            source = f"#define N {number}\n{SOURCE}"
            answer = self.once("disk", source, how={"GLYPHCC_CACHE_SIZE": str(limit)})
            self.assertTrue(answer.was_made, answer.note)
            self.assertLessEqual(sum(entry.stat().st_size for entry in self.entries()), limit)
        answer = self.once("disk", f"#define N 5\n{SOURCE}", how={"GLYPHCC_CACHE_SIZE": str(limit // 3)})
        self.assertIn("raise GLYPHCC_CACHE_SIZE", answer.note)


if __name__ == "__main__":
    unittest.main()
