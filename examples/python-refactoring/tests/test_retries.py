import unittest

from retries import delays, retry_limit


class RetriesTest(unittest.TestCase):
    def test_a_request_may_set_its_own_limit(self):
        self.assertEqual(retry_limit({"max_retries": 5}), 5)

    def test_delays_double(self):
        self.assertEqual(delays(3), [1, 2, 4])
