"""One bug is one finding, and two are two."""

import shutil
import unittest

from support import FLAGS, HARNESSES, ROOT, HarnessTest


class Identities(HarnessTest):
    source = "identities.cc"

    def find(self, name, count, runs=100):
        """Returns the reports."""
        stats = self.fuzz(name, "--strategy=random", "--shrink-time=0", runs=runs, status=1)
        self.assertEqual(len(stats["failures"]), count, self.output)
        self.ids = {failure["id"] for failure in stats["failures"]}
        self.places = {failure["place"] for failure in stats["failures"]}
        again = self.fuzz(name, "--strategy=random", "--shrink-time=0", runs=runs, status=1)
        self.assertEqual({failure["id"] for failure in again["failures"]}, self.ids)
        return [self.finding(failure, "report.txt").read_text() for failure in stats["failures"]]

    def assert_places_are_the_subjects(self):
        self.assertEqual(len(self.places), len(self.ids))
        self.assertTrue(all("identities.cc:" in place for place in self.places), self.places)


class Plain(Identities):
    def test_a_helper_that_only_aborts_is_told_apart_by_its_caller(self):
        self.find("two_callers_of_a_helper", 2)
        self.assert_places_are_the_subjects()

    def test_any_other_function_is_not(self):
        self.find("two_callers_of_one_bug", 1)

    def test_an_exception_by_where_it_was_thrown(self):
        reports = "".join(self.find("one_type_thrown_for_three_reasons", 3))
        self.assert_places_are_the_subjects()
        self.assertRegex(reports, r"\n    look_up.*identities.cc")
        self.assertRegex(reports, r"\n    element.*identities.cc")

    def test_or_by_its_message_once_that_is_lost(self):
        self.find("two_throws_through_a_future", 2)

    def test_as_it_is_when_a_handler_throws_it_again(self):
        self.find("two_throws_through_a_handler", 2)

    def test_a_call_through_a_bad_pointer_by_its_caller(self):
        self.find("two_calls_of_bad_pointers", 2)
        self.assert_places_are_the_subjects()

    def test_the_standard_library_is_not_the_subject(self):
        self.find("two_faults_in_the_standard_library", 2)
        self.assert_places_are_the_subjects()

    def test_messages_by_their_words(self):
        self.find("two_messages", 2)

    def test_up_to_a_limit(self):
        self.find("endless_messages", 8)


class Sanitized(Identities):
    flags = [] if FLAGS else ["-fsanitize=address"]

    def test_one_function_and_one_allocation_site(self):
        self.find("one_function_overruns_one_block", 1, runs=20)

    def test_two_functions(self):
        self.find("two_functions_overrun_one_block", 2, runs=40)

    def test_a_leak_by_the_caller_of_a_helper_that_allocates(self):
        self.find("two_leaks_through_a_helper", 2, runs=40)

    @unittest.skipIf(FLAGS, "every harness has UBSan")
    def test_only_ubsan_can_show_its_finding_to_be_fixed(self):
        checked = self.build("checked", HARNESSES / self.source, "-fsanitize=address,undefined")
        self.run_harness("overflows", harness=checked, status=1)
        self.assertIn("may still be there", self.run_harness("overflows", "--runs=0"))
        fixed = self.build("fixed", HARNESSES / self.source, "-fsanitize=address,undefined",
                           "-fwrapv")
        self.assertIn("1 kept failure fixed", self.run_harness("overflows", harness=fixed))


class Stored(HarnessTest):
    source = "identities.cc"

    def test_findings_of_the_first_release_keep_their_ids(self):
        for sample in (ROOT / "tests/samples/identities-1").iterdir():
            with self.subTest(sample.name):
                out = shutil.copytree(sample, self.dir / sample.name / "failures").parent
                stored = {folder.name for folder in sample.iterdir()}
                output = self.run_harness("test", sample.name, "--runs=0", "--out", out, status=1)
                self.assertNotRegex(output, "fixed|may still be there")
                self.assertEqual({folder.name for folder in (out / "failures").iterdir()}, stored)
