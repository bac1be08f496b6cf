"""Campaigns with several workers, under --jobs."""

import os
import signal
from pathlib import Path

from support import DIVERSITY, HARNESSES, STRATEGIES, HarnessTest, wait_until


def workers_of(process):
    return [int(pid) for pid in
            Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()]


class Counting(HarnessTest):
    source = "metric.c"

    def test_a_trace_counts_once_whichever_worker_has_it(self):
        for name in "half_valid", "hit_counts":
            alone = self.fuzz(name, "--strategy=random", runs=20000, out=name)
            for strategy in STRATEGIES:
                out = f"{name}-{strategy}"
                stats = self.fuzz(name, "--strategy", strategy, "--jobs=3", runs=100001, out=out)
                self.assertEqual((stats["runs"], stats["valid"] + stats["invalid"], stats["jobs"]),
                                 (100001, 100001, 3))
                self.assertEqual([stats[key] for key in DIVERSITY],
                                 [alone[key] for key in DIVERSITY])
                self.assertEqual(self.table("branches.csv", out), self.table("branches.csv", name))
        self.assertIn("in 3 jobs", self.output)

    def test_the_corpus_is_one(self):
        alone = self.fuzz("many_buckets", "--strategy=random", runs=40000, out="alone")
        stats = self.fuzz("many_buckets", "--strategy=random", "--jobs=4", runs=40000)
        self.assertLess(stats["corpus"], 1.2 * alone["corpus"])
        self.assertEqual(stats["b0"], alone["b0"])

    def test_workers_build_on_each_others_cases(self):
        for strategy in "hill", "zest":
            self.fuzz("ladder", "--strategy", strategy, "--jobs=3", "--stop-on-failure",
                      runs=6000000, out=strategy, status=1)

    def test_it_resumes_with_another_number(self):
        first = self.fuzz("hit_counts", "--jobs=3", "--strategy=random")
        for sessions, jobs in enumerate(("1", "all", "5"), 2):
            stats = self.fuzz("hit_counts", "--jobs", jobs)
            self.assertEqual((stats["runs"], stats["b1"]), (2000 * sessions, first["b1"]))

    def test_a_test_takes_them_too(self):
        self.assertIn("ifs: 999 runs", self.run_harness("ifs", "--jobs=2", "--runs=999"))
        self.assertIn("FAIL", self.run_harness("json_with_a_bug", "--jobs=2", status=1))

    def test_bad_numbers_are_refused(self):
        for jobs in "0", "257", "two":
            self.assertIn("--jobs takes 'all' or a whole number from 1 to 256",
                          self.run_harness("fuzz", "ifs", "--jobs", jobs, status=2))


class WorkerExits(HarnessTest):
    source = "crowd.c"

    def runs(self):
        return self.stats()["runs"] if (self.dir / "out/stats.json").exists() else 0

    def test_a_worker_that_freezes_or_is_killed_blocks_no_other(self):
        process = self.start("fuzz", "spins", "--jobs=3", "--out=out", "--timeout=100s")
        wait_until(self.runs)
        for _ in range(30):
            for pid in workers_of(process)[:1]:
                try:
                    os.kill(pid, signal.SIGKILL)
                except ProcessLookupError:
                    pass
            wait_until(lambda: pid not in workers_of(process) and len(workers_of(process)) >= 3)
        os.kill(workers_of(process)[0], signal.SIGSTOP)
        for _ in range(2):
            before = self.runs()
            wait_until(lambda: self.runs() > before)
        process.terminate()
        output, _ = process.communicate()
        self.assertEqual((process.returncode, self.stats()["failures"]), (0, []), output)
        commonest = max(int(row["traces"]) for row in self.table("branches.csv"))
        self.assertEqual(commonest, self.stats()["unique_traces"])

    def test_the_others_go_on_while_a_finding_is_triaged(self):
        [failure] = self.fuzz("waits_for_the_search", "--jobs=2", "--timeout=30s",
                              "--strategy=random", "--shrink-time=0", runs=600,
                              status=1)["failures"]
        self.assertEqual((failure["kind"], failure["reproducible"]), ("check", True))


class Failing(HarnessTest):
    source = "failures.c"

    def test_each_bug_is_one_finding_and_each_failure_is_counted(self):
        stats = self.fuzz("two_bugs", "--jobs=4", "--strategy=random", runs=400, status=1)
        self.assertEqual(len(stats["failures"]), 2)
        self.assertEqual(stats["runs"], 400)
        self.assertIn(sum(each["count"] for each in stats["failures"]) - (400 - stats["valid"]),
                      (0, 1))
        for failure in stats["failures"]:
            self.assertTrue(self.finding(failure, "shrunk.case").exists())

    def test_limits_hold_for_each_worker(self):
        for name, kind in ("hang", "timeout"), ("eats_memory", "out-of-memory"):
            stats = self.fuzz(name, "--jobs=3", "--strategy=random", "--memory=200M",
                              "--shrink-time=0", runs=60, out=name, status=1)
            self.assertEqual(([each["kind"] for each in stats["failures"]], stats["runs"]),
                             ([kind], 60))

    def test_libfuzzers_flags_ask_for_them(self):
        harness = self.build("target", HARNESSES / "target.c")
        for flags in ["-fork=3"], ["-jobs=9", "-workers=3"]:
            output = self.run_harness(*flags, "-runs=100", "-seed=1", harness=harness)
            self.assertIn("3 workers", output)
            self.assertIn("Done 100 runs", output)
