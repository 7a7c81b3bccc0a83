import { type OracleTest, oracleTestSchema } from '../../reports/oracle-tests';
import { withoutSecrets } from '../../secrets/without-secrets';
import { withGiven } from './given-assertion';
import { draftOracleTest } from './insert/draft-oracle-test';
import type { OraclesOptions, OraclesRequest } from './oracles-request';
import { suggestFiles } from './suggest-files';

/** The assertion with this key, in the request's one file, as a test. */
export function offerOracleTest(
  request: OraclesRequest,
  key: string,
  options: OraclesOptions = {},
): Promise<OracleTest> {
  const subject = { request, paths: request.paths, schema: oracleTestSchema };
  return withoutSecrets(subject, options, async (guarded): Promise<OracleTest> => {
    const [file] = await suggestFiles(request, guarded);
    if (!file) return { outcome: 'declined', reason: `${request.paths[0]} could not be read.` };
    const { line, assertion } = request;
    return draftOracleTest(assertion === undefined ? file : withGiven([file], line, assertion), key, guarded);
  });
}
