export const fees = `def fee(amount, rate):
    return amount * rate


def padded(name):
    return name + "   |"
`;

export const conftest = `import json
import pathlib

import pytest


@pytest.fixture
def rate():
    pathlib.Path(__file__).with_name("last-run.log").write_text("ran")
    return json.loads(pathlib.Path(__file__).with_name("config.json").read_text())["rate"]
`;

export const sized = `@pytest.mark.parametrize("amount", [0, 0.0])
def test_nothing_is_free(amount):
    assert fee(amount, 3) == 0
`;

export const testFees = `import pytest

from fees import fee, padded


${sized}

def test_fee(rate):
    assert fee(10, rate) == 20


def test_padded():
    assert padded("a") == "a |"
`;

export const helper = 'def floor():\n    return -1\n';

const credit = `from helper import floor


def credit(points: int) -> int:
    '''Gives the credit.

    Returns:
        The credit. Never negative.
    '''
    return max(points, floor())
`.replaceAll("'''", '"""');

export const limits = `def at_most(count: int):
    return min(count, 10)


def at_least(count: int):
    return max(count, 2)


def twice(count: int):
    return count * 2
`;

/** A repository whose tests read a fixture and a data file, and leave a log. No edits are tried, to keep it quick. */
export const ledger = {
  'fees.py': fees,
  'conftest.py': conftest,
  'config.json': '{"rate": 1}\n',
  'test_fees.py': testFees,
  'helper.py': helper,
  'credit.py': credit,
  'caps.py': limits,
  'NOTES.md': 'Notes\n',
  'pytest.ini': '[pytest]\n',
  'inquest.json': JSON.stringify({ budgets: { neighbourSeconds: 0, experimentSeconds: 0, historySeconds: 0 } }),
};
