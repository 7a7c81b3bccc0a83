import { containmentForTests } from '../../engine/process/sandbox';
import { checkout } from './project';

export const hasLayers = Boolean((await containmentForTests(false, checkout)).sandbox?.layered);

/** Its one function needs a real database, and no test starts without writing a log. */
export const logsIntoProject = {
  'pytest.ini': '[pytest]\n',
  'fees.py': `def fee(db, days):
    rate = db.execute("select rate from rates").fetchone()[0]
    return rate * days
`,
  'conftest.py': 'import logging\n\nlogging.basicConfig(filename="fees.log")\n',
  'test_fees.py': `
    import sqlite3, pytest
    from fees import fee

    @pytest.fixture
    def db():
        db = sqlite3.connect(":memory:")
        db.executescript("create table rates (rate); insert into rates values (7351)")
        return db

    def test_fee(db):
        assert fee(db, 2)`,
};
