import { expect, test } from 'vitest';
import { commitAll, dedent, makeProject, pythons, snapshot, writeFiles } from '../../../support/project';
import { check } from '../changes/checking';
import { invented, lines, missed, warmRunning } from './running';

const { runFile } = warmRunning();

const models = dedent(`
  from shop import db
  wishes = db.Table("wishes", db.Column("item_id", db.ForeignKey("item.id")))
  class Item(db.Model):
      id = db.Column(db.Integer, primary_key=True)
      stock = db.Column(db.Integer, nullable=False)
      def wished(self):
          return db.session.query(wishes).filter(wishes.c.item_id == self.id).count()`);

const views = dedent(`
  from flask import Blueprint, flash, redirect, request, url_for
  from shop import db
  from shop.models import Item
  pages = Blueprint("pages", __name__)
  @pages.post("/items")
  def create():
      data = request.get_json()
      if "stock" not in data:
          return {"error": "no stock"}, 400
      db.session.add(Item(stock=int(data["stock"])))
      db.session.commit()
      return redirect(url_for("pages.listed"))
  @pages.get("/items")
  def listed():
      page = request.args.get("page", 1, type=int)
      return {"first": (page - 1) * 10}
  @pages.get("/greet")
  def greet():
      flash("Hello")
      return ""
  def doubled(n: int):
      return n * 2`);

const shop = () =>
  makeProject({
    'shop/__init__.py': `
      from flask import Flask
      from flask_sqlalchemy import SQLAlchemy
      db = SQLAlchemy()
      def create_app():
          app = Flask(__name__)
          app.config["SQLALCHEMY_DATABASE_URI"] = "postgresql://shop"
          db.init_app(app)
          from shop.views import pages
          app.register_blueprint(pages, url_prefix="/shop")
          open("shop.log", "w")
          return app`,
    'shop/models.py': models,
    'shop/views.py': views,
  });

test("a handler runs in the project's own application, on a request that holds what it reads", async () => {
  const cwd = shop();
  const before = snapshot(cwd);
  const report = await runFile('shop/views.py', { cwd, selection: lines(7, 12), python: pythons.flask });
  expect(missed(report)).toEqual([]);
  expect(invented(report)['the request']).toMatch(/^test_request_context\(method='\w+', json=\{'stock': /);
  expect(report.runs[0]?.effects).toMatchObject([{ kind: 'database', text: expect.stringContaining("'item'") }]);
  expect(snapshot(cwd)).toEqual(before);
});

test('code that imports nothing of the project still finds its application', async () => {
  const cwd = shop();
  writeFiles(cwd, { 'shop/links.py': 'from flask import url_for\nprint(url_for("pages.listed"))\n' });
  const { runs } = await runFile('shop/links.py', { cwd, python: pythons.flask });
  expect(runs[0]?.output).toBe('/shop/items\n');
});

test('handlers and models are compared, with what they leave in the session', async () => {
  const cwd = shop();
  commitAll(cwd);
  writeFiles(cwd, {
    'shop/views.py': views
      .replace('request.get_json()', 'request.json')
      .replace('"page", 1', '"page", 0')
      .replace('Hello', 'Goodbye')
      .replace('n * 2', 'n * 3'),
    'shop/models.py': models.replace('.count()', '.count() + 1'),
  });
  const { functions } = await check({ cwd, paths: [], overrides: { python: { interpreter: pythons.flask } } });
  const reasons = functions.map(({ name, reason }) => `${name}: ${reason}`).join('\n');
  expect(Object.fromEntries(functions.map(({ name, verdict }) => [name, verdict])), reasons).toEqual({
    'Item.wished': 'changed',
    create: 'preserved',
    listed: 'changed',
    greet: 'changed',
    doubled: 'changed',
  });
  const inputsOf = (wanted: string) => functions.find(({ name }) => name === wanted)?.witness?.inputs;
  expect(inputsOf('listed')).toMatchObject([{ name: 'the request' }]);
  expect(inputsOf('doubled')).toMatchObject([{ name: 'n' }]);
});
