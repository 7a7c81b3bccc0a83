import unittest

from planner.slots import free_slots, merge, overlaps


class OverlapsTest(unittest.TestCase):
    def test_pairs(self):
        for other, expected in [((8, 9), False), ((9, 10), True), ((11, 14), True), ((13, 14), False)]:
            with self.subTest(other=other):
                self.assertEqual(overlaps((10, 12), other), expected)


class MergeTest(unittest.TestCase):
    def test_sorts_meetings(self):
        self.assertEqual(merge([(14, 15), (9, 10)]), [(9, 10), (14, 15)])

    def test_drops_a_repeated_meeting(self):
        self.assertEqual(merge([(9, 10), (9, 10)]), [(9, 10)])


class FreeSlotsTest(unittest.TestCase):
    def test_empty_day(self):
        self.assertEqual(free_slots([]), [(9, 17)])

    def test_separate_meetings(self):
        self.assertEqual(free_slots([(9, 10), (12, 13)]), [(10, 12), (13, 17)])

    def test_double_booking(self):
        self.assertEqual(free_slots([(10, 12), (11, 14)]), [(9, 10), (14, 17)])
