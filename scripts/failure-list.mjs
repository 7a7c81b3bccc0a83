// A Vitest reporter. It adds what failed to a file, so that a run of several parts can end with all of their failures.
import { appendFileSync } from 'node:fs';

const mostLines = 12;

export default class FailureList {
  onTestRunEnd(modules, unhandledErrors) {
    const file = process.env.INQUEST_TEST_FAILURES;
    if (!file) return;
    const add = (place, errors = []) => {
      for (const { message } of errors) {
        const gist = message.split('\n').slice(0, mostLines).join('\n    ');
        appendFileSync(file, `FAILED on Node ${process.version}: ${place}\n    ${gist}\n`);
      }
    };
    for (const module of modules) {
      add(module.relativeModuleId, module.errors());
      for (const suite of module.children.allSuites())
        add(`${module.relativeModuleId} > ${suite.fullName}`, suite.errors());
      for (const test of module.children.allTests('failed'))
        add(`${module.relativeModuleId} > ${test.fullName}`, test.result().errors);
    }
    add('outside any test', unhandledErrors);
  }
}
