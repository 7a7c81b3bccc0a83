import { djangoProject } from '../support/django';
import { dedent, pythons } from '../support/project';
import { documented } from './documented-project';
import type { Project } from './harness/session';
import { ledger } from './ledger-project';
import { storefront } from './typescript-project';

/** Saved with CRLF, so that every test of an edit or a line also tests that. */
export const prices = `def bulk_rate(quantity):
    """Orders of ten or more get a tenth off."""
    if quantity > 10:
        return 0.9
    return 1.0


def total(price, quantity):
    rate = bulk_rate(quantity)
    return round(price * quantity * rate, 2)


def label(name):
    return name.upper()
`.replaceAll('\n', '\r\n');

const testPrices = `import pytest

from prices import label, total


def test_small_order():
    assert total(2.0, 9) == 18.0


def test_large_order():
    assert total(2.0, 11) == 19.8


def test_order_of_ten():
    assert total(2.0, 10) == 18.0


@pytest.mark.parametrize("name", ["tea", "<img src=x>"], ids=["plain", "markup"])
def test_label(name):
    assert label(name) == name
`;

/** The fault is on line 11. Two lines below stands the same text, rightly. */
export const bounds = `# Two lines
# to delete.
def middle(low, high):
    return (low + high) / 2


def clamp(value, low, high):
    if low > high:
        raise ValueError(low)
    if value < low:
        return high
    if value > high:
        return high
    return value
`;

const testBounds = `from bounds import clamp


def test_below():
    assert clamp(-3, 0, 9) == 0


def test_above():
    assert clamp(12, 0, 9) == 9
`;

/** It holds a connection to the port in port.txt for as long as it lives. */
const testEndless = `import pathlib
import socket
import time


def test_endless():
    port = int(pathlib.Path(__file__).with_name("port.txt").read_text())
    with socket.create_connection(("127.0.0.1", port)):
        time.sleep(600)
`;

const grade = `import os

LIMIT = 50


def grade(student):
    points = student.points * 2
    if points > LIMIT:
        print("passed")
        os.remove("resit.txt")
    else:
        print("failed")
    if LIMIT < 0:
        print("never")
    return 100 // points
`;

export const quota = 'def allows(plan, used):\n    return used < plan.quota()\n';
const quotaTest = dedent(`
  from quota import allows
  class Plan:
      def quota(self):
          return 48213
  def test_some():
      assert allows(Plan(), 5)`);

export const retry = `def retries(meta: dict, default: int = 3):
    n = default
    if "retries" in meta:
        n = meta["retries"]
    return n


def doubled(count: int):
    return count * 2
`;

const settings = (budgets: object) => JSON.stringify({ budgets });

export const projects: Record<string, Project> = {
  // The budgets are generous so that a slow machine finds what a fast one does.
  shop: {
    'prices.py': prices,
    'test_prices.py': testPrices,
    'inquest.json': settings({ neighbourSeconds: 30, experimentSeconds: 30, modelRuns: 2 }),
  },
  twins: {
    'bounds.py': bounds,
    'test_bounds.py': testBounds,
    'inquest.json': settings({ neighbourSeconds: 30, experimentSeconds: 30 }),
  },
  fragments: 'examples/python-fragments',
  pasted: { 'grade.py': grade },
  versioned: {
    'quota.py': quota,
    'test_quota.py': quotaTest,
    'retry.py': retry,
    'test_other.py': 'def test_other():\n    assert 1\n',
    'pytest.ini': '[pytest]\n',
  },
  unversioned: { 'limits.py': retry, 'unopened.py': retry },
  manual: { 'asked.py': retry, '.vscode/settings.json': '{ "inquest.checkOnSave": false }' },
  documented,
  ledger,
  storefront,
  maven: 'examples/java-maven',
  clones: 'examples/clones',
  website: {
    ...Object.fromEntries(Object.entries(djangoProject).map(([file, text]) => [file, dedent(text)])),
    'inquest.json': JSON.stringify({ python: { interpreter: pythons.plugins }, budgets: { experimentSeconds: 120 } }),
  },
  planner: 'examples/python-unittest',
  'odd földer': { 'test_endless.py': testEndless, 'inquest.json': settings({ testSeconds: 600 }) },
};
